//go:build unix

package desktop

import (
	"context"
	"errors"
	"os/exec"
	"time"
)

// players are those of macOS, PipeWire, PulseAudio and ALSA.
var players = []string{"afplay", "pw-play", "paplay", "aplay"}

func play(path string) (failures error) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	for _, player := range players {
		err := exec.CommandContext(ctx, player, path).Run()
		if err == nil {
			return nil
		}
		failures = errors.Join(failures, err)
	}
	return failures
}
