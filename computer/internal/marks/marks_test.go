package marks

import (
	"image"
	"testing"
)

func TestLabelAndContextStayOffThePanel(t *testing.T) {
	panel := image.Rect(500, 0, 800, 600)
	row := Mark{Box: image.Rect(200, 100, 300, 120), Around: []image.Rectangle{image.Rect(200, 100, 600, 120)}, Label: "Click"}
	picture := Draw([]Mark{row}, image.Rect(0, 0, 800, 600), []image.Rectangle{panel}, 1)
	inked := func(area image.Rectangle) bool {
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				if picture.RGBAAt(x, y).A > 0 {
					return true
				}
			}
		}
		return false
	}
	if onPanel, dashes, label := inked(panel), inked(image.Rect(350, 90, 500, 130)), inked(image.Rect(100, 100, 185, 120)); onPanel || !dashes || !label {
		t.Errorf("ink on the panel: %t, around the row: %t, for the label: %t", onPanel, dashes, label)
	}
}
