package attach

import (
	"context"
	"os"
	"time"

	"github.com/charmbracelet/x/term"
)

// watchSize returns a channel that has a value when the console's size has changed. Windows sends no signal.
func watchSize(ctx context.Context) <-chan struct{} {
	resized := make(chan struct{})
	go func() {
		for last := [2]int{}; ctx.Err() == nil; time.Sleep(250 * time.Millisecond) {
			if columns, rows, err := term.GetSize(os.Stdout.Fd()); err == nil && last != [2]int{columns, rows} {
				last = [2]int{columns, rows}
				resized <- struct{}{}
			}
		}
	}()
	return resized
}

func session() int { return 0 }
