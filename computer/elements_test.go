package computer_test

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"chaperone/agent/tool"
	"chaperone/computer"
	"chaperone/internal/testkit/xtest"
)

func namedRig(t *testing.T) *rig {
	t.Parallel()
	d := xtest.Start(t, 1000, 700)
	d.Accessibility()
	return openHost(t, d, computer.Options{})
}

// refIn returns the ref of the first line that begins so.
func (r *rig) refIn(text, line string) string {
	r.t.Helper()
	found := regexp.MustCompile(regexp.QuoteMeta(line) + ` \[(ref_\d+)\]`).FindStringSubmatch(text)
	if found == nil {
		r.t.Fatalf("%s is not in %s", line, text)
	}
	return found[1]
}

func (r *rig) read(want string) (text string) {
	r.t.Helper()
	xtest.Eventually(r.t, want, func() bool {
		result, _ := r.inspect("read_window", `{}`).try(r.t.Context())
		text = result.Text
		return strings.Contains(text, want)
	})
	return text
}

func says(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %s", part, text)
		}
	}
}

func byRef(ref string) string { return `{"ref": "` + ref + `"}` }

func TestEditorIsWorkedByRefsAndResultsSayWhatChanged(t *testing.T) {
	r := namedRig(t)
	file := filepath.Join(t.TempDir(), "letter.txt")
	r.Mousepad(file)
	window := r.read(`menu "File"`)
	says(t, r.do("type", text("Dear Ada")).Text, `value="Dear Ada"`)
	menu := r.do("left_click", byRef(r.refIn(window, `menu "File"`)))
	says(t, menu.Text, "Clicked menu 'File' [ref_", "A menu has opened:", "<window-content ")
	equal(t, "Untrusted", menu.Untrusted, true)
	saveAs := r.refIn(menu.Text, `menuitem "Save As..."`)
	dialog := r.do("left_click", byRef(saveAs)).Text
	says(t, dialog, "A window has opened:", `Mousepad "Save As" dialog focused`)
	_, err := r.tryInspect("left_click", byRef(saveAs))
	errorSays(t, err, "no longer in view")

	says(t, r.do("left_click", byRef(r.refIn(r.do("find", `{"query": "the cancel button"}`).Text, `button "Cancel"`))).Text, "Window 2 has closed")
	r.do("key", text("KP_1 KP_Add KP_Enter ctrl+s"))
	xtest.Eventually(t, "the saved letter", func() bool {
		saved, _ := os.ReadFile(file)
		return string(saved) == "Dear Ada1+\n"
	})
}

func TestTypingByRefClicksFirstAndACoveredWindowIsRaised(t *testing.T) {
	r := namedRig(t)
	form := r.Form("Order", "Name", "Password", "Street")
	form.Set("Street", "Elm")
	street := r.refIn(r.read(`value="Elm"`), `textbox "Street"`)
	r.Probe(xtest.ProbeOptions{Title: "Cover", Area: image.Rect(0, 30, 1000, 700)})
	typing := fmt.Sprintf(`{"ref": %q, "text": " Row"}`, street)
	_, err := r.tryInspect("type", typing)
	errorSays(t, err, "covered by another window")
	says(t, r.do("list_windows", `{}`).Text, "Listed 2 windows.", `"Cover" focused`)
	r.do("focus_window", `{"window": "Order"}`)
	says(t, r.do("type", typing).Text, "Typed ' Row' into textbox 'Street' ["+street+"]", `value="Elm Row"`)
	equal(t, "the field", form.Value("Street"), "Elm Row")
	_, err = r.tryInspect("type", fmt.Sprintf(`{"ref": %q, "text": "x"}`, r.refIn(r.read("Pay"), `button "Pay"`)))
	errorSays(t, err, "takes no text")
}

func TestLongListGivesWhatIsInViewAndARefNeverMeansAnotherRow(t *testing.T) {
	r, folder := namedRig(t), t.TempDir()
	for i := range 600 {
		must(t, os.WriteFile(filepath.Join(folder, fmt.Sprintf("file-%03d", i)), nil, 0o600))
	}
	r.Application("Thunar", "thunar", folder)
	r.read("does not name its files")
	r.do("key", text("ctrl+2"))
	list := r.read("of its 600 are in view")
	second, sixth := r.refIn(list, `cell "file-001"`), r.refIn(list, `cell "file-005"`)
	must(t, os.Remove(filepath.Join(folder, "file-001")))
	r.read("of its 599")
	_, err := r.tryInspect("left_click", byRef(second))
	errorSays(t, err, "no longer in view")
	click := r.inspect("left_click", byRef(sixth))
	equal(t, "the card", click.Action+" "+click.App, "Click cell 'file-005' Thunar File Manager")
	says(t, click.act().Text, `cell "file-005" [`+sixth+`] row=`, "selected")
}

