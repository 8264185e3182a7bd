"""The window behind waylandtest.Probe: one text field of one colour. It prints each event as a line of JSON."""

import json
import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, GLib, Gtk

name, title, colour, width, height = sys.argv[1:]
GLib.set_prgname(name)
window = Gtk.Window(title=title, decorated=False, default_width=int(width), default_height=int(height))
view = Gtk.TextView(cursor_visible=False, wrap_mode=Gtk.WrapMode.CHAR)
scroller = Gtk.ScrolledWindow(hscrollbar_policy=Gtk.PolicyType.EXTERNAL, vscrollbar_policy=Gtk.PolicyType.EXTERNAL)
scroller.add(view)
window.add(scroller)
style = Gtk.CssProvider()


def paint(ink):
    style.load_from_data(f"* {{ background: {colour}; color: {ink}; border: none }}".encode())


paint(colour)
Gtk.StyleContext.add_provider_for_screen(window.get_screen(), style, Gtk.STYLE_PROVIDER_PRIORITY_USER)

Type, Mask = Gdk.EventType, Gdk.ModifierType
KEYS = {"control_l": "ctrl", "shift_l": "shift", "alt_l": "alt", "super_l": "super", "return": "enter"}
MODIFIERS = {"ctrl": Mask.CONTROL_MASK, "alt": Mask.MOD1_MASK, "shift": Mask.SHIFT_MASK}
POINTER = {Type.MOTION_NOTIFY: "motion", Type.ENTER_NOTIFY: "motion", Type.BUTTON_PRESS: "button down", Type.BUTTON_RELEASE: "button up"}
names = {}


def log(kind, event=None, **fields):
    if event:
        state = event.get_state()[1]
        fields["Modifiers"] = "+".join(name for name, mask in MODIFIERS.items() if state & mask)
        _, fields["X"], fields["Y"] = event.get_coords()
    print(json.dumps({"Kind": kind, **fields}), flush=True)


def handle(event):
    if event.type in (Type.KEY_PRESS, Type.KEY_RELEASE):
        code = event.get_keycode()[1]  # a key goes up under the name that it went down with
        if event.type == Type.KEY_PRESS:
            name = (Gdk.keyval_name(event.get_keyval()[1]) or "").lower()
            names[code] = KEYS.get(name, name)
        log("key down" if event.type == Type.KEY_PRESS else "key up", event, Key=names.get(code, ""))
    elif event.type in POINTER:
        log(POINTER[event.type], event, Button=event.get_button()[1] if POINTER[event.type] != "motion" else 0)
        return
    elif event.type == Type.SCROLL and event.get_scroll_deltas()[0]:
        _, right, down = event.get_scroll_deltas()
        log("button down", event, Button=4 if down < 0 else 5 if down else 6 if right < 0 else 7)
    if event.type not in (Type.SCROLL, Type.DOUBLE_BUTTON_PRESS, Type.TRIPLE_BUTTON_PRESS):
        Gtk.main_do_event(event)


def show(*_):
    """Shows a line of the standard input, which is no input of the desktop's."""
    line = sys.stdin.readline()
    paint("black")
    with view.get_buffer().handler_block(entered):
        view.get_buffer().set_text(line)
    return bool(line)


entered = view.get_buffer().connect("insert-text", lambda _buffer, _place, text, _length: log("text", Text=text))
view.connect_after("realize", lambda _: view.get_window(Gtk.TextWindowType.TEXT).set_event_compression(False))
window.connect("notify::is-active", lambda *_: window.is_active() and log("focused"))
Gdk.event_handler_set(handle)
GLib.io_add_watch(sys.stdin, GLib.PRIORITY_DEFAULT, GLib.IO_IN, show)
window.show_all()
Gtk.main()
