package desktop

import (
	"bytes"
	"encoding/binary"
	"log/slog"
	"math"
	"path/filepath"
	"sync"

	"quay/panels/attention"
	"quay/panels/settings"
)

// A tune is a file's name and its notes, in hertz. They differ in count as well as pitch, so that any ear tells them apart.
type tune struct {
	file  string
	notes []float64
}

var tunes = map[attention.Kind]tune{
	attention.NeedsUser: {"needs-you.wav", []float64{659, 988}},
	attention.Done:      {"done.wav", []float64{523}},
}

// Chimes plays the sounds. It is safe for concurrent use.
type Chimes struct {
	// Dir is where their files are written, for the system's player to read.
	Dir string
	// playing is by kind. Ten agents that finish together make one sound.
	playing sync.Map
}

// Play blocks until the sound has ended.
func (c *Chimes) Play(kind attention.Kind) {
	t, known := tunes[kind]
	if _, busy := c.playing.LoadOrStore(kind, true); busy {
		return
	}
	defer c.playing.Delete(kind)
	if !known {
		return
	}
	path := filepath.Join(c.Dir, t.file)
	err := settings.WritePrivate(path, t.wave())
	if err == nil {
		err = play(path)
	}
	if err != nil {
		slog.Warn("a sound could not be played", "error", err)
	}
}

// wave is a WAV file of 16-bit mono samples, in which each note rings and fades like a small bell.
func (t tune) wave() []byte {
	const rate, noteGap, ring, volume = 22050, 0.14, 0.45, 0.25 * math.MaxInt16
	samples := make([]int16, int(rate*(noteGap*float64(len(t.notes)-1)+ring)))
	for n, hertz := range t.notes {
		from := samples[int(rate*noteGap*float64(n)):]
		for i := range from {
			at := float64(i) / rate
			from[i] += int16(volume * min(1, at/0.005) * math.Exp(-12*at) * math.Sin(2*math.Pi*hertz*at))
		}
	}
	var file bytes.Buffer
	size := uint32(2 * len(samples))
	for _, field := range []any{
		[]byte("RIFF"), 36 + size, []byte("WAVEfmt "), uint32(16), uint16(1), uint16(1), uint32(rate), uint32(2 * rate), uint16(2), uint16(16), []byte("data"), size, samples,
	} {
		_ = binary.Write(&file, binary.LittleEndian, field) // All are of fixed size.
	}
	return file.Bytes()
}
