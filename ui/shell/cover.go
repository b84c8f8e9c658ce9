package shell

import (
	"image"
	"image/color"
	"slices"

	"gioui.org/layout"

	"quay/panels/api"
	splits "quay/panels/layout"
	"quay/ui/kit"
)

// chosenPanel makes the panel that a view shows the focused one in the snapshot that features see, so that every
// command acts on it. The workspace's own panes and focus stay as the user left them.
type chosenPanel struct {
	panel      string
	from, made *api.Snapshot
}

func (c *chosenPanel) apply(read *api.Snapshot, panel string) *api.Snapshot {
	if read == c.from && panel == c.panel {
		return c.made
	}
	*c = chosenPanel{from: read, made: read}
	if p := read.Panel(panel); p != nil {
		made, project := *read, *read.Project(p.Project)
		project.Layout, project.Focused, project.Zoomed = &splits.Node{Panel: panel}, panel, false
		made.ShownProject, made.Projects = project.ID, slices.Clone(read.Projects)
		made.Projects[slices.Index(read.Projects, read.Project(project.ID))] = &project
		c.panel, c.made = panel, &made
	}
	return c.made
}

func (w *Window) coverNow() api.Cover {
	cover := api.Cover{On: w.view != nil}
	if cover.On && w.view.Chosen != nil {
		cover.Showing, cover.Entered = w.view.Chosen()
	}
	return cover
}

// followUser closes a view with a chosen panel when the user has gone somewhere in the panes below it, as by
// opening a file or switching project. Nothing that an agent does moves the focus from a panel that is still open.
func (w *Window) followUser(before, now *api.Snapshot) {
	if w.view == nil || w.view.Chosen == nil {
		return
	}
	if was, is := before.Focused(), now.Focused(); was != nil && now.Panel(was.ID) != nil && (is == nil || is.ID != was.ID) {
		w.CloseView()
	}
}

func (w *Window) tellCover() {
	if now := w.coverNow(); now != w.cover {
		w.cover = now
		w.user.View.SetCover(now)
		w.Reread()
	}
}

// PaneInside implements Views.
func (w *Window) PaneInside(p *api.Panel) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		pane, size := w.panes.of(p), gtx.Constraints.Max
		pane.drawn = true
		bar, barSize := kit.Measure(gtx, w.panes.bar(pane, p))
		gtx.Constraints = layout.Exact(image.Pt(size.X, max(0, size.Y-barSize.Y)))
		w.panes.layoutBody(gtx, pane, p)
		kit.Place(gtx, image.Pt(0, size.Y-barSize.Y), bar)
		return layout.Dimensions{Size: size}
	}
}

// Framed is a header above a content, inside the edge that panes have. It fills the room there is.
func Framed(k *kit.Kit, edge color.NRGBA, header, content layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		framed(gtx, k, edge, header, content)
		return layout.Dimensions{Size: gtx.Constraints.Max}
	}
}
