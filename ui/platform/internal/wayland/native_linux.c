#include <xkbcommon/xkbcommon.h>

#include "native_linux.h"

// The numbers of xdg_toplevel's requests, which a stable protocol never changes.
enum { SHOW_WINDOW_MENU = 4, MOVE = 5, SET_MAXIMIZED = 9, UNSET_MAXIMIZED = 10, SET_MINIMIZED = 13 };

void quay_move(struct wl_proxy *toplevel, void *seat, uint32_t serial) {
	wl_proxy_marshal(toplevel, MOVE, seat, serial);
}

void quay_show_menu(struct wl_proxy *toplevel, void *seat, uint32_t serial, int32_t x, int32_t y) {
	wl_proxy_marshal(toplevel, SHOW_WINDOW_MENU, seat, serial, x, y);
}

void quay_set_maximized(struct wl_proxy *toplevel, bool maximized) {
	wl_proxy_marshal(toplevel, maximized ? SET_MAXIMIZED : UNSET_MAXIMIZED);
}

void quay_set_minimized(struct wl_proxy *toplevel) {
	wl_proxy_marshal(toplevel, SET_MINIMIZED);
}

__typeof__(xkb_state_update_mask) __real_xkb_state_update_mask;

// The three layouts are added up, and Gio gives Wayland's one number for each of them.
enum xkb_state_component __wrap_xkb_state_update_mask(struct xkb_state *state, xkb_mod_mask_t held, xkb_mod_mask_t latched,
	xkb_mod_mask_t locked, xkb_layout_index_t held_layout, xkb_layout_index_t latched_layout, xkb_layout_index_t layout) {
	if (held_layout == layout && latched_layout == layout) {
		held_layout = latched_layout = 0;
	}
	return __real_xkb_state_update_mask(state, held, latched, locked, held_layout, latched_layout, layout);
}
