// The client's side of primary-selection-unstable-v1. Gio's loop dispatches its events.

#include <stdlib.h>
#include <string.h>
#include <wayland-client.h>

#include "native_linux.h"

static const struct wl_interface *untyped[] = {NULL, NULL};

enum { RECEIVE = 0, DESTROY = 1 }; // An offer and a source are destroyed by the same number.
static const struct wl_message offer_requests[] = {{"receive", "sh", untyped}, {"destroy", "", untyped}};
static const struct wl_message offer_events[] = {{"offer", "s", untyped}};
static const struct wl_interface offer_interface = {"zwp_primary_selection_offer_v1", 1, 2, offer_requests, 1, offer_events};
static const struct wl_interface *an_offer[] = {&offer_interface};

enum { OFFER = 0 };
static const struct wl_message source_requests[] = {{"offer", "s", untyped}, {"destroy", "", untyped}};
static const struct wl_message source_events[] = {{"send", "sh", untyped}, {"cancelled", "", untyped}};
static const struct wl_interface source_interface = {"zwp_primary_selection_source_v1", 1, 2, source_requests, 2, source_events};

enum { SET_SELECTION = 0 };
static const struct wl_message device_requests[] = {{"set_selection", "?ou", untyped}};
static const struct wl_message device_events[] = {{"data_offer", "n", an_offer}, {"selection", "?o", an_offer}};
static const struct wl_interface device_interface = {"zwp_primary_selection_device_v1", 1, 1, device_requests, 2, device_events};

enum { CREATE_SOURCE = 0, GET_DEVICE = 1 };
static const struct wl_message manager_requests[] = {{"create_source", "n", untyped}, {"get_device", "no", untyped}};
static const struct wl_interface manager_interface = {"zwp_primary_selection_device_manager_v1", 1, 2, manager_requests, 0, NULL};

// The names of UTF-8 text, best first.
static const char *const text_types[] = {"text/plain;charset=utf-8", "UTF8_STRING", "text/plain", NULL};

static void discard(struct wl_proxy *object) {
	if (object) {
		wl_proxy_marshal(object, DESTROY);
		wl_proxy_destroy(object);
	}
}

// An offer's user data is the best of text_types that it has, or NULL.
static void on_type(void *data, struct wl_proxy *offer, const char *type) {
	for (const char *const *known = text_types; *known && known != data; known++) {
		if (strcmp(*known, type) == 0) {
			wl_proxy_set_user_data(offer, (void *)known);
		}
	}
}

static void on_offer(void *data, struct wl_proxy *device, struct wl_proxy *offer) {
	static void (*listener[])(void) = {(void (*)(void))on_type};
	wl_proxy_add_listener(offer, listener, NULL);
}

static void on_selection(void *data, struct wl_proxy *device, struct wl_proxy *offer) {
	struct quay_primary *primary = data;
	if (primary->offer != offer) {
		discard(primary->offer);
	}
	primary->offer = offer;
}

static void on_global(void *data, struct wl_registry *registry, uint32_t name, const char *interface, uint32_t version) {
	static void (*listener[])(void) = {(void (*)(void))on_offer, (void (*)(void))on_selection};
	struct quay_primary *primary = data;
	if (strcmp(interface, manager_interface.name) == 0) {
		primary->manager = wl_registry_bind(registry, name, &manager_interface, 1);
	} else if (strcmp(interface, wl_seat_interface.name) == 0 && !primary->seat) { // Gio takes the first too.
		primary->seat = wl_registry_bind(registry, name, &wl_seat_interface, 1);
	}
	if (primary->manager && primary->seat && !primary->device) {
		primary->device = wl_proxy_marshal_constructor(primary->manager, GET_DEVICE, &device_interface, NULL, primary->seat);
		wl_proxy_add_listener(primary->device, listener, primary);
	}
}

static void on_global_removed(void *data, struct wl_registry *registry, uint32_t name) {}

struct quay_primary *quay_find_primary(struct wl_display *display) {
	static const struct wl_registry_listener listener = {on_global, on_global_removed};
	struct quay_primary *primary = calloc(1, sizeof *primary);
	wl_registry_add_listener(wl_display_get_registry(display), &listener, primary);
	return primary;
}

static void on_send(void *data, struct wl_proxy *source, const char *type, int32_t pipe) { quaySendPrimary(pipe); }

static void on_cancelled(void *data, struct wl_proxy *source) {
	((struct quay_primary *)data)->source = NULL;
	discard(source);
}

// Other programs hear of new text only from a new source.
void quay_own_primary(struct quay_primary *primary, uint32_t serial) {
	static void (*listener[])(void) = {(void (*)(void))on_send, (void (*)(void))on_cancelled};
	struct wl_proxy *before = primary->source;
	primary->source = wl_proxy_marshal_constructor(primary->manager, CREATE_SOURCE, &source_interface, NULL);
	wl_proxy_add_listener(primary->source, listener, primary);
	for (const char *const *type = text_types; *type; type++) {
		wl_proxy_marshal(primary->source, OFFER, *type);
	}
	wl_proxy_marshal(primary->device, SET_SELECTION, primary->source, serial);
	discard(before);
}

void quay_receive_primary(struct quay_primary *primary, int pipe) {
	const char *const *type = primary->offer ? wl_proxy_get_user_data(primary->offer) : NULL;
	if (type) {
		wl_proxy_marshal(primary->offer, RECEIVE, *type, pipe);
	}
}
