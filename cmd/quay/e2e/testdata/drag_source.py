"""A small GTK window of one colour, from which the files in the arguments can be dragged.

It prints the action that the target chose when a drag has ended, or "failed".
"""
import os
import pathlib
import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, Gtk

# On X11 a popup escapes the window manager, which would maximise it.
window = Gtk.Window(type=Gtk.WindowType.TOPLEVEL if "WAYLAND_DISPLAY" in os.environ else Gtk.WindowType.POPUP, title="floating", decorated=False)
window.set_default_size(80, 80)
window.move(20, 500)
style = Gtk.CssProvider()
style.load_from_data(b"window { background: #00ffff }")
window.get_style_context().add_provider(style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
# As a file manager does, it offers several types, and to move the files as well as to copy them.
window.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.MOVE | Gdk.DragAction.COPY)
window.drag_source_add_text_targets()
window.drag_source_add_uri_targets()
window.connect("drag-data-get", lambda _, context, data, *rest: data.set_uris([pathlib.Path(p).as_uri() for p in sys.argv[1:]]))
window.connect("drag-failed", lambda *_: print("failed", flush=True))
window.connect("drag-end", lambda _, context: print(context.get_selected_action().first_value_nick, flush=True))
window.show_all()
Gtk.main()
