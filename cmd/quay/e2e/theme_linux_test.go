package e2e

import (
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/godbus/dbus/v5"

	"quay/assets/colour"
	"quay/cmd/quay/e2e/rig"
)

const portalPath, portalSettings = "/org/freedesktop/portal/desktop", "org.freedesktop.portal.Settings"

// portal is the settings of a desktop portal.
type portal struct {
	t      *testing.T
	conn   *dbus.Conn
	scheme atomic.Uint32
}

func (p *portal) ReadAll(namespaces []string) (map[string]map[string]dbus.Variant, *dbus.Error) {
	all := map[string]map[string]dbus.Variant{}
	if len(namespaces) == 1 && namespaces[0] == "org.freedesktop.appearance" {
		all[namespaces[0]] = map[string]dbus.Variant{"color-scheme": dbus.MakeVariant(p.scheme.Load()), "contrast": dbus.MakeVariant(uint32(0))}
	}
	return all, nil
}

func (p *portal) start() {
	if err := p.conn.Export(p, portalPath, portalSettings); err != nil {
		p.t.Fatal(err)
	}
	if _, err := p.conn.RequestName("org.freedesktop.portal.Desktop", 0); err != nil {
		p.t.Fatal(err)
	}
}

func (p *portal) prefer(scheme uint32) {
	p.scheme.Store(scheme)
	if err := p.conn.Emit(portalPath, portalSettings+".SettingChanged", "org.freedesktop.appearance", "color-scheme", dbus.MakeVariant(scheme)); err != nil {
		p.t.Fatal(err)
	}
}

func TestTheWindowAndItsProgramsFollowTheSystemThroughAGhosttyConfig(t *testing.T) {
	t.Parallel()
	const prefersNeither, prefersDark = 0, 1
	q := rig.New(t)
	desktop, ghostty := &portal{t: t, conn: startSessionBus(t, q)}, filepath.Join(q.Env["HOME"], ".config", "ghostty")
	q.WriteFile(filepath.Join(ghostty, "config"), "font-size = 11\ntheme = light:Paper,dark:Deep Sea\n")
	q.WriteFile(filepath.Join(ghostty, "themes", "Paper"), "background = #fdf6e3\nforeground = #303030\n")
	q.WriteFile(filepath.Join(ghostty, "themes", "Deep Sea"), "background = 002b36\nforeground = d0d0d0\n")
	q.WriteFile(filepath.Join(q.QuayHome, "config", "settings.toml"), "theme = 'ghostty'\n")
	w := q.Window()
	rig.WaitColour(w, "the dark theme, with no portal", colour.RGB(0x002b36), true)
	// At each notice of a new scheme it asks for the background, as editors do.
	program := q.Open("command", "editor", `--command=bash -c 'stty -icanon -echo; printf "\033[?2031hready\n"; `+
		`while read -rd n told; do printf "\033]11;?\a"; read -rd "$(printf "\a")" is; echo "${told#*\?} ${is#*;}"; done'`).WaitText("ready")

	desktop.scheme.Store(prefersNeither)
	desktop.start()
	program.WaitText("997;2 rgb:fdfd/f6f6/e3e3")
	rig.WaitColour(w, "the dark theme", colour.RGB(0x002b36), false)
	rig.WaitColour(w, "the light theme", colour.RGB(0xfdf6e3), true)

	desktop.prefer(prefersDark)
	program.WaitText("997;1 rgb:0000/2b2b/3636")
	rig.WaitColour(w, "the dark theme again", colour.RGB(0x002b36), true)
}
