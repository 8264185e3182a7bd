package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Check returns a box to tick, with a label that is shown as plain text.
func Check(label *Text, changed func(on bool)) *Button {
	on, box := false, widget.NewIcon(theme.CheckButtonIcon())
	var text fyne.CanvasObject = label
	if label.wraps {
		text = Grow(1, label)
	}
	return Tappable(label.text, Pad(2, 2, Row(6, box, text)), func() {
		if on = !on; on {
			box.SetResource(theme.CheckButtonCheckedIcon())
		} else {
			box.SetResource(theme.CheckButtonIcon())
		}
		changed(on)
	})
}
