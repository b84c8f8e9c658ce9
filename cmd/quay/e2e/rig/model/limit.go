package model

import (
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// refuseAtLimit answers as each CLI's own service does once a plan's five hours are used up.
func refuseAtLimit(w http.ResponseWriter, agent string, resetsAt time.Time) {
	reset := strconv.FormatInt(resetsAt.Unix(), 10)
	for name, value := range map[string]string{
		"Content-Type": "application/json", "Retry-After": strconv.Itoa(int(max(time.Until(resetsAt), time.Hour).Seconds())),

		"X-Codex-Primary-Used-Percent": "100", "X-Codex-Primary-Window-Minutes": "300", "X-Codex-Primary-Reset-At": reset,

		"Anthropic-Ratelimit-Unified-Status": "rejected", "Anthropic-Ratelimit-Unified-Representative-Claim": "five_hour",
		"Anthropic-Ratelimit-Unified-Reset": reset, "Anthropic-Ratelimit-Unified-5h-Reset": reset, "Anthropic-Ratelimit-Unified-5h-Utilization": "1",
	} {
		w.Header().Set(name, value)
	}
	kind := map[string]string{"claude": "rate_limit_error", "codex": "usage_limit_reached", "opencode": "GoUsageLimitError"}[agent]
	w.WriteHeader(http.StatusTooManyRequests)
	fmt.Fprintf(w, `{"type":"error","error":{"type":%q,"message":"mock limit","resets_at":%s,"plan_type":"plus"}}`, kind, reset)
}
