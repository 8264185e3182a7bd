package computer_test

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"chaperone/computer"
	"chaperone/internal/testkit/xtest"
)

// formRig opens a form on a desktop with an accessibility bus.
func formRig(t *testing.T) (*rig, *xtest.Form) {
	t.Helper()
	d := xtest.Start(t, 640, 480)
	d.Accessibility()
	return openForm(t, d, "Pay")
}

// plainFormRig opens the same form where nothing has a name.
func plainFormRig(t *testing.T) (*rig, *xtest.Form) {
	t.Helper()
	return openForm(t, xtest.Start(t, 640, 480), "")
}

func openForm(t *testing.T, d *xtest.Desktop, buttonName string) (*rig, *xtest.Form) {
	t.Helper()
	form := d.Form("Order", "Name", "Street", "City", "Password")
	r := openHost(t, d, computer.Options{})
	r.named("left_click", at(form.At("Pay")), buttonName)
	return r, form
}

// named inspects a call until its target has the name. On a busy machine an
// application can miss the time limit.
func (r *rig) named(tool, args, name string) (s step) {
	r.t.Helper()
	defer func() {
		if s.Name != name {
			r.t.Logf("the last target: %s %s", s.Action, s.Place())
		}
	}()
	xtest.Eventually(r.t, "a target named "+name, func() bool {
		s = r.inspect(tool, args)
		return s.Name == name
	})
	return s
}

func TestTargetIsNamedByTheApplication(t *testing.T) {
	t.Parallel()
	r, form := formRig(t)
	for control, want := range map[string]string{
		"Pay": "Click button 'Pay'", "City": "Click textbox 'City'", "Password": "Click textbox 'Password'", "Size": "Click combobox 'Size'",
	} {
		s := r.named("left_click", at(form.At(control)), control)
		equal(t, "sentence", s.Action+" "+s.Place(), want+" in Order Form · Order")
		equal(t, "box of "+control, s.Box, form.Box(control))
		equal(t, "password", s.Password, control == "Password")
	}
	pay := form.At("Pay")
	equal(t, "result", r.named("left_click", at(pay), "Pay").act().AuditLine(),
		fmt.Sprintf("Clicked button 'Pay' at %d, %d in Order Form.", pay.X, pay.Y))

	gap := r.inspect("left_click", at(form.Area.Min.Add(image.Pt(4, 4))))
	equal(t, "a container", gap.Action+"|"+gap.Role+gap.Name, "Click|")
	equal(t, "its place has coordinates", strings.Contains(gap.Place(), " · at "), true)

	from := form.At("City")
	drag := r.named("left_click_drag", fmt.Sprintf(`{"start_x":%d,"start_y":%d,"x":%d,"y":%d}`, from.X, from.Y, pay.X, pay.Y), "City")
	equal(t, "a drag", fmt.Sprint(drag.Action, drag.Labels), "Drag textbox 'City' to button 'Pay'[Pay]")
}

func TestKeysAreNamedByWhatTheyWouldWork(t *testing.T) {
	t.Parallel()
	r, form := formRig(t)
	form.Focus("City")
	for _, c := range []struct {
		tool, text, name, action, submit string
		mayPay, password                 bool
	}{
		{tool: "type", text: "New York", name: "City", action: "Type 'New York' into textbox 'City'"},
		{tool: "key", text: "ctrl+a Tab", name: "City", action: "Press Ctrl+A, then Tab on textbox 'City'"},
		{tool: "key", text: "Return", name: "City", action: "Press Enter on textbox 'City', which works button 'Pay'", submit: "Pay"},
		{tool: "type", text: "x\n", name: "City", action: "Type 'x¶' into textbox 'City', which works button 'Pay'", submit: "Pay"},
		{tool: "key", text: "alt+b", action: "Press Alt+B, which works button 'Back'", submit: "Back"},
		{tool: "key", text: "ctrl+s", action: "Press Ctrl+S"},
		{tool: "key", text: "Tab Tab space", action: "Press Tab, then Tab, then Space", mayPay: true},
		{tool: "type", text: "a\tb", action: "Type a password", password: true},
	} {
		s := r.named(c.tool, text(c.text), c.name)
		equal(t, "action", s.Action, c.action)
		equal(t, "the button of "+c.text, s.Submit, c.submit)
		equal(t, "a field vouches for "+c.text, s.Role == "textbox", c.name != "")
		equal(t, c.text+" may pay", slices.Contains(s.Labels, "Pay"), c.mayPay)
		equal(t, c.text+" may enter a password", s.Password, c.password)
	}
	form.Focus("Password")
	equal(t, "password", r.named("type", text("x"), "Password").Password, true)
}

func TestPasteShowsTheClipboardAndIsBoundToIt(t *testing.T) {
	t.Parallel()
	r, form := formRig(t)
	form.Copy("CLIPBOARD", "1,250.00")
	form.Copy("PRIMARY", "selected")
	pasted := func(s step) string { return fmt.Sprint(s.Pastes, " ", s.Clipboard) }
	equal(t, "copying", pasted(r.inspect("key", text("ctrl+c"))), "false ")
	equal(t, "a middle click on a field", pasted(r.named("middle_click", at(form.At("Name")), "Name")), "true selected")
	equal(t, "a middle click on a button", pasted(r.named("middle_click", at(form.At("Pay")), "Pay")), "false ")
	chord := r.inspect("key", text("ctrl+v"))
	equal(t, "the chord", pasted(chord), "true 1,250.00")
	form.Copy("CLIPBOARD", "9,999.00")
	chord.refused("what would be pasted is different")
	equal(t, "presses", form.Presses(), 0)

	r.do("right_click", at(form.At("Street")))
	item := r.menuItem("Paste")
	equal(t, "the menu item", pasted(item), "true 9,999.00")
	r.closeMenus()
	equal(t, "restored", item.approve(), 1)
	xtest.Eventually(t, "the paste", func() bool { return form.Value("Street") == "9,999.00" })
}

func TestTerminalAndRunBoxAreShells(t *testing.T) {
	t.Parallel()
	r, _ := newRig(t)
	equal(t, "an editor", r.inspect("type", text("ls")).Shell, false)
	r.Probe(xtest.ProbeOptions{Class: "Gmrun", Area: panelArea})
	equal(t, "a run box", r.inspect("type", text("ls")).Shell, true)
	r.Launch("xterm", "-T", "Console", "-e", "cat")
	r.Activate(r.Await("Console"))
	equal(t, "a terminal", r.inspect("type", text("ls")).Shell, true)
}

func TestNamelessMenuItemIsRefusedWhileAPrivateApplicationsCopyCouldBePasted(t *testing.T) {
	t.Parallel()
	r, form := plainFormRig(t)
	form.Copy("CLIPBOARD", "hunter2")
	editor := r.Mousepad(filepath.Join(t.TempDir(), "note"))
	r.do("right_click", at(editor.Centre()))
	xtest.Eventually(t, "the menu", func() bool { return len(r.stack().Menus()) > 0 })
	menu := r.stack().Menus()[0].Area
	item := at(menu.Min.Add(menu.Size().Div(2)))
	r.inspect("left_click", item)
	r.set.Protect(computer.Private{Apps: []string{"Order Form"}})
	for tool, args := range map[string]string{"left_click": item, "key": text("Return"), "type": text("p")} {
		_, err := r.tryInspect(tool, args)
		errorSays(t, err, "could paste")
	}
	r.do("key", text("Escape"))
}
