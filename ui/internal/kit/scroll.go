package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

// A Scroll shows content that may be taller than its room.
type Scroll struct {
	widget.BaseWidget
	// Follow keeps the end in view, unless the user has scrolled away from it.
	Follow bool

	content fyne.CanvasObject
	spacer  *canvas.Rectangle // Gives the scroller the content's height.
	inner   *container.Scroll
}

// NewScroll returns a Scroll that starts at the top.
func NewScroll(content fyne.CanvasObject) *Scroll {
	s := &Scroll{content: content, spacer: canvas.NewRectangle(paint(""))}
	s.inner = container.NewVScroll(Layers(s.spacer, content))
	s.ExtendBaseWidget(s)
	return s
}

func (s *Scroll) fit(size fyne.Size) {
	atEnd := s.inner.Offset.Y+s.inner.Size().Height >= s.spacer.MinSize().Height-U(8)
	height := heightFor(s.content, size.Width)
	s.spacer.SetMinSize(fyne.NewSize(0, height))
	s.inner.Resize(size)
	s.inner.Content.Resize(fyne.NewSize(size.Width, max(height, size.Height)))
	Relayout(s.inner.Content)
	last := max(0, height-size.Height)
	if s.Follow && atEnd || s.inner.Offset.Y > last {
		s.inner.Offset.Y = last
	}
	s.inner.Base.Refresh()
}

// Page scrolls by a number of pages, for the keyboard.
func (s *Scroll) Page(pages float32) {
	s.inner.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, -pages*0.8*s.Size().Height)})
}

// CreateRenderer implements [fyne.Widget].
func (s *Scroll) CreateRenderer() fyne.WidgetRenderer { return scroller{s} }

// A scroller fits the content again at each layout, as its height may have changed.
type scroller struct{ *Scroll }

func (scroller) Destroy()                       {}
func (r scroller) Layout(size fyne.Size)        { r.fit(size) }
func (r scroller) MinSize() fyne.Size           { return r.inner.MinSize() }
func (r scroller) Objects() []fyne.CanvasObject { return []fyne.CanvasObject{r.inner} }
func (r scroller) Refresh()                     { r.fit(r.Size()) }

// Refresh passes a change of theme on to the content.
func (s *Scroll) Refresh() {
	s.content.Refresh()
	s.BaseWidget.Refresh()
}
