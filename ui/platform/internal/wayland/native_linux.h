#pragma once

#include <stdbool.h>
#include <wayland-client-core.h>

void quay_move(struct wl_proxy *toplevel, void *seat, uint32_t serial);
void quay_show_menu(struct wl_proxy *toplevel, void *seat, uint32_t serial, int32_t x, int32_t y);
void quay_set_maximized(struct wl_proxy *toplevel, bool maximized);
void quay_set_minimized(struct wl_proxy *toplevel);

// The caller frees what quay_find_activation returns, once the display has been disconnected.
struct quay_activation {
	void *surface;
	struct wl_proxy *manager; // NULL unless the compositor has xdg-activation
};
struct quay_activation *quay_find_activation(struct wl_display *display, void *surface);
void quay_activate(struct quay_activation *activation);

// The caller frees this too.
struct quay_primary {
	struct wl_proxy *manager, *seat;
	struct wl_proxy *device; // NULL unless the compositor has a primary selection
	struct wl_proxy *offer, *source;
};
struct quay_primary *quay_find_primary(struct wl_display *display);
void quay_own_primary(struct quay_primary *primary, uint32_t serial);
void quay_receive_primary(struct quay_primary *primary, int pipe);
void quaySendPrimary(int pipe);

void gio_onPointerMotion(void *, void *, uint32_t time, wl_fixed_t x, wl_fixed_t y);

// The linker gives these names to Gio's own handlers.
void __real_gio_onToplevelConfigure(void *, void *, int32_t width, int32_t height, struct wl_array *states);
void __real_gio_onPointerEnter(void *, void *, uint32_t serial, void *surface, wl_fixed_t x, wl_fixed_t y);
void __real_gio_onPointerLeave(void *, void *, uint32_t serial, void *surface);
void __real_gio_onPointerButton(void *, void *, uint32_t serial, uint32_t time, uint32_t button, uint32_t pressed);
void __real_gio_onPointerAxis(void *, void *, uint32_t time, uint32_t axis, wl_fixed_t distance);
void __real_gio_onPointerAxisDiscrete(void *, void *, uint32_t axis, int32_t notches);
void __real_gio_onDataDeviceEnter(void *, void *, uint32_t serial, void *surface, wl_fixed_t x, wl_fixed_t y, void *offer);
