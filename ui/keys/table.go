package keys

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Table says which command a chord runs, and the other way round.
type Table struct {
	chords   map[string]Chord
	commands map[Chord]string
}

// NewTable binds each command to its default chord on goos, unless the user's settings give it another.
// Both maps go from a command's name to a chord. A chord that the user binds is taken from the command
// that had it by default. The table is usable even with an error, which names each binding left out.
func NewTable(defaults, user map[string]string, goos string) (Table, error) {
	t := Table{chords: map[string]Chord{}, commands: map[Chord]string{}}
	var problems []error
	for _, command := range slices.Sorted(maps.Keys(user)) {
		chord, err := Parse(user[command])
		if _, known := defaults[command]; !known {
			err = errors.New("no command has that name; Keyboard shortcuts in the palette lists them")
		} else if holder, taken := t.commands[chord]; taken {
			err = fmt.Errorf("%s is also given to %s", chord, holder)
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("the key for %s in the settings was left out: %w", command, err))
			continue
		}
		t.bind(command, chord)
	}
	written := map[string]Chord{}
	for command, text := range defaults {
		chord, err := Parse(text)
		written[command], problems = chord, append(problems, err)
	}
	for _, command := range slices.Sorted(maps.Keys(written)) {
		chord := written[command]
		if goos == "darwin" {
			chord = chord.onMac(slices.Collect(maps.Values(written)))
		}
		_, rebound := t.chords[command]
		if _, taken := t.commands[chord]; !rebound && !taken {
			t.bind(command, chord)
		}
	}
	return t, errors.Join(problems...)
}

func (t Table) bind(command string, chord Chord) {
	t.chords[command] = chord
	if chord == (Chord{}) {
		return
	}
	for _, spelling := range chord.spellings() {
		if _, taken := t.commands[spelling]; !taken {
			t.commands[spelling] = command
		}
	}
}

// Chord returns the chord of a command, which is zero if it has none.
func (t Table) Chord(command string) Chord { return t.chords[command] }

// Command returns the name of the command that chord runs, or "".
func (t Table) Command(chord Chord) string { return t.commands[chord] }

// Chords lists every chord that runs a command.
func (t Table) Chords() []Chord { return slices.Collect(maps.Keys(t.commands)) }
