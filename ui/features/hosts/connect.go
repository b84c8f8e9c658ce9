package hosts

import (
	"context"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/parts/pathdialog"
	"quay/ui/shell"
)

// connectDialog asks for a host, connects to it, and then leads to its folders.
type connectDialog struct {
	w     shell.Host
	modal kit.Modal
	name  kit.Field
	list  kit.List
	open  kit.Button
	// names are those of the ssh configuration.
	names []string
	// cancel is set while it connects.
	cancel context.CancelFunc
}

func openConnectDialog(w shell.Host) {
	shell.FetchThen(w, "Reading your ssh configuration", func() ([]string, error) { return w.User().Hosts.Names(), nil }, func(names []string) {
		d := &connectDialog{w: w, names: names}
		d.name.Mono = true
		d.modal = kit.Modal{Title: "Open a project on a host", Confirm: "Connect", Width: 520, Focus: d.name.Tag()}
		w.OpenDialog(d)
	})
}

// matches start with what is typed, so that Enter never connects to a host of quite another name.
func (d *connectDialog) matches() (names []string) {
	typed := strings.TrimSpace(d.name.Text())
	for _, name := range d.names {
		if name == typed {
			names = append([]string{name}, names...)
		} else if strings.HasPrefix(name, typed) {
			names = append(names, name)
		}
	}
	return names
}

func (d *connectDialog) Layout(gtx layout.Context) {
	w, k := d.w, d.w.Kit()
	if d.name.Changed(gtx) {
		d.list.Select(0)
		d.modal.Err = nil
	}
	names := d.matches()
	d.list.Navigate(gtx, d.name.Tag(), len(names))
	clicked := d.list.Clicked(gtx)
	chosen := strings.TrimSpace(d.name.Text())
	if d.list.Selected < len(names) {
		chosen = names[d.list.Selected]
	}
	if kit.LastPress(gtx, key.Filter{Focus: d.name.Tag(), Name: key.NameTab}).Name != "" {
		d.name.SetText(chosen)
		d.name.SetCaret(d.name.Len(), d.name.Len())
	}
	below := kit.MaxHeight(210, k.List(&d.list, len(names), func(i int) layout.Widget {
		entry := kit.Entry{Title: names[i], Mark: k.Icon(icons.ActionDNS, k.Muted)}
		if h := w.Snapshot().Host(names[i]); h != nil && h.Phase == api.HostOnline {
			entry.Hint = "connected"
		}
		return k.EntryRow(entry)
	}))
	if d.cancel != nil {
		below = d.waiting(gtx)
	} else if len(names) == 0 {
		below = k.Label("Type what you would give ssh. The names in your ssh configuration are listed here.").Muted().Wrap().Layout
	}
	switch outcome := k.Modal(gtx, &d.modal, kit.Column(8, k.Field(&d.name, "A name, or user@address"), below)); {
	case outcome == kit.Cancelled:
		if w.CloseDialog(d); d.cancel != nil {
			d.cancel()
		}
	case (outcome == kit.Confirmed || clicked) && d.cancel == nil && chosen != "":
		d.connect(chosen)
	}
}

func (d *connectDialog) waiting(gtx layout.Context) layout.Widget {
	k, text, said, link := d.w.Kit(), "Connecting…", "", ""
	for _, h := range d.w.Snapshot().Hosts {
		if h.Awaited {
			text, said, link = progress(&h), h.Said, signInLink(&h)
		}
	}
	if d.open.Clicked(gtx) && link != "" {
		d.w.OpenURL(link)
	}
	return kit.Pad(2, 6, kit.Column(8, k.Waiting(text), kit.If(said != "", k.Label(said).Muted().Wrap().Layout),
		kit.If(link != "", kit.Row(0, kit.Fit(k.Button(&d.open, "Open the link"))))))
}

func (d *connectDialog) connect(name string) {
	w := d.w
	ctx, cancel := context.WithCancel(context.Background())
	d.name.SetText(name)
	d.name.SetCaret(d.name.Len(), d.name.Len())
	d.cancel, d.modal.Err, d.name.ReadOnly = cancel, nil, true
	var home string
	w.DoThen(func() (err error) { home, err = w.User().Hosts.Connect(ctx, name); return err }, func(err error) {
		abandoned := ctx.Err() != nil
		cancel()
		if d.cancel, d.modal.Err, d.name.ReadOnly = nil, err, false; err != nil || abandoned {
			return
		}
		w.CloseDialog(d)
		pathdialog.Open(w, &pathdialog.Dialog{Base: home, Open: func(dir string) error {
			_, err := w.User().Projects.Open(dir)
			return err
		}}, "Open a project on "+name, "Open", "")
	})
}
