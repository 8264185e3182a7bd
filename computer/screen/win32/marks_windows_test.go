package win32

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"github.com/lxn/win"

	"chaperone/computer/screen"
)

var (
	markArea = image.Rect(100, 100, 300, 200)
	leftHalf = image.Rect(100, 100, 200, 200)
	amber    = color.RGBA{250, 170, 10, 255}
)

// markedDriver draws a mark whose left half is amber. With true for excluded, that stays in captures.
func markedDriver(t *testing.T, excluded bool) (d *Driver, asked <-chan win.HWND) {
	needDesktop(t)
	d, err := Open(screen.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.Close() })
	opened := make(chan win.HWND, 1)
	d.marks.exclude = func(window win.HWND) bool { opened <- window; return excluded }
	picture := image.NewRGBA(markArea)
	draw.Draw(picture, leftHalf, image.NewUniform(amber), image.Point{}, draw.Src)
	d.SetMarks([]*image.RGBA{picture, nil})
	return d, opened
}

func colourAt(t *testing.T, d *Driver, p image.Point) color.RGBA {
	picture, err := d.Capture(t.Context(), markArea)
	if err != nil {
		t.Fatal(err)
	}
	return picture.RGBAAt(p.X, p.Y)
}

func TestMarkShowsItsShapeAndTakesNoClickAndNoFocus(t *testing.T) {
	front := win.GetForegroundWindow()
	d, asked := markedDriver(t, true)
	mark, drawn, bare := <-asked, image.Pt(150, 150), image.Pt(250, 150)
	if !screen.Poll(t.Context(), stallTimeout, func() bool { return colourAt(t, d, drawn) == amber }) {
		t.Fatalf("the mark is %v", colourAt(t, d, drawn))
	}
	if got := colourAt(t, d, bare); got == amber || got == (color.RGBA{0xfe, 0x01, 0xfe, 0xff}) {
		t.Errorf("its clear half is %v", got)
	}
	stack, err := d.Windows()
	for _, w := range stack {
		if w.ID == uint64(mark) {
			t.Errorf("it is in the stack, as %+v", w)
		}
	}
	if err != nil || hitAt(drawn) == uint64(mark) || win.GetForegroundWindow() != front {
		t.Errorf("the mark is %x; a click would reach %x, and keys %x (%v)", mark, hitAt(drawn), win.GetForegroundWindow(), err)
	}
	d.SetMarks(nil)
	if !screen.Poll(t.Context(), stallTimeout, func() bool { return classOf(mark) == "" }) {
		t.Error("it stays")
	}
}

func TestMarkThatWouldBeInCapturesIsNotShown(t *testing.T) {
	_, asked := markedDriver(t, false)
	mark, shown := <-asked, false
	if !screen.Poll(t.Context(), stallTimeout, func() bool { shown = shown || win.IsWindowVisible(mark); return classOf(mark) == "" }) || shown {
		t.Errorf("it stays, or was shown (%v)", shown)
	}
}
