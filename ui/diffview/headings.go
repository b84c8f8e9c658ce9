package diffview

import (
	"cmp"
	"fmt"
	"strings"

	"gioui.org/layout"

	"quay/panels/api"
	"quay/panels/git/diff"
	"quay/ui/kit"
)

const headingHeight = 32

// Letter is a file's change as git abbreviates it, so that colour is never the only sign.
func Letter(k *kit.Kit, file diff.File) layout.Widget {
	letter := k.Label("M").In(k.Warning)
	switch file.Change {
	case diff.Added:
		letter = k.Label("A").In(k.Success)
	case diff.Deleted:
		letter = k.Label("D").In(k.Danger)
	case diff.Renamed:
		letter = k.Label("R").In(k.Accent)
	case diff.Conflicted:
		letter = k.Label("U").In(k.Danger)
	case diff.Modified:
	}
	return kit.Width(12, letter.Small().Bold().Layout)
}

// Counts shows added and removed lines, leaving out a zero.
func Counts(k *kit.Kit, added, removed int) layout.Widget {
	var counts []layout.FlexChild
	if added > 0 {
		counts = append(counts, kit.Fit(k.Label(fmt.Sprint("+", added)).Small().In(k.Success).Layout))
	}
	if removed > 0 {
		counts = append(counts, kit.Fit(k.Label(fmt.Sprint("−", removed)).Small().In(k.Danger).Layout))
	}
	return kit.Row(5, counts...)
}

func (v *View) fileHeading(k *kit.Kit, index int) layout.Widget {
	file := v.document.Files[index]
	return kit.Wide(k.Boxed(kit.Box{Fill: k.Surface}, kit.Column(0,
		kit.Height(headingHeight, kit.Inset(layout.Inset{Left: 12, Right: 10}, kit.Row(8,
			kit.Fit(Letter(k, file)),
			kit.Grow(kit.Row(10,
				kit.Fit(k.Label(diff.Visible(file.Path)).Bold().Layout),
				kit.Grow(k.Label(strings.Join(facts(file), " · ")).Small().Muted().Layout))),
			kit.Fit(Counts(k, file.Added, file.Removed)),
			kit.Fit(v.controlsOf(k, index, -1)),
		))),
		kit.Rule(k.Border),
	)))
}

// facts are what a file's lines do not say.
func facts(file diff.File) (list []string) {
	switch file.Change {
	case diff.Conflicted:
		list = append(list, "has a conflict")
	case diff.Renamed:
		list = append(list, "renamed from "+diff.Visible(file.OldPath))
	default:
	}
	switch mode := cmp.Or(file.Mode, file.OldMode); {
	case mode == diff.ModeLink:
		list = append(list, "symbolic link")
	case mode == diff.ModeRepository:
		list = append(list, "submodule")
	case file.Mode == diff.ModeExecutable && file.Change == diff.Added:
		list = append(list, "executable")
	case file.Mode == diff.ModeExecutable && file.OldMode != file.Mode:
		list = append(list, "made executable")
	case file.OldMode == diff.ModeExecutable && file.Mode != file.OldMode && file.Change != diff.Deleted:
		list = append(list, "no longer executable")
	}
	if file.Endings.Has(diff.CRLF) && file.Endings.Has(diff.LF) {
		list = append(list, "^M marks the lines that end in CRLF")
	} else if file.Endings.Has(diff.CRLF) {
		list = append(list, "CRLF")
	}
	return list
}

// fileNote stands in for the lines of a file that has none to show.
func (v *View) fileNote(k *kit.Kit, index int) layout.Widget {
	file, note := v.document.Files[index], "Its contents are unchanged."
	switch {
	case len(file.Hunks) > 0 || v.document.folded[index]:
		return nil
	case v.Picture != nil && file.Binary && api.IsImage(file.Path):
		return v.Picture(file)
	case file.Binary:
		note = "Binary, or too large to compare."
	case file.Change == diff.Added || file.Change == diff.Deleted:
		note = "An empty file."
	}
	return kit.Pad(32, 10, k.Label(note).Muted().Layout)
}

func (v *View) hunkHeading(k *kit.Kit, r row) layout.Widget {
	hunk := v.document.hunk(r)
	first := cmp.Or(hunk.Line(0).New, hunk.Line(0).Old)
	// The shaper keeps the texts that it is given, and a part of the diff would keep it all.
	heading := strings.Clone(strings.ToValidUTF8(hunk.Heading, "?"))
	skipped := first - 1
	if r.hunk > 0 {
		_, end := v.document.Files[r.file].Hunks[r.hunk-1].NewLines()
		begin, _ := hunk.NewLines()
		skipped = begin - end
	}
	gap := "···"
	if skipped > 0 {
		gap += " " + kit.Counted(skipped, "line")
	}
	return func(gtx layout.Context) layout.Dimensions {
		if first == 1 && len(v.document.Files[r.file].Hunks) == 1 { // Nothing is skipped above it, and the file's controls are its own.
			return kit.Wide(kit.Height(4, kit.Nothing))(gtx)
		}
		return kit.Wide(k.Boxed(kit.Box{Fill: k.Rail}, kit.Height(24, kit.Inset(layout.Inset{Left: 12, Right: 10}, kit.Row(12,
			kit.Fit(k.Label(gap).Small().In(k.Faint).Layout),
			kit.Grow(k.Label(heading).Mono().Small().In(k.Faint).Layout),
			kit.Fit(v.controlsOf(k, r.file, r.hunk)),
		)))))(gtx)
	}
}
