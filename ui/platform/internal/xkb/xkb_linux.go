package xkb

// #cgo LDFLAGS: -lxkbcommon -lX11
// #cgo LDFLAGS: -Wl,--wrap=XFilterEvent -Wl,--wrap=gio_onKeyboardKey
// #cgo LDFLAGS: -Wl,--wrap=xkb_compose_state_feed -Wl,--wrap=xkb_state_key_get_one_sym -Wl,--wrap=xkb_state_key_get_utf8
// #cgo LDFLAGS: -Wl,--wrap=xkb_compose_table_new_from_locale
import "C"
