"""The window behind xtest.Ledger, in three toolkits. It answers each line of JSON with one."""

import json
import sys
import time

FILES = ["notes.txt", "contract.pdf", "photo-17.jpg", "budget.ods"]
PEOPLE = ["Ada Byron", "Bob Marley", "Cleo Laine"]
done = []


class Gtk3:
    def __init__(self, title):
        import gi

        gi.require_versions({"Gtk": "3.0", "Gdk": "3.0"})
        from gi.repository import Gdk, GLib, Gtk

        self.Gtk, self.Gdk, self.GLib = Gtk, Gdk, GLib
        GLib.set_prgname("ledger")
        Gdk.set_program_class("Ledger")
        self.window = Gtk.Window(title=title, border_width=12)
        self.grid = Gtk.Grid(row_spacing=6, column_spacing=12)
        self.window.add(self.grid)

    def place(self, widget, row, column, span=1):
        self.grid.attach(widget, column, row, span, 1)
        return widget

    def label(self, text):
        return self.Gtk.Label(label=text, xalign=0, width_chars=22, max_width_chars=22, ellipsize=3)

    def entry(self, label):
        entry = self.Gtk.Entry()
        label.set_mnemonic_widget(entry)
        return entry

    def button(self, text, act):
        button = self.Gtk.Button(label=text)
        button.connect("clicked", lambda _: act())
        return button

    def table(self, names):
        store = self.Gtk.ListStore(str, str)
        for i, name in enumerate(names):
            store.append([name, f"Room {i + 1}"])
        view = self.Gtk.TreeView(model=store)
        for column, title in enumerate(["Guest", "Room"]):
            view.append_column(self.Gtk.TreeViewColumn(title, self.Gtk.CellRendererText(), text=column))
        return view

    def select(self, table, row):
        table.get_selection().select_path(row)

    def selected(self, table):
        return table.get_selection().get_selected_rows()[1][0][0]

    def text(self, widget):
        return widget.get_text()

    def set(self, widget, text):
        widget.set_text(text)

    def focus(self, entry, start, end):
        entry.grab_focus()
        entry.select_region(start, end)

    def ask(self, question, answer):
        dialog = self.Gtk.MessageDialog(transient_for=self.window, title="Question", text=question)
        buttons = {name: dialog.add_button(name, i) for i, name in enumerate(["No", "Yes"])}
        dialog.connect("response", lambda _, i: answer(["No", "Yes"][i]))
        dialog.show_all()
        return dialog.destroy, {"Question": dialog.get_message_area().get_children()[0], **buttons}

    def box(self, widget):
        top, area = widget.get_toplevel(), widget.get_allocation()
        (x, y), origin = widget.translate_coordinates(top, 0, 0), top.get_window().get_origin()
        return origin.x + x, origin.y + y, area.width, area.height

    def drawn(self, then):
        def painted(clock):
            clock.disconnect(handler)
            self.GLib.idle_add(lambda: (self.Gdk.Display.get_default().sync(), then()) and False)

        self.Gdk.Display.get_default().sync()
        handler = self.window.get_frame_clock().connect("after-paint", painted)
        self.window.queue_draw()

    def later(self, then):
        self.GLib.timeout_add(250, lambda: then() and False)

    def run(self, obey):
        self.GLib.io_add_watch(sys.stdin, self.GLib.PRIORITY_LOW, self.GLib.IO_IN | self.GLib.IO_HUP, lambda *_: obey() or True)
        self.window.move(20, 20)
        self.window.show_all()
        self.Gtk.main()


class Qt5:
    def __init__(self, title):
        from PyQt5 import QtCore, QtWidgets

        self.core, self.Q = QtCore, QtWidgets
        self.app = QtWidgets.QApplication(["ledger"])
        self.app.setApplicationName("Ledger")
        self.window = QtWidgets.QWidget(windowTitle=title)
        self.grid = QtWidgets.QGridLayout(self.window)

    def place(self, widget, row, column, span=1):
        self.grid.addWidget(widget, row, column, 1, span)
        return widget

    def label(self, text):
        return self.Q.QLabel(text, minimumWidth=170, maximumWidth=170)

    def entry(self, label):
        entry = self.Q.QLineEdit()
        label.setBuddy(entry)
        return entry

    def button(self, text, act):
        return self.Q.QPushButton(text, clicked=lambda: act())

    def table(self, names):
        table = self.Q.QTableWidget(len(names), 2, maximumHeight=120, selectionBehavior=1, selectionMode=1)
        table.setHorizontalHeaderLabels(["Guest", "Room"])
        for i, name in enumerate(names):
            for column, text in enumerate([name, f"Room {i + 1}"]):
                table.setItem(i, column, self.Q.QTableWidgetItem(text))
        return table

    def select(self, table, row):
        table.selectRow(row)

    def selected(self, table):
        return table.selectedIndexes()[0].row()

    def text(self, widget):
        return widget.text()

    def set(self, widget, text):
        widget.setText(text)

    def focus(self, entry, start, end):
        entry.setFocus()
        entry.setSelection(start, end - start)

    def ask(self, question, answer):
        box = self.Q.QMessageBox(self.Q.QMessageBox.NoIcon, "Question", question, parent=self.window, modal=False)
        buttons = {name: box.addButton(name, box.ActionRole) for name in ["No", "Yes"]}
        box.buttonClicked.connect(lambda button: answer(button.text()))
        box.show()
        return box.hide, {"Question": box.findChild(self.Q.QLabel, "qt_msgbox_label"), **buttons}

    def box(self, widget):
        corner = widget.mapToGlobal(self.core.QPoint())
        return corner.x(), corner.y(), widget.width(), widget.height()

    def drawn(self, then):
        for _ in range(3):
            self.app.sync()
        then()

    def later(self, then):
        self.core.QTimer.singleShot(250, then)

    def run(self, obey):
        notifier = self.core.QSocketNotifier(0, 0, activated=lambda: (notifier.setEnabled(False), obey(), notifier.setEnabled(True)))
        self.window.move(20, 20)
        self.window.show()
        self.app.exec()


