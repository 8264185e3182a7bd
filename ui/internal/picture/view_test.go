package picture

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/software"
	"fyne.io/fyne/v2/test"

	"chaperone/agent/tool"
	"chaperone/ui/internal/kit"
)

func render(o fyne.CanvasObject, size fyne.Size) image.Image {
	c := software.NewCanvas()
	c.SetPadded(false)
	c.SetContent(o)
	c.Resize(size)
	return c.Capture()
}

// spanOf returns the bounds of the pixels that are near a colour.
func spanOf(picture image.Image, want color.NRGBA) (span image.Rectangle) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			c := color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA)
			if math.Abs(float64(c.R)-float64(want.R))+math.Abs(float64(c.G)-float64(want.G))+math.Abs(float64(c.B)-float64(want.B)) < 90 {
				span = span.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return span
}

var blue = color.NRGBA{B: 255, A: 255}

// patched returns a white frame of an area with a blue patch.
func patched(t *testing.T, area, patch image.Rectangle) *tool.Frame {
	t.Helper()
	screen := image.NewRGBA(area)
	draw.Draw(screen, area, image.White, image.Point{}, draw.Src)
	draw.Draw(screen, patch, image.NewUniform(blue), image.Point{}, draw.Src)
	frame, err := tool.NewFrame(screen, area)
	if err != nil {
		t.Fatal(err)
	}
	return frame
}

func wantConcentric(t *testing.T, picture image.Image) {
	t.Helper()
	mark, patch := spanOf(picture, markerColor), spanOf(picture, blue)
	if off := mark.Min.Add(mark.Max).Sub(patch.Min).Sub(patch.Max); mark.Empty() || !off.In(image.Rect(-3, -3, 4, 4)) {
		t.Errorf("in %v the marker spans %v and its target %v", picture.Bounds().Size(), mark, patch)
	}
}

func TestAPictureThatIsTheSameAsTheLastIsNotDecodedAgain(t *testing.T) {
	area, patch := image.Rect(0, 0, 640, 400), image.Rect(16, 16, 48, 48)
	first, frame := New(patched(t, area, patch)), patched(t, area, patch)
	if again := New(frame); again.sizes[0] != first.sizes[0] || again.Frame != frame {
		t.Error("the same picture has pixels of its own, or the frame of the first")
	}
	moved := patch.Add(image.Pt(64, 0))
	if got := spanOf(New(patched(t, area, moved)).sizes[0], blue); got != moved {
		t.Errorf("the next picture has its patch at %v, want %v", got, moved)
	}
}

func TestMarkerLiesOnItsTargetAtAnyWindowSize(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(kit.Theme{Zoom: 1})
	patch := image.Rect(800, 100, 1201, 501)
	p := New(patched(t, image.Rect(0, 0, 1280, 720), patch))
	for _, target := range []tool.Target{
		{Gesture: tool.Click, Path: []image.Point{{1000, 300}}},
		{Gesture: tool.Type, Box: patch.Inset(40)},
	} {
		for _, size := range []fyne.Size{{Width: 352, Height: 198}, {Width: 900, Height: 300}, {Width: 500, Height: 900}, {Width: 1700, Height: 1000}} {
			wantConcentric(t, render(NewView(p, &target), size))
		}
	}
}

func TestFirstDrawingHasThePixelsOfADenseDisplay(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(kit.Theme{Zoom: 1})
	test.NewTempWindow(t, nil).Canvas().(software.WindowlessCanvas).SetScale(2)
	s := NewView(New(patched(t, image.Rect(0, 0, 1280, 720), image.Rectangle{})), nil)
	s.Resize(fyne.NewSize(320, 180))
	if got := test.TempWidgetRenderer(t, s).Objects()[0].(*canvas.Image).Image.Bounds().Dx(); got != 640 {
		t.Errorf("%d pixels are spread over 640", got)
	}
}

