package instance

import (
	"errors"
	"log/slog"
	"strings"
	"testing"

	"quay/memory/secret"
)

func TestTheLogHoldsNoSecret(t *testing.T) {
	defer slog.SetDefault(slog.Default())
	var log strings.Builder
	logTo(secret.Mask, &log)
	slog.Warn("mysql -pZq7vK2mXp9Lw failed", "error", errors.New(`no answer from "https://me:Zq7vK2mXp9Lw@example.com"`))
	if got := log.String(); strings.Count(got, secret.Masked) != 2 || !strings.Contains(got, "level=WARN") {
		t.Errorf("the log has %q", got)
	}
}