func TestCanariesInPrivatePlacesAreNeitherReadListedNorFound(t *testing.T) {
	r := namedRig(t)
	r.Probe(xtest.ProbeOptions{Title: "canary-terminal", Class: "Chaperone", Area: panelArea, PID: os.Getppid()})
	r.Mousepad(filepath.Join(t.TempDir(), "canary-title.txt"))
	r.do("type", text("canary-text"))
	editor := r.refIn(r.read("canary-text"), "textbox")
	form := r.Form("Order", "Name", "Password", "Street")
	form.Set("Name", "canary-area")
	form.Set("Password", "canary-password")
	form.Set("Street", "canary-secret, Elm")
	name := r.refIn(r.read("canary-area"), `textbox "Name"`)
	r.set.Protect(computer.Private{Apps: []string{"Mousepad"}, Areas: []image.Rectangle{form.Box("Name").Inset(4)}})
	r.set.HideSecrets(func(text string) string { return strings.ReplaceAll(text, "canary-secret", "{{secret:s}}") })

	var told strings.Builder
	for _, call := range [][2]string{
		{"list_windows", `{}`},
		{"read_window", `{}`},
		{"read_window", `{"filter": "all"}`},
		{"read_window", `{"window": "Mousepad"}`},
		{"read_window", `{"window": "1"}`},
		{"read_window", byRef(editor)},
		{"read_window", byRef(name)},
		{"find", `{"query": "area password text textbox"}`},
		{"focus_window", `{"window": "title"}`},
		{"left_click", byRef(name)},
		{"launch", `{"app": "Mousepad"}`},
		{"left_click", at(form.At("Street"))},
	} {
		s, err := r.tryInspect(call[0], call[1])
		var result tool.Result
		if err == nil {
			result, err = s.try(t.Context())
		}
		fmt.Fprintln(&told, s.Action, s.Window, s.Context, result.Text, err)
	}
	if says(t, told.String(), "Listed 1 window.", "password filled", "{{secret:s}}, Elm", `no application "Mousepad"`); strings.Contains(told.String(), "canary") {
		t.Errorf("a canary is in %s", told.String())
	}
}

func TestMarksAreOnTheScreenAndInNoFrameAndCloseNoMenu(t *testing.T) {
	for _, compositor := range []bool{false, true} {
		t.Run(fmt.Sprint("compositor ", compositor), func(t *testing.T) {
			r := namedRig(t)
			if compositor {
				r.Launch("xcompmgr", "-c", "-f")
			}
			r.Mousepad(filepath.Join(t.TempDir(), "letter.txt"))
			menu := r.do("left_click", byRef(r.refIn(r.read("File"), `menu "File"`))).Text
			click := r.inspect("left_click", byRef(r.refIn(menu, `menuitem "New Window"`)))
			ring, border := image.Pt(click.Path[0].X, click.Box.Min.Y-5), image.Pt(1, 350)
			isAmber := func(picture image.Image, p image.Point) bool {
				return alike(picture.At(p.X, p.Y), color.RGBA{R: 0xff, G: 0x9f, B: 0x0a})
			}
			r.set.Mark(click.Target)
			xtest.Eventually(t, "the marks", func() bool { return isAmber(r.Screenshot(), ring) && isAmber(r.Screenshot(), border) })
			if frame := decode(t, r.do("screenshot", `{}`).Frame); isAmber(frame, ring) || isAmber(frame, border) || !r.MenuOpen() {
				t.Error("a mark is in the frame, or has closed the menu")
			}
			r.set.Mark()
			xtest.Eventually(t, "only the border", func() bool { return !isAmber(r.Screenshot(), ring) && isAmber(r.Screenshot(), border) })
			says(t, click.act().Text, "Clicked menu item 'New Window'")
		})
	}
}

const gtkOrders = `import gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
window, grid, names = Gtk.Window(title="Orders"), Gtk.Grid(), ["Ada", "Bo", "Cy", "Di"]
labels = [Gtk.Label(label=name) for name in names[:2]]
def remove(_, row):
    del names[row]
    for label, name in zip(labels, names): label.set_text(name)
for row, label in enumerate(labels):
    button = Gtk.Button(label="Remove"); button.connect("clicked", remove, row)
    grid.attach(label, 0, row, 1, 1); grid.attach(button, 1, row, 1, 1)
entry, show, size = Gtk.Entry(text="canary-word", visibility=False), Gtk.Button(label="Show"), Gtk.ComboBoxText()
show.connect("clicked", lambda _: entry.set_visibility(True))
for option in ("Small", "Large"): size.append_text(option)
size.set_active(0)
for column, widget in enumerate((entry, show, size)): grid.attach(widget, column, 2, 1, 1)
window.add(grid); window.show_all(); Gtk.main()`

