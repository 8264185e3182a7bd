package computer_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"chaperone/computer"
	"chaperone/computer/screen"
	"chaperone/internal/testkit/xtest"
)

func featherPadRig(t *testing.T, named bool) (r *rig, path string) {
	d, path := xtest.Start(t, 800, 600), filepath.Join(t.TempDir(), "notes.txt")
	if named {
		d.Accessibility()
	}
	d.Place(d.FeatherPad(path), image.Rect(10, 30, 710, 530))
	return openHost(t, d, computer.Options{}), path
}

func TestLongTextArrivesInAQtApplication(t *testing.T) {
	t.Parallel()
	r, path := featherPadRig(t, false)
	want := strings.Repeat("Twenty-five characters ü ", 10) + "日本語\n"
	r.do("type", text(want))
	r.save(path, want)
}

func TestItemOfAQtMenuIsChosenAfterApprovingClosedIt(t *testing.T) {
	t.Parallel()
	r, path := featherPadRig(t, true)
	r.do("type", text("figures\n"))
	r.menuItem("File").approve()
	save := r.menuItem("Save")
	r.closeMenus()
	equal(t, "restores", save.approve(), 1)
	xtest.Eventually(t, "the saved file", func() bool {
		saved, _ := os.ReadFile(path)
		return string(saved) == "figures\n"
	})

	r.menuItem("Options").approve()
	r.menuItem("Encoding").approve()
	nested := r.menuItem("Windows Arabic (CP1256)")
	r.closeMenus()
	equal(t, "restores of a submenu", nested.approve(), 1)
	xtest.Eventually(t, "the status bar to show the encoding", func() bool {
		texts, _ := r.eyes().TextsIn(t.Context(), r.stack().At(image.Pt(100, 400)))
		return !r.MenuOpen() && slices.ContainsFunc(texts, func(text screen.Text) bool { return strings.Contains(text.Name, "CP1256") })
	})
}

const qtMembers = `from PyQt5.QtCore import Qt
from PyQt5.QtWidgets import *
app, window, tabs, table = QApplication([]), QMainWindow(windowTitle="Members"), QTabWidget(), QTableWidget(2, 2)
table.setHorizontalHeaderLabels(["Name", "Paid"])
for i, value in enumerate(["Ann", "no", "Bo", "no"]): table.setItem(i // 2, i % 2, QTableWidgetItem(value))
def menu(at):
    m = QMenu(table); m.addAction("Delete record", lambda: table.removeRow(table.currentRow())); m.popup(table.mapToGlobal(at))
table.verticalHeader().setContextMenuPolicy(Qt.CustomContextMenu); table.verticalHeader().customContextMenuRequested.connect(menu)
tabs.addTab(table, "Data"); window.setCentralWidget(tabs)
docks = [QDockWidget("Log"), QDockWidget("Editor")]
for dock in docks:
    form = QDialog(); layout = QFormLayout(form); layout.addRow(dock.windowTitle(), QLineEdit("its own")); layout.addRow(QPushButton("Apply", default=True))
    dock.setWidget(form); window.addDockWidget(Qt.RightDockWidgetArea, dock)
window.tabifyDockWidget(*docks); window.resize(800, 400); window.show(); app.exec()`

func TestQtTableIsWorkedByItsCellsAndItsContextMenu(t *testing.T) {
	r := namedRig(t)
	r.Application("Members", "/usr/bin/python3", "-c", qtMembers)
	window := r.read(`cell "Bo"`)
	says(t, window, `tab "Data" [`+r.refIn(window, `tab "Data"`)+"] selected")
	found := r.do("find", `{"query": "Bo paid"}`).Text
	says(t, found, `column="Paid" row="Bo | no"`)
	r.do("left_click", byRef(r.refIn(found, `cell "no"`)))
	typing := r.inspect("type", text("yes\n"))
	equal(t, "the card", typing.Action, "Type 'yes¶' into cell 'no'")
	typed := typing.act().Text
	says(t, typed, `row="yes"`)
	equal(t, "that the headers count as new", strings.Contains(typed, "columnheader"), false)

	ann := r.inspect("left_click", byRef(r.refIn(window, `cell "Ann"`))).Box
	header := fmt.Sprintf(`{"x": %d, "y": %d}`, ann.Min.X-6, ann.Min.Y+8)
	r.do("left_click", header)
	opening := r.inspect("right_click", header)
	equal(t, "the card", opening.Action+" in "+strings.Join(opening.Context.Words, " "), "Right-click rowheader '1' in Ann no")
	deleting := r.inspect("left_click", byRef(r.refIn(opening.act().Text, `menuitem "Delete record"`)))
	equal(t, "the card", deleting.Action+" for "+strings.Join(deleting.Context.Selected, ""), "Click menu item 'Delete record' for Ann · no")
	deleting.act()
	equal(t, "that Ann is left", strings.Contains(r.read(`cell "Bo"`), "Ann"), false)

	apply := r.inspect("left_click", byRef(r.refIn(window, `button "Apply"`)))
	equal(t, "the fields in view", len(apply.Context.Fields), 1)
}

const qtInbox = `from PyQt5.QtCore import Qt
from PyQt5.QtWidgets import *
app, window, holder = QApplication([]), QWidget(windowTitle="Mail"), QWidget(accessibleName="Inbox")
layout, inner, plain = QVBoxLayout(window), QVBoxLayout(holder), dict(focusPolicy=Qt.NoFocus)
inner.setContentsMargins(0, 0, 0, 0); inner.addWidget(QPushButton(**plain))
for widget in (holder, QPushButton(toolTip="<b>Remove</b> it &amp; go", **plain), QLineEdit(accessibleName="Note", **plain)): layout.addWidget(widget)
window.show(); app.exec()`

func TestButtonBorrowsNoNameAndAFieldThatTakesNoFocusGetsNoKeys(t *testing.T) {
	r := namedRig(t)
	r.Application("Mail", "/usr/bin/python3", "-c", qtInbox)
	window := r.read(`button "Remove it & go"`)
	equal(t, "that a button has its container's name", strings.Contains(window, `button "Inbox"`), false)
	_, err := r.inspect("type", fmt.Sprintf(`{"ref": %q, "text": "odd"}`, r.refIn(window, `textbox "Note"`))).try(t.Context())
	errorSays(t, err, "did not take the focus")
}
