package xtest

import (
	_ "embed"
	"fmt"
	"strconv"
)

//go:embed ledger.py
var ledgerSource string

// Toolkits are those in which a [Ledger] can be drawn. Tk describes nothing of its windows.
var Toolkits = []string{"GTK", "Qt", "Tk"}

// A Ledger is a window of the application "Ledger". From the top it has four rows
// of "File 0", "Age 0" and "Delete 0"; a table "Guests" with the button "Remove";
// the fields "To" and "Note"; "Total" with "Pay"; and a "Clock". Clicked says what
// each button acted on, as in "Delete notes.txt".
type Ledger struct{ *Form }

// Ledger opens one, and waits until it has the focus.
func (d *Desktop) Ledger(toolkit string) Ledger {
	d.t.Helper()
	title := "Ledger in " + toolkit
	env, _ := d.session()
	return Ledger{d.openForm(title, append(env, "QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1"), []string{"-c", ledgerSource, toolkit, title})}
}

// Select selects a guest, counted from 0, without any input.
func (l Ledger) Select(row int) { l.send("select", "Guests", strconv.Itoa(row)) }

// SelectText gives a field the focus and a selection, without any input.
func (l Ledger) SelectText(field string, start, end int) {
	l.send("focus", field, fmt.Sprint(start, end))
}

// Tick makes a label a timer, which counts seconds until stop is called.
func (l Ledger) Tick(label string) (stop func()) {
	l.send("tick", label, "on")
	return func() { l.send("tick", label, "") }
}

// Ask opens a dialog with the label "Question" and the buttons "Yes" and "No".
func (l Ledger) Ask(question string) (closeIt func()) {
	l.send("ask", "", question)
	l.desktop.Activate(l.desktop.Await("Question"))
	return func() { l.send("close", "", "") }
}
