package xtest

import (
	_ "embed"
	"encoding/json"
	"image"
	"os"
	"os/exec"
	"time"
)

// FormSource is the program of a Form.
//
//go:embed form.py
var FormSource string

// A Form is a real GTK window of the application "Order Form". It has text
// fields, a drop-down "Size" (Small, Medium, Large), the buttons "Back" and
// "Pay", of which Enter presses Pay, and well below them a label "Status".
// Its methods know a control by these names, whatever it shows.
type Form struct {
	Window
	// Process is the application's.
	Process *os.Process

	desktop  *Desktop
	commands *json.Encoder
	pipe     *os.File
	answers  *json.Decoder
}

type formState struct {
	Presses int
	Clicked []string
	Box     image.Rectangle
	Value   string
}

// Form opens a Form with these fields, and waits until it has the focus. A
// field named Password is one. The controls have names only after Accessibility.
func (d *Desktop) Form(title string, fields ...string) *Form {
	d.t.Helper()
	env := append(d.Env(), "LC_ALL=C.UTF-8", "GSETTINGS_BACKEND=memory", "GIO_USE_VFS=local")
	return d.openForm(title, env, append([]string{"-c", FormSource, title}, fields...))
}

func (d *Desktop) openForm(title string, env, args []string) *Form {
	d.t.Helper()
	cmd := exec.Command("/usr/bin/python3", args...) // Only the system's own Python has the bindings to the toolkits.
	cmd.Env, cmd.Stderr = env, os.Stderr
	commands, err := cmd.StdinPipe()
	Must(d.t, err)
	answers, out, err := os.Pipe()
	Must(d.t, err)
	d.t.Cleanup(func() { answers.Close() })
	cmd.Stdout = out
	Spawn(d.t, cmd)
	out.Close()

	f := &Form{Process: cmd.Process, desktop: d, commands: json.NewEncoder(commands), pipe: answers, answers: json.NewDecoder(answers)}
	f.send("", "", "")
	f.Window = d.Await(title)
	d.Activate(f.Window)
	return f
}

// send returns once the form has read all earlier input, obeyed and drawn itself.
func (f *Form) send(command, control, text string) (state formState) {
	t := f.desktop.t
	t.Helper()
	f.desktop.Sync()
	_ = f.pipe.SetReadDeadline(time.Now().Add(Timeout))
	err := f.commands.Encode([]string{command, control, text})
	if err == nil {
		err = f.answers.Decode(&state)
	}
	if err != nil {
		t.Fatalf("the form does not answer: %v; `make test` installs the programs that it needs", err)
	}
	return state
}

// Box returns where a control is on the desktop.
func (f *Form) Box(control string) image.Rectangle { return f.send("", control, "").Box }

// At returns the middle of a control.
func (f *Form) At(control string) image.Point { return Window{Area: f.Box(control)}.Centre() }

// Value returns what a field or the drop-down holds.
func (f *Form) Value(control string) string { return f.send("", control, "").Value }

// Clicked lists the buttons that have been worked, by what they showed.
func (f *Form) Clicked() []string { return f.send("", "", "").Clicked }

// Presses counts the presses of keys and buttons that the application has received.
func (f *Form) Presses() int { return f.send("", "", "").Presses }

// Set changes the text of a field, a button or the label.
func (f *Form) Set(control, text string) { f.send("set", control, text) }

// Focus moves the focus within the form, without any input.
func (f *Form) Focus(control string) { f.send("focus", control, "") }

// Unmask has the password field show its text.
func (f *Form) Unmask() { f.send("unmask", "Password", "") }

// Copy puts text in a selection, CLIPBOARD or PRIMARY.
func (f *Form) Copy(selection, text string) { f.send("copy", selection, text) }
