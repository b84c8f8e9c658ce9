package instance

import (
	"fmt"
	"io"
	"log/slog"
)

// logTo sends the log to each writer, with its secrets masked: an error can quote a command or an address.
func logTo(mask func(string) string, writers ...io.Writer) {
	options := &slog.HandlerOptions{ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
		if kind := attr.Value.Kind(); kind == slog.KindString || kind == slog.KindAny {
			attr.Value = slog.StringValue(mask(fmt.Sprint(attr.Value.Any())))
		}
		return attr
	}}
	var handlers []slog.Handler
	for _, to := range writers {
		handlers = append(handlers, slog.NewTextHandler(to, options))
	}
	slog.SetDefault(slog.New(slog.NewMultiHandler(handlers...)))
}
