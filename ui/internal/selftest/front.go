package selftest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"

	"chaperone/computer/selftest"
	"chaperone/ui/internal/kit"
)

// A front is a [doctor.SelfTestFront]. The main window is hidden meanwhile, so the cover is its only one.
type front struct {
	screen *Screen
	cancel context.CancelCauseFunc

	// These belong to the main goroutine.
	cover  fyne.Window
	asides int
}

func (f *front) Cover(ctx context.Context) (remove func(), err error) {
	drawn := make(chan struct{})
	f.screen.Do(func() {
		f.cover = f.screen.NewWindow()
		if w, ok := f.cover.(desktop.Window); ok {
			w.RequestAlwaysOnTop()
		}
		f.cover.SetContent(kit.Layers(kit.OnPainted(func() { close(drawn) }),
			canvas.NewRectangle(selftest.CoverColour), centred("No picture may show this window.")))
		f.cover.Resize(fyne.NewSize(340, 140))
		f.cover.SetFixedSize(true)
		f.cover.CenterOnScreen()
		f.update()
	})
	remove = func() {
		f.onMain(ctx, func() {
			f.cover.Close()
			f.cover = nil
		})
	}
	select {
	case <-drawn:
		return remove, nil
	case <-ctx.Done():
	case <-time.After(20 * time.Second):
	}
	remove()
	return nil, errors.New("it was not drawn")
}

func (f *front) update() {
	if f.cover != nil && f.asides == 0 {
		f.cover.Show()
	} else if f.cover != nil {
		f.cover.Hide()
	}
}

// onMain returns once work has been done, or the context has ended.
func (f *front) onMain(ctx context.Context, work func()) {
	done := make(chan struct{})
	f.screen.Do(func() {
		work()
		close(done)
	})
	select {
	case <-done:
	case <-ctx.Done():
	}
}

func (f *front) Aside(ctx context.Context) (restore func(), err error) {
	change := func(by int) func() {
		return func() {
			f.asides += by
			f.update()
		}
	}
	f.onMain(ctx, change(1))
	return func() { f.screen.Do(change(-1)) }, nil
}

func (f *front) Withdrawn(reason error) { f.cancel(reason) }

// Ask repeats for a terminal what the test window shows.
func (*front) Ask(request string) { fmt.Fprintln(os.Stderr, request) }
