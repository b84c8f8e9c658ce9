#include <X11/Xlib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <xkbcommon/xkbcommon-compose.h>

Bool quay_refuse_selection(const XSelectionRequestEvent *);
Bool __real_XFilterEvent(XEvent *, Window);
// Weak, because a program that opens no window does not link Gio's Wayland code.
__attribute__((weak)) void __real_gio_onKeyboardKey(void *, void *, uint32_t, uint32_t, uint32_t, uint32_t);
enum xkb_compose_feed_result __real_xkb_compose_state_feed(struct xkb_compose_state *, xkb_keysym_t);
xkb_keysym_t __real_xkb_state_key_get_one_sym(struct xkb_state *, xkb_keycode_t);
int __real_xkb_state_key_get_utf8(struct xkb_state *, xkb_keycode_t, char *, size_t);

// Whether Gio is handling a key release. Quay has one window, and so one event loop.
static bool releasing;

// IBus wants evdev's key codes, which are 8 less than X's, and Gio gives it the
// X event's. So the event is changed, and this is added back for xkbcommon.
static xkb_keycode_t code_offset;

// Gio filters every X event just before it handles it.
Bool __wrap_XFilterEvent(XEvent *event, Window window) {
	Bool filtered = __real_XFilterEvent(event, window);
	releasing = event->type == KeyRelease;
	if (event->type == KeyPress || event->type == KeyRelease) {
		code_offset = 8;
		event->xkey.keycode -= code_offset;
	}
	return filtered || (event->type == SelectionRequest && quay_refuse_selection(&event->xselectionrequest));
}

void __wrap_gio_onKeyboardKey(void *seat, void *keyboard, uint32_t serial, uint32_t time, uint32_t key, uint32_t pressed) {
	releasing = !pressed;
	code_offset = 0;
	__real_gio_onKeyboardKey(seat, keyboard, serial, time, key, pressed);
	releasing = false; // Gio makes up repeated presses outside this call
}

enum xkb_compose_feed_result __wrap_xkb_compose_state_feed(struct xkb_compose_state *state, xkb_keysym_t sym) {
	return releasing ? XKB_COMPOSE_FEED_IGNORED : __real_xkb_compose_state_feed(state, sym);
}

int __wrap_xkb_state_key_get_utf8(struct xkb_state *state, xkb_keycode_t code, char *text, size_t size) {
	return __real_xkb_state_key_get_utf8(state, code + code_offset, text, size);
}

static bool held(struct xkb_state *state, const char *modifier) {
	return xkb_state_mod_name_is_active(state, modifier, XKB_STATE_MODS_EFFECTIVE) > 0;
}

// latin returns the key's ASCII character in another of the user's layouts, or else on a US keyboard.
static xkb_keysym_t latin(struct xkb_state *state, xkb_keycode_t code) {
	struct xkb_keymap *map = xkb_state_get_keymap(state);
	for (xkb_layout_index_t layout = 0; layout < xkb_keymap_num_layouts_for_key(map, code); layout++) {
		const xkb_keysym_t *syms;
		int count = xkb_keymap_key_get_syms_by_level(map, code, layout, xkb_state_key_get_level(state, code, layout), &syms);
		if (count == 1 && syms[0] > ' ' && syms[0] <= '~') {
			return syms[0];
		}
	}
	// The three rows of letters in the order of their codes. A zero is no character.
	static const char us[] = "qwertyuiop[]\0\0asdfghjkl;'`\0\\zxcvbnm,./";
	const xkb_keycode_t first = 24;
	return code >= first && code - first < sizeof us ? us[code - first] : XKB_KEY_NoSymbol;
}

// Gio takes only a key's name from this symbol. Its text comes from another call.
xkb_keysym_t __wrap_xkb_state_key_get_one_sym(struct xkb_state *state, xkb_keycode_t code) {
	code += code_offset;
	xkb_keysym_t sym = __real_xkb_state_key_get_one_sym(state, code);
	switch (sym) {
	case XKB_KEY_Linefeed: // what tools that type for the user send
		return XKB_KEY_Return;
	case XKB_KEY_KP_Prior:
		return XKB_KEY_Page_Up;
	case XKB_KEY_KP_Next:
		return XKB_KEY_Page_Down;
	case XKB_KEY_Insert:
	case XKB_KEY_KP_Insert:
		return XKB_KEY_Super_L;
	case XKB_KEY_Super_L:
	case XKB_KEY_Super_R:
		return XKB_KEY_Hyper_L; // still a modifier to the compose table, and nameless to Gio
	}
	const uint32_t greek = 0x370; // the first script after Latin
	bool chord = held(state, XKB_MOD_NAME_CTRL) || held(state, XKB_MOD_NAME_ALT) || held(state, XKB_MOD_NAME_LOGO);
	return chord && xkb_keysym_to_utf32(sym) >= greek ? latin(state, code) : sym;
}

__typeof__(xkb_compose_table_new_from_locale) __real_xkb_compose_table_new_from_locale;

// X has no table for some locales, and for one that names no encoding, such as en_IN, a table in Latin-1 that
// xkbcommon cannot read.
struct xkb_compose_table *__wrap_xkb_compose_table_new_from_locale(struct xkb_context *context, const char *locale, enum xkb_compose_compile_flags flags) {
	struct xkb_compose_table *table = strchr(locale, '.') ? __real_xkb_compose_table_new_from_locale(context, locale, flags) : NULL;
	return table ? table : __real_xkb_compose_table_new_from_locale(context, "en_US.UTF-8", flags);
}
