package desktop

import "log/slog"

// WatchScheme calls tell with whether the desktop is light, and again whenever that may have changed.
// A desktop that does not say counts as dark. It may block for ever, and never polls.
func WatchScheme(tell func(light bool)) {
	if err := watchScheme(tell); err != nil {
		slog.Info("the theme cannot follow the system", "error", err)
		tell(false)
	}
}