class Tk:
    def __init__(self, title):
        import tkinter

        self.tk, self.window = tkinter, tkinter.Tk(className="Ledger")
        self.window.title(title)

    def place(self, widget, row, column, span=1):
        widget.grid(row=row, column=column, columnspan=span, sticky="we", padx=6, pady=3)
        return widget

    def label(self, text):
        return self.tk.Label(text=text, anchor="w", width=22)

    def entry(self, _):
        return self.tk.Entry(exportselection=False)

    def button(self, text, act):
        return self.tk.Button(text=text, command=act)

    def table(self, names):
        table = self.tk.Listbox(height=len(names), exportselection=False)
        table.insert(0, *names)
        return table

    def select(self, table, row):
        table.selection_clear(0, "end")
        table.selection_set(row)

    def selected(self, table):
        return table.curselection()[0]

    def text(self, widget):
        return widget.get() if isinstance(widget, self.tk.Entry) else widget["text"]

    def set(self, widget, text):
        if isinstance(widget, self.tk.Entry):
            widget.delete(0, "end")
            widget.insert(0, text)
        else:
            widget["text"] = text

    def focus(self, entry, start, end):
        entry.focus_set()
        entry.icursor(end)
        entry.selection_range(start, end)

    def ask(self, question, answer):
        dialog = self.tk.Toplevel(class_="Ledger")
        dialog.title("Question")
        dialog.transient(self.window)
        parts = {"Question": self.tk.Label(dialog, text=question, width=40, height=4)}
        parts |= {name: self.tk.Button(dialog, text=name, command=lambda name=name: answer(name)) for name in ["No", "Yes"]}
        for name, part in parts.items():
            part.pack(side="top" if name == "Question" else "right", padx=6, pady=6)
        return dialog.destroy, parts

    def box(self, widget):
        return widget.winfo_rootx(), widget.winfo_rooty(), widget.winfo_width(), widget.winfo_height()

    def drawn(self, then):
        self.window.update()
        self.window.winfo_pointerxy()  # It waits for the server.
        then()

    def later(self, then):
        self.window.after(250, then)

    def run(self, obey):
        def read(*_):
            self.window.deletefilehandler(sys.stdin)
            obey()
            self.window.createfilehandler(sys.stdin, self.tk.READABLE, read)

        self.window.createfilehandler(sys.stdin, self.tk.READABLE, read)
        self.window.geometry("+20+20")
        self.window.mainloop()


kit = {"GTK": Gtk3, "Qt": Qt5, "Tk": Tk}[sys.argv[1]](sys.argv[2])
parts = {}


def add(name, widget, row, column, span=1):
    parts[name] = kit.place(widget, row, column, span)
    return widget


def says(*names):
    return " ".join(kit.text(parts[name]) for name in names)


for i, file in enumerate(FILES):
    add(f"File {i}", kit.label(file), i, 0)
    add(f"Age {i}", kit.label(f"{i + 2} min ago"), i, 1)
    add(f"Delete {i}", kit.button("Delete", lambda i=i: done.append("Delete " + says(f"File {i}"))), i, 2)
add("Guests", kit.table(PEOPLE), 4, 0, 2)
add("Remove", kit.button("Remove", lambda: done.append("Remove " + PEOPLE[kit.selected(parts["Guests"])])), 4, 2)
for row, name in enumerate(["To", "Note"], 5):
    add(name, kit.entry(add(name + " label", kit.label(name), row, 0)), row, 1, 2)
add("Total", kit.label("Total: $12"), 7, 0)
add("Pay", kit.button("Pay", lambda: done.append("Pay " + says("Total", "To"))), 7, 2)
add("Clock", kit.label("12:00:00"), 8, 0)
kit.select(parts["Guests"], 0)
close_dialog = None
timers = set()


def tick():
    for name in timers:
        kit.set(parts[name], time.strftime("%H:%M:%S"))
    if timers:
        kit.later(tick)


def answer(button):
    done.append(button + " " + says("Question"))


def obey():
    global close_dialog
    line = sys.stdin.readline() or sys.exit()
    order, name, text = json.loads(line)
    if order == "set":
        kit.set(parts[name], text)
    elif order == "select":
        kit.select(parts[name], int(text))
    elif order == "focus":
        kit.focus(parts[name], *map(int, (text or "0 0").split()))
    elif order == "ask":
        close_dialog, shown = kit.ask(text, answer)
        parts.update(shown)
    elif order == "tick":
        (timers.add if text else timers.discard)(name)
        tick()
    elif order == "close":
        close_dialog()

    def report():
        state = {"Clicked": done}
        if name:
            x, y, width, height = kit.box(parts[name])
            state["Box"] = {"Min": {"X": x, "Y": y}, "Max": {"X": x + width, "Y": y + height}}
        if name in ("To", "Note") or name in timers:
            state["Value"] = says(name)
        print(json.dumps(state), flush=True)

    kit.drawn(report)


kit.run(obey)
