// The client's side of xdg-activation, version 1. Gio's loop dispatches its events.

#include <stdlib.h>
#include <string.h>
#include <wayland-client.h>

#include "native_linux.h"

// libwayland needs each request's signature at its number. It checks the types of objects only in events.
static const struct wl_interface *untyped[] = {NULL, NULL};

enum { COMMIT = 3, DESTROY_TOKEN = 4 };
static const struct wl_message token_requests[] = {
	{"set_serial", "uo", untyped}, {"set_app_id", "s", untyped}, {"set_surface", "o", untyped}, {"commit", "", untyped}, {"destroy", "", untyped},
};
static const struct wl_message token_events[] = {{"done", "s", untyped}};
static const struct wl_interface token_interface = {"xdg_activation_token_v1", 1, 5, token_requests, 1, token_events};

enum { GET_TOKEN = 1, ACTIVATE = 2 };
static const struct wl_message manager_requests[] = {{"destroy", "", untyped}, {"get_activation_token", "n", untyped}, {"activate", "so", untyped}};
static const struct wl_interface manager_interface = {"xdg_activation_v1", 1, 3, manager_requests, 0, NULL};

static void on_global(void *data, struct wl_registry *registry, uint32_t name, const char *interface, uint32_t version) {
	struct quay_activation *activation = data;
	if (strcmp(interface, manager_interface.name) == 0) {
		activation->manager = wl_registry_bind(registry, name, &manager_interface, 1);
	}
}

static void on_global_removed(void *data, struct wl_registry *registry, uint32_t name) {}

struct quay_activation *quay_find_activation(struct wl_display *display, void *surface) {
	static const struct wl_registry_listener listener = {on_global, on_global_removed};
	struct quay_activation *activation = calloc(1, sizeof *activation);
	activation->surface = surface;
	wl_registry_add_listener(wl_display_get_registry(display), &listener, activation);
	return activation;
}

static void on_token(void *data, struct wl_proxy *token, const char *text) {
	struct quay_activation *activation = data;
	wl_proxy_marshal(activation->manager, ACTIVATE, text, activation->surface);
	wl_proxy_marshal(token, DESTROY_TOKEN);
	wl_proxy_destroy(token);
}

void quay_activate(struct quay_activation *activation) {
	static void (*listener[])(void) = {(void (*)(void))on_token};
	if (activation->manager) {
		struct wl_proxy *token = wl_proxy_marshal_constructor(activation->manager, GET_TOKEN, &token_interface, NULL);
		wl_proxy_add_listener(token, listener, activation);
		wl_proxy_marshal(token, COMMIT);
	}
}
