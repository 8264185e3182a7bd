package computer

import (
	"image"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

// cornerSize covers the close button of a window that draws its own title bar, with its shadow, in logical pixels.
const cornerSize = 48

// closesWindow reports whether a click is where a window's close button usually is.
// No window manager says where it has drawn one. Closing a dialog only backs out.
func (e *evidence) closesWindow() bool {
	at, w := e.spots[0], e.spots[0].window
	if e.plan.target.Gesture != tool.Click || e.plan.heldBack || w.ID == 0 || w.Popup || w.Unplaced || w.Dialog {
		return false
	}
	if bar := titleBar(w); bar.Dy() > 2*e.set.scale() {
		// On macOS it is at the left, where elsewhere a double click on the icon closes too.
		width := bar.Dy() * 3 / 2
		left, right := bar, bar
		left.Max.X, right.Min.X = bar.Min.X+width, bar.Max.X-width
		return e.plan.stroke.Path[0].In(right) || e.plan.stroke.Path[0].In(left) && (thisSystem.closesAtLeft || e.plan.stroke.Clicks > 1)
	}
	// A button with words, as 'Done' in a header bar, is judged by them. A wide one has some.
	size, box := cornerSize*e.set.scale(), at.element.Box
	return at.element.Role == screen.RoleButton && !at.element.Worded && 4*box.Dx() < 7*box.Dy() && box.Overlaps(image.Rect(w.Content.Max.X-size, w.Content.Min.Y, w.Content.Max.X, w.Content.Min.Y+size))
}
