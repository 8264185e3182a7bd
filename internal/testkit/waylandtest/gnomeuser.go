package waylandtest

import (
	"fmt"
	"image"
	"slices"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/computer/screen/xconn"
	"chaperone/internal/testkit/xtest"
)

// Click clicks as the user.
func (d *GNOME) Click(p image.Point) {
	d.t.Helper()
	d.Move(p)
	d.eval("global.mouse.notify_button(0, 1, 1); global.mouse.notify_button(0, 1, 0)")
}

// Move moves the pointer as the user.
func (d *GNOME) Move(p image.Point) {
	d.t.Helper()
	p = times(p, 1/d.zoom)
	for _, x := range []int{p.X - 1, p.X} { // Some toolkits learn the pointer's place only from a move within their window.
		d.eval(fmt.Sprintf("global.mouse.notify_absolute_motion(0, %d, %d)", x, p.Y))
		d.await("the pointer", fmt.Sprintf("global.get_pointer()[0] == %d && global.get_pointer()[1] == %d", x, p.Y))
	}
}

// Hold implements [Desktop].
func (d *GNOME) Hold(text string) (release func()) {
	d.t.Helper()
	chord, err := tool.ParseChord(text)
	xtest.Must(d.t, err)
	syms := xconn.ChordKeysyms(chord)
	send := func(state int) {
		for _, sym := range syms {
			d.eval(fmt.Sprintf("global.keyboard.notify_keyval(imports.gi.GLib.get_monotonic_time(), %d, %d)", sym, state))
		}
	}
	send(1)
	if tool.IsModifier(chord[0]) {
		xtest.Eventually(d.t, "the modifier", func() bool { return d.Modifiers() != "0" })
	}
	slices.Reverse(syms)
	return func() { send(0) }
}

// Dialog is the title of the desktop's own question.
const Dialog = "Remote desktop"

// blueAt reports whether the user sees the desktop's accent colour at a point.
func (d *GNOME) blueAt(p image.Point) bool {
	r, _, b, _ := d.Screenshot().At(p.X, p.Y).RGBA()
	return r>>8 < 0x50 && b>>8 > 0xd0
}

// dialog waits until it is drawn, and returns its place and its blue button.
func (d *GNOME) dialog(title string) (area image.Rectangle, share image.Point) {
	d.t.Helper()
	xtest.Eventually(d.t, "the dialog", func() bool {
		area = d.Await(title)
		share = image.Pt(area.Max.X, area.Min.Y).Add(times(image.Pt(-48, 10), d.scale))
		return d.blueAt(share)
	})
	return area, share
}

// Share answers it with Share, having allowed remote interaction or not.
func (d *GNOME) Share(input bool) {
	d.t.Helper()
	area, share := d.dialog(Dialog)
	toggle := area.Max.Sub(times(image.Pt(84, 78), d.scale))
	if d.Version >= 45 {
		toggle.Y = area.Min.Y + int(157*d.scale)
	}
	if input {
		xtest.Eventually(d.t, "the switch", func() bool {
			d.Click(toggle) // Chaperone's window may have come and gone just then.
			return screen.Poll(d.t.Context(), 5*time.Second, func() bool { return d.blueAt(toggle) })
		})
	}
	d.Click(share)
	d.await("the dialog to close", "!"+titled(Dialog))
}

// Refuse answers it with Cancel.
func (d *GNOME) Refuse() {
	d.t.Helper()
	area, _ := d.dialog(Dialog)
	d.Click(area.Min.Add(times(image.Pt(50, 23), d.scale)))
}

// AddShortcuts agrees to the desktop's question about global keys.
func (d *GNOME) AddShortcuts() {
	d.t.Helper()
	_, add := d.dialog("Keyboard Shortcuts")
	d.Click(add)
}

// StopSharing clicks the indicator in the top bar.
func (d *GNOME) StopSharing() {
	d.t.Helper()
	var p image.Point
	_, err := fmt.Sscanf(d.eval(`const box = Main.panel.statusArea.screenSharing.get_transformed_extents().get_center();
		[Math.round(box.x), Math.round(box.y)]`), "[%d,%d]", &p.X, &p.Y)
	xtest.Must(d.t, err)
	d.Click(times(p, d.zoom))
}

// Modifiers returns the mask of the modifiers and buttons that are down.
func (d *GNOME) Modifiers() string { return d.eval("global.get_pointer()[2]") }

// SetLayout switches the keyboard's. As GNOME does, it keeps an American one behind that, for applications' shortcuts.
func (d *GNOME) SetLayout(name string) {
	d.t.Helper()
	d.eval(fmt.Sprintf(`global.backend.set_keymap("%s,us", ",", "", "pc105"); true`, name))
}