func TestRefOfAReusedRowIsStaleAndAShownPasswordStaysUnread(t *testing.T) {
	r := namedRig(t)
	r.Application("Orders", "/usr/bin/python3", "-c", gtkOrders)
	window := r.read(`row="Bo"`)
	removes := regexp.MustCompile(`"Remove" \[(ref_\d+)`).FindAllStringSubmatch(window, -1)
	says(t, r.do("left_click", byRef(removes[0][1])).Text, `row="Cy"`)
	_, err := r.tryInspect("left_click", byRef(removes[1][1]))
	errorSays(t, err, "no longer what it was")

	shown := r.do("left_click", byRef(r.refIn(window, `button "Show"`))).Text + r.read("password filled")
	equal(t, "that the password is read", strings.Contains(shown, "canary"), false)
	list := r.do("left_click", byRef(r.refIn(window, `combobox "Small"`))).Text
	says(t, r.do("left_click", byRef(r.refIn(list, `menuitem "Large"`))).Text, `combobox "Large"`)
}

const gtkPayment = `import gi; gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
window, box, bar = Gtk.Window(title="Payment", default_width=900, default_height=500), Gtk.VBox(), Gtk.Toolbar()
amount, add = Gtk.ToolItem(), Gtk.ToolButton(label="Add")
amount.add(Gtk.Entry(tooltip_text="Amount", text="12"))
def ask(_): Gtk.Dialog(title="Details", transient_for=window, modal=True).show()
add.connect("clicked", ask)
for item in (amount, add): bar.add(item)
for widget in (bar, Gtk.RadioButton(tooltip_text="Cleared"), Gtk.Button(label="Send")): box.pack_start(widget, False, False, 40)
window.add(box); window.show_all(); Gtk.main()`

func TestTooltipNamesAControlAndAModalDialogKeepsClicksFromItsWindow(t *testing.T) {
	r := namedRig(t)
	r.Application("Payment", "/usr/bin/python3", "-c", gtkPayment)
	window := r.read(`radio "Cleared"`)
	r.do("left_click", byRef(r.refIn(window, `textbox "Amount"`)))
	enter := r.inspect("key", text("Return"))
	equal(t, "the near and the far buttons", fmt.Sprint(enter.Labels, enter.Distant), "[Add] [Send]")
	says(t, fmt.Sprint(r.inspect("key", text("Tab Tab Return")).MayPress), "Send")

	adding := r.inspect("left_click", byRef(r.refIn(window, `button "Add"`)))
	r.do("type", text("34567890123456")) // Its neighbour in the tool bar may change.
	says(t, adding.act().Text, `"Details" dialog`)
	_, err := r.tryInspect("left_click", byRef(r.refIn(window, `button "Add"`)))
	errorSays(t, err, "has a dialog open")
}

const qtOptions = `from PyQt5.QtWidgets import *
app, window, group = QApplication([]), QWidget(windowTitle="Options"), QGroupBox("Paper")
size, layout = QComboBox(), QVBoxLayout(group)
QVBoxLayout(window).addWidget(group)
size.addItems(["Letter", "Legal"])
layout.addWidget(size); layout.addWidget(QLineEdit("12")); window.show(); app.exec()`

func TestQtsListIsChosenFromAndItsGroupBoxNamesNoField(t *testing.T) {
	r := namedRig(t)
	r.Application("Options", "/usr/bin/python3", "-c", qtOptions)
	window := r.read(`value="12"`)
	equal(t, "that the field has the group's name", strings.Contains(window, `textbox "Paper"`), false)
	list := r.do("left_click", byRef(r.refIn(window, `combobox "Letter"`))).Text
	says(t, r.do("left_click", byRef(r.refIn(list, `option "Legal"`))).Text, `combobox "Legal"`)
}

func TestLongTextGivesWhatIsInView(t *testing.T) {
	r, file := namedRig(t), filepath.Join(t.TempDir(), "long.txt")
	var lines strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&lines, "This is line %d.\n", i)
	}
	must(t, os.WriteFile(file, []byte(lines.String()), 0o600))
	r.Mousepad(file)
	editor := r.refIn(r.read("line 3."), "textbox")
	r.do("key", text("ctrl+End"))
	says(t, r.read("line 1995."), "are in view")
	says(t, r.do("read_window", byRef(editor)).Text, "line 1995.")
	equal(t, "that a line in view is missed", strings.Contains(r.do("find", `{"query": "line 1995"}`).Text, "Nothing has"), false)
	says(t, r.do("find", `{"query": "line 700"}`).Text, "Nothing has all of those words")
}
