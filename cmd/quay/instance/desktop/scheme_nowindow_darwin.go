//go:build nowindow

package desktop

import "errors"

func watchScheme(func(light bool)) error { return errors.New("this build has no window") }
