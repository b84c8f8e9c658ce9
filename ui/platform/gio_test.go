package platform

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// gioSource reads the files of package app in the Gio that Quay is built with. The source is read, and not
// the program, so that the patches of every system are checked on each.
func gioSource(t *testing.T) func(file string) string {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "gioui.org").Output()
	if err != nil {
		t.Fatal(err)
	}
	return func(file string) string {
		text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "app", file))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
}

// fieldTypes maps each "Struct.field" of a Go file to its type.
func fieldTypes(t *testing.T, source string) map[string]string {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]string{}
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.TypeSpec); ok {
			if fields, ok := spec.Type.(*ast.StructType); ok {
				for _, field := range fields.Fields.List {
					for _, name := range field.Names {
						found[spec.Name.Name+"."+name.Name] = types.ExprString(field.Type)
					}
				}
			}
		}
	}
	return found
}

func TestGioHasThePrivateFieldsThatPatchesUse(t *testing.T) {
	read := gioSource(t)
	for file, fields := range map[string]map[string]string{
		"window.go":             {"Window.driver": "driver", "Window.coalesced": "eventSummary", "eventSummary.destroy": "*DestroyEvent"},
		"os_x11.go":             {"x11Window.ibus": "*ibus.IBus", "x11Window.dispatchFns": "chan func()"},
		"internal/ibus/ibus.go": {"IBus.ibusConn": "*dbus.Conn", "IBus.inputContextObject": "dbus.BusObject", "IBus.compositing": "bool"},
		"os_wayland.go": {
			"window.size": "image.Point", "window.scale": "int", "window.lastPos": "f32.Point",
			"window.clipReads": "chan transfer.DataEvent", "window.disp": "*wlDisplay",
			"wlDisplay.readClipClose": "chan struct{}", "wlDisplay.seat": "*wlSeat",
			"wlSeat.clipboard": "*C.struct_wl_data_offer", "wlSeat.pointerFocus": "*window", "wlSeat.seat": "*C.struct_wl_seat",
			"wlSeat.serial": "C.uint32_t", "wlSeat.offers": "map[*C.struct_wl_data_offer][]string",
		},
	} {
		found := fieldTypes(t, read(file))
		for name, want := range fields {
			if found[name] != want {
				t.Errorf("in %s, %s has the type %q, want %q", file, name, found[name], want)
			}
		}
	}
}

// The linker says nothing about wrapping a function that is no longer called.
func TestGioHasTheCodeThatPatchesWrapOrReplace(t *testing.T) {
	read := gioSource(t)
	for file, pieces := range map[string][]string{
		"os_unix.go":    {"var wlDriver, x11Driver windowDriver", "type windowDriver func("},
		"os_x11.go":     {"C.XFilterEvent("},
		"os_wayland.go": {"var clipboardMimeTypes = []string{", "//export gio_onPointerMotion\n"},
		"os_wayland.c": {
			"gio_onKeyboardKey,", "gio_onToplevelConfigure,", "gio_onPointerButton,", "gio_onPointerAxis,",
			"gio_onPointerAxisDiscrete,", "gio_onPointerEnter,", "gio_onPointerLeave,",
			"gio_onDataDeviceEnter,", "gio_onDataDeviceMotion,", "gio_onDataDeviceLeave,", "gio_onDataDeviceDrop,",
		},
		"internal/xkb/xkb_unix.go": {
			"C.xkb_compose_state_feed(", "C.xkb_state_key_get_one_sym(", "C.xkb_state_key_get_utf8(",
			"C.xkb_compose_table_new_from_locale(", "C.xkb_state_update_mask(",
		},
		"internal/ibus/ibus.go": {"ProcessKeyEvent"},
		"os_windows.go":         {"windows.WM_UNICHAR"},
		"os_macos.m":            {"@interface GioView ", "@interface GioAppDelegate ", "action:@selector(terminate:)"},
	} {
		source := read(file)
		for _, piece := range pieces {
			if !strings.Contains(source, piece) {
				t.Errorf("%s no longer has %q", file, piece)
			}
		}
	}
	// Package wayland replaces handlers that do nothing, and sends requests of version 3. Package x11exchange is alone in speaking XDND.
	if source := read("os_wayland.go"); len(regexp.MustCompile(`func gio_onDataDevice(Motion|Leave|Drop)\(.*\) \{\n\}`).FindAllString(source, -1)) != 3 ||
		!strings.Contains(source, "&C.wl_data_device_manager_interface, 3)") || strings.Contains(read("os_x11.go"), "Xdnd") {
		t.Error("Gio's handling of drags has changed")
	}
	if source := read("os_macos.m"); strings.Contains(source, "applicationShouldTerminate:") || strings.Contains(source, ")terminate:") {
		t.Error("os_macos.m now has a method that package macquit adds")
	}
}