func TestDragAndScrollPointWhereTheyGo(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(kit.Theme{Zoom: 1})
	p := New(patched(t, image.Rect(0, 0, 600, 400), image.Rectangle{}))
	at := image.Pt(300, 200)
	for tip, target := range map[image.Point]tool.Target{
		{482, 200}: {Gesture: tool.Drag, Path: []image.Point{at, {500, 200}}},
		{300, 240}: {Gesture: tool.Scroll, Path: []image.Point{at}, Direction: "down"},
		{260, 200}: {Gesture: tool.Scroll, Path: []image.Point{at}, Direction: "left"},
	} {
		span := spanOf(render(NewView(p, &target), fyne.NewSize(600, 400)), markerColor)
		if opposite := at.Mul(2).Sub(tip); !tip.In(span) || opposite.In(span) {
			t.Errorf("%+v is drawn over %v, which should reach %v and not %v", target, span, tip, opposite)
		}
	}
}

func TestCloseUpIsCentredOnThePointOfAScaledScreen(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(kit.Theme{Zoom: 1})
	frame := &tool.Frame{Size: image.Pt(1280, 720), Area: image.Rect(-2560, 0, 0, 1440)}
	aim := image.Pt(100, 100)
	point := frame.ToSurface(aim)
	around := image.Rectangle{Min: point, Max: point.Add(image.Pt(1, 1))}
	detail := patched(t, image.Rect(-200, -110, 400, 110).Add(point), around.Inset(-20))
	wantConcentric(t, render(NewView(CloseUp(tool.Target{Frame: frame, Detail: detail, Path: []image.Point{aim}}), nil), fyne.NewSize(352, 96)))
}

func TestCloseUpsMarkStaysInItsPictureAtTheScreensEdge(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(kit.Theme{Zoom: 1})
	area := image.Rect(0, 0, 340, 110)
	frame := patched(t, area, area)
	for _, aim := range []image.Point{{170, 8}, {170, 102}} {
		drawn := render(NewView(CloseUp(tool.Target{Frame: frame, Detail: frame, Path: []image.Point{aim}}), nil), fyne.NewSize(352, 300))
		if mark, whole := spanOf(drawn, markerColor), spanOf(drawn, blue); mark.Dy() < 14 || !mark.In(whole) {
			t.Errorf("for %v the mark spans %v and the picture %v", aim, mark, whole)
		}
	}
}

func TestMarkLeavesTheWordsOfANamedElementClear(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(kit.Theme{Zoom: 1})
	box := image.Rect(260, 185, 340, 215)
	drawn := render(NewView(New(patched(t, image.Rect(0, 0, 600, 400), box)), &tool.Target{Name: "Pay", Box: box, Path: []image.Point{{300, 200}}}), fyne.NewSize(600, 400))
	for y := box.Min.Y + 2; y < box.Max.Y-2; y++ {
		for x := box.Min.X + 2; x < box.Max.X-2; x++ {
			if r, _, b, _ := drawn.At(x, y).RGBA(); r > 0x6000 || b < 0xa000 {
				t.Fatalf("the mark covers %d, %d", x, y)
			}
		}
	}
}

func TestCloseUpOfAWideRowKeepsItsNameAtFullSize(t *testing.T) {
	name := image.Rect(20, 300, 120, 316)
	frame := patched(t, image.Rect(0, 0, 1280, 720), name)
	near := CloseUp(tool.Target{Frame: frame, Detail: frame, Name: "Delete", Box: image.Rect(1180, 295, 1260, 321), Context: tool.Context{Box: image.Rect(16, 290, 1264, 326)}})
	if whole := near.sizes[len(near.sizes)-1]; whole.Rect.Dx() > fitting.X || spanOf(whole, blue).Dy() < name.Dy()-2 || !near.marked.Box.In(whole.Rect) {
		t.Errorf("the close-up is %v, with the name at %v and the button at %v", whole.Rect, spanOf(whole, blue), near.marked.Box)
	}
}
