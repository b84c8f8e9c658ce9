package term

import "slices"

const (
	// maxBacklog is how far a follower may fall behind. Past it a checkpoint of the screens is
	// smaller than the output, and nobody could have read that output anyway.
	maxBacklog = 32 << 10
	// smallHistory is so many bytes of it as are not worth a second request.
	smallHistory = 2 << 10
)

// Update brings a mirror up to date. It is output, or with a size a checkpoint.
type Update struct {
	Data       []byte
	Cols, Rows int
	// WithHistory is set on a checkpoint that leaves none of it out.
	WithHistory bool
}

// IsCheckpoint reports whether the update replaces what the mirror has.
func (u Update) IsCheckpoint() bool { return u.Cols != 0 }

// Follower collects the updates for one mirror of a terminal.
type Follower struct {
	// Changed has a value whenever Next may have something.
	Changed chan struct{}

	t *Terminal
	// These are guarded by the terminal's lock. With stale set, only a checkpoint will do.
	backlog []byte
	stale   bool
}

// Follow returns a follower whose first update is a checkpoint.
func (t *Terminal) Follow() *Follower {
	f := &Follower{Changed: make(chan struct{}, 1), t: t}
	t.locked(func() {
		t.followers = append(t.followers, f)
		f.outdate()
	})
	return f
}

// Stop ends the following.
func (f *Follower) Stop() {
	f.t.locked(func() {
		f.t.followers = slices.DeleteFunc(f.t.followers, func(other *Follower) bool { return other == f })
	})
}

// Next returns what has happened since the last call, which may be nothing.
func (f *Follower) Next(withHistory bool) (u Update) {
	t := f.t
	var finish func() []byte
	t.locked(func() {
		if u.Data = f.backlog; f.stale || withHistory {
			_, size := t.e.history.Size()
			u = Update{Cols: t.e.cols, Rows: t.e.rows, WithHistory: withHistory || size < smallHistory}
			finish = t.beginCheckpoint(u.WithHistory)
		}
		f.backlog, f.stale = nil, false
	})
	if finish != nil {
		u.Data = finish()
	}
	return u
}

func (f *Follower) wake() {
	select {
	case f.Changed <- struct{}{}:
	default:
	}
}

func (f *Follower) outdate() {
	f.backlog, f.stale = nil, true
	f.wake()
}

// tellFollowers passes on output that has just been parsed.
func (t *Terminal) tellFollowers(output []byte) {
	for _, f := range t.followers {
		if f.stale || len(f.backlog)+len(output) > maxBacklog {
			f.outdate()
		} else {
			f.backlog = append(f.backlog, output...)
			f.wake()
		}
	}
}

// outdateFollowers comes after any change to the emulator that output did not make.
func (t *Terminal) outdateFollowers() {
	for _, f := range t.followers {
		f.outdate()
	}
}
