package diffview

import (
	"fmt"
	"regexp"
	"sort"
	"strings"
	"sync/atomic"

	"gioui.org/io/key"
	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/ui/kit"
)

const maxMatches = 10_000

// finder is the find bar. It matches plain text in any case, line by line.
type finder struct {
	open                  bool
	field                 kit.Field
	previous, next, close kit.Button
	sought                *regexp.Regexp
	search                *search
	// current is the index of the match that the cursor was last put on. jump is set until that has been done.
	current int
	jump    bool
}

type match struct{ file, hunk, line int }

// A search runs off the frame loop, as a diff may hold millions of lines.
type search struct {
	matches   atomic.Pointer[[]match]
	abandoned atomic.Bool
}

// Find opens the find bar, and gives it the keyboard.
func (v *View) Find(gtx layout.Context) {
	f := &v.finder
	f.open = true
	f.field.SetSelected(f.field.Text())
	f.field.Focus(gtx)
	f.restart(v, false)
}

func (f *finder) restart(v *View, jump bool) {
	if f.search != nil {
		f.search.abandoned.Store(true)
	}
	if f.search, f.sought, f.jump = nil, nil, jump; !f.open || f.field.Len() == 0 || v.document == nil {
		return
	}
	const longest = 1000
	text := []rune(f.field.Text())
	f.search, f.sought = new(search), regexp.MustCompile("(?i)"+regexp.QuoteMeta(string(text[:min(len(text), longest)])))
	go func(s *search, d *Document, sought string, invalidate func()) {
		var matches []match
		defer invalidate()
		defer s.matches.Store(&matches)
		for file := range d.Files {
			for hunk := range d.Files[file].Hunks {
				for i, line := range d.Files[file].Hunks[hunk].Lines(0) {
					if s.abandoned.Load() || len(matches) == maxMatches {
						return
					} else if !d.folded[file] && strings.Contains(strings.ToLower(line.Text), sought) {
						matches = append(matches, match{file, hunk, i})
					}
				}
			}
		}
	}(f.search, v.document, strings.ToLower(f.field.Text()), v.Invalidate)
}

// matches is nil until the search has ended.
func (f *finder) matches() *[]match {
	if f.search == nil {
		return nil
	}
	return f.search.matches.Load()
}

func (f *finder) update(gtx layout.Context, v *View) {
	if !f.open {
		return
	}
	tag, step := f.field.Tag(), 0
	pressed := kit.LastPress(gtx, key.Filter{Focus: tag, Name: key.NameEscape}, key.Filter{Focus: v, Name: key.NameEscape},
		key.Filter{Focus: tag, Name: key.NameReturn, Optional: key.ModShift}, key.Filter{Focus: tag, Name: key.NameEnter, Optional: key.ModShift})
	switch {
	case f.close.Clicked(gtx) || pressed.Name == key.NameEscape:
		f.open = false
		f.restart(v, false)
		v.Focus(gtx)
		kit.Refresh(gtx)
		return
	case f.previous.Clicked(gtx) || pressed.Modifiers == key.ModShift:
		step = -1
	case f.next.Clicked(gtx) || pressed.Name != "":
		step = 1
	}
	if f.field.Changed(gtx) {
		f.restart(v, true)
	}
	found := f.matches()
	if found == nil || len(*found) == 0 || step == 0 && !f.jump {
		return
	}
	matches, rows := *found, v.rows()
	rowOf := func(i int) int { return rows.of(matches[i].file, matches[i].hunk, matches[i].line) }
	if f.jump || f.current >= len(matches) || rowOf(f.current) != v.cursor {
		f.current = sort.Search(len(matches), func(i int) bool { return rowOf(i) >= v.cursor })
		step = min(step, 0)
	}
	f.current, f.jump = (f.current+step+len(matches))%len(matches), false
	v.reveal(rowOf(f.current))
}

func (f *finder) bar(k *kit.Kit) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if !f.open {
			return layout.Dimensions{}
		}
		count := ""
		switch found := f.matches(); {
		case found == nil:
		case len(*found) == 0:
			count = "No match"
		case len(*found) == maxMatches:
			count = fmt.Sprintf("%d of %d or more lines", f.current+1, maxMatches)
		default:
			count = fmt.Sprintf("%d of %s", min(f.current+1, len(*found)), kit.Counted(len(*found), "line"))
		}
		return k.Strip(k.Surface, k.Border, kit.Row(4,
			kit.Grow(k.Field(&f.field, "Find")),
			kit.Fit(kit.Pad(6, 0, k.Label(count).Small().Muted().Layout)),
			kit.Fit(k.IconButton(&f.previous, icons.NavigationExpandLess, "Previous match", "Shift+Enter")),
			kit.Fit(k.IconButton(&f.next, icons.NavigationExpandMore, "Next match", "Enter")),
			kit.Fit(k.IconButton(&f.close, icons.NavigationClose, "Stop finding", "Esc")),
		))(gtx)
	}
}

// Finding reports whether the find bar is open, and so has a use for Esc.
func (v *View) Finding() bool { return v.finder.open }

// FindKeys are the keys of an action that calls Find.
func FindKeys() []key.Filter {
	return []key.Filter{{Name: "/", Optional: key.ModShift}, {Name: "F", Required: key.ModShortcut, Optional: key.ModShift}}
}
