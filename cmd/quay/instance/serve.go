package instance

import (
	"errors"
	"fmt"

	"quay/bridge/control"
	"quay/panels/settings"
)

// Serve becomes a Quay with no window, on the project in dir. It returns only if it cannot start.
func Serve(version, dir string) error {
	quay, err := start(version)
	if errors.Is(err, control.ErrRunning) {
		if _, why := VersionVerb.Call(settings.Folders(), control.None{}); errors.Is(why, control.ErrNotRunning) {
			return unreachable()
		} else if errors.Is(why, control.ErrSilent) {
			return why
		}
	}
	if err != nil {
		return err
	}
	return quay.run(func() error {
		project, err := quay.user.Projects.Open(dir)
		if err == nil {
			fmt.Printf("Quay is serving %s. Stop it with `quay quit` or Ctrl+C.\n", project)
		}
		return err
	})
}
