"""The window behind xtest.Form. It answers each line of JSON with one."""

import json
import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, GLib, Gtk

title, labels = sys.argv[1], sys.argv[2:]
GLib.set_prgname("order-form")
Gdk.set_program_class("Order-form")
window = Gtk.Window(title=title, border_width=12)
grid = Gtk.Grid(row_spacing=6, column_spacing=12)
window.add(grid)
controls, clicked, presses = {}, [], 0


def add_row(name, control):
    label = Gtk.Label(label=name + ":", xalign=0, mnemonic_widget=control)
    grid.attach(label, 0, len(controls), 1, 1)
    grid.attach(control, 1, len(controls), 2, 1)
    controls[name] = control


for name in labels:
    add_row(name, Gtk.Entry(activates_default=True, visibility=name != "Password", width_chars=30))
size = Gtk.ComboBoxText()
for choice in "Small", "Medium", "Large":
    size.append_text(choice)
size.set_active(0)
add_row("Size", size)

row = len(controls)
for column, name in enumerate(["Back", "Pay"], 1):
    controls[name] = Gtk.Button(label="_" + name, use_underline=True, can_default=True)
    controls[name].connect("clicked", lambda button: clicked.append(button.get_label().replace("_", "")))
    grid.attach(controls[name], column, row, 1, 1)
controls["Pay"].grab_default()
controls["Status"] = Gtk.Label(label="12:00", xalign=0, margin_top=60, ellipsize=3)
grid.attach(controls["Status"], 0, row + 1, 3, 1)


def count(event):
    global presses
    presses += event.type in (Gdk.EventType.BUTTON_PRESS, Gdk.EventType.KEY_PRESS)
    Gtk.main_do_event(event)


def report(name):
    state = {"Presses": presses, "Clicked": clicked}
    if control := controls.get(name):
        area, origin = control.get_allocation(), window.get_window().get_origin()
        x, y = origin.x + area.x, origin.y + area.y
        state["Box"] = {"Min": {"X": x, "Y": y}, "Max": {"X": x + area.width, "Y": y + area.height}}
        if isinstance(control, Gtk.Entry):
            state["Value"] = control.get_text()
        elif control is size:
            state["Value"] = size.get_active_text()
    Gdk.Display.get_default().sync()
    print(json.dumps(state), flush=True)


def obey(*_):
    line = sys.stdin.readline()
    if not line:
        Gtk.main_quit()
        return False
    order, name, text = json.loads(line)
    control = controls.get(name)
    if order == "set" and isinstance(control, Gtk.Entry):
        control.set_text(text)
    elif order == "set":
        control.set_label(text)
    elif order == "focus":
        control.grab_focus()
    elif order == "unmask":
        control.set_visibility(True)
    elif order == "copy":
        Gtk.Clipboard.get(Gdk.Atom.intern(name, False)).set_text(text, -1)

    # The answer waits until earlier input has been read and the window drawn.
    def painted(clock):
        clock.disconnect(handler)
        GLib.idle_add(report, name)

    Gdk.Display.get_default().sync()
    handler = window.get_frame_clock().connect("after-paint", painted)
    window.queue_draw()
    return True


Gdk.event_handler_set(count)
GLib.io_add_watch(sys.stdin, GLib.PRIORITY_LOW, GLib.IO_IN | GLib.IO_HUP, obey)
window.move(20, 20)
window.show_all()
Gtk.main()
