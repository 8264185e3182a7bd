package computer

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/internal/likeness"
	"chaperone/computer/screen"
	"chaperone/internal/plain"
	"chaperone/internal/toolarg"
)

const (
	// stillTime is how long the screen must stay the same to count as settled.
	stillTime = 100 * time.Millisecond
	// settleLimit bounds the wait, since a video never settles.
	settleLimit = 1500 * time.Millisecond
	// effectTime is how long input may take to show.
	effectTime = 400 * time.Millisecond
)

func inspectLook(r request, layout *tool.Frame) (tool.Target, error) {
	switch r.name {
	case "screenshot":
		return tool.Target{Action: "Take a screenshot"}, nil
	case "zoom":
		_, err := toolarg.Region(layout, r.Region)
		return tool.Target{Action: "Zoom in", Box: image.Rect(r.Region[0], r.Region[1], r.Region[2], r.Region[3])}, err
	case "list_windows":
		return tool.Target{Action: "List the windows"}, nil
	case "read_window":
		return tool.Target{Action: "Read a window"}, nil
	case "find":
		return tool.Target{Action: "Find '" + plain.Line(plain.Clip(r.Query, quotedLength)) + "'"}, nil
	case "wait":
		return tool.Target{Action: "Wait " + toolarg.Count(r.Duration, "second", "seconds")}, nil
	}
	return tool.Target{Action: "Check where the pointer is"}, nil
}

func (s *Set) look(ctx context.Context, r request) (tool.Result, error) {
	if r.name == "wait" {
		if err := screen.Sleep(ctx, r.Length()); err != nil {
			return tool.Result{}, err
		}
		return tool.Result{Text: "Waited " + toolarg.Count(r.Duration, "second", "seconds") + "."}, nil
	}
	release, err := s.beginUse(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	defer release()
	layout, err := s.layout()
	if err != nil {
		return tool.Result{}, err
	}
	area, text := layout.Area, fmt.Sprintf("Took a screenshot of %d×%d pixels.", layout.Size.X, layout.Size.Y)
	switch r.name {
	case "list_windows":
		return s.tellWindows(layout)
	case "read_window":
		s.settle(ctx, layout.Area)
		return s.readWindow(ctx, r, layout)
	case "find":
		s.settle(ctx, layout.Area)
		return s.findByWords(ctx, r, layout)
	case "cursor_position":
		at := layout.FromSurface(s.position(layout))
		return tool.Result{Text: "The pointer is at " + toolarg.Spell(at) + ".", Points: []image.Point{at}}, nil
	case "zoom":
		if area, err = toolarg.Region(layout, r.Region); err != nil {
			return tool.Result{}, err
		}
		text = fmt.Sprintf("Zoomed in from %d, %d to %d, %d.\nCoordinates are still those of the whole screenshot.",
			r.Region[0], r.Region[1], r.Region[2], r.Region[3])
	}
	s.settle(ctx, layout.Area)
	frame, err := s.frame(ctx, area)
	if err != nil {
		return tool.Result{}, err
	}
	return tool.Result{Text: text, Frame: frame}, nil
}

// View returns the monitor for the user to watch. It looks for secrets only in
// the windows that are known to have shown one.
func (s *Set) View(ctx context.Context) (*tool.Frame, error) {
	release, err := s.beginUse(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	layout, err := s.layout()
	if err != nil {
		return nil, err
	}
	picture, err := s.viewWithWindows(ctx, layout.Area)
	if err != nil {
		return nil, err
	}
	boxes, err := s.findSecrets(ctx, layout.Area, false)
	if err != nil {
		return nil, err
	}
	blacken(picture, boxes)
	return tool.NewFrame(picture, layout.Area)
}

// viewWithWindows notes where a picture shows the windows, as the user may draw
// private areas on it. A tiling window manager moves them as ours opens.
func (s *Set) viewWithWindows(ctx context.Context, area image.Rectangle) (picture *image.RGBA, err error) {
	if s.surface != tool.Host {
		return s.capture(ctx, area)
	}
	var before, after screen.Stack
	screen.Poll(ctx, settleLimit, func() bool {
		if before, err = s.driver.Windows(); err == nil {
			picture, err = s.capture(ctx, area)
		}
		if err == nil {
			after, err = s.driver.Windows()
		}
		return err != nil || slices.EqualFunc(before, after, func(a, b screen.Window) bool { return a.ID == b.ID && a.Area == b.Area })
	})
	if err == nil {
		s.private.noteView(after)
	}
	return picture, err
}

// frame returns an area as the agent may see it.
func (s *Set) frame(ctx context.Context, area image.Rectangle) (*tool.Frame, error) {
	_, shown, err := s.captureBlanked(ctx, area)
	if err != nil {
		return nil, err
	}
	return tool.NewFrame(shown, area)
}

// settle waits, if input was just sent, until its effect has been drawn. It is
// done before the next look, not after the input, because a model's thinking
// usually takes longer anyway.
func (s *Set) settle(ctx context.Context, area image.Rectangle) {
	if time.Since(s.acted) > settleLimit {
		return
	}
	s.acted = time.Time{}
	s.driver.Drain(ctx)
	var before *image.RGBA
	screen.PollEvery(ctx, stillTime, settleLimit, func() bool {
		picture, err := s.capture(ctx, area)
		if err != nil || before != nil && likeness.SameButForCaret(before, picture, s.scale()) {
			return true // a failure shows again in the look itself
		}
		before = picture
		return false
	})
}

// staysAs reports whether the screen, once applications have read their input,
// goes on looking exactly like a picture.
func (s *Set) staysAs(ctx context.Context, before *image.RGBA) bool {
	s.driver.Drain(ctx)
	return !screen.PollEvery(ctx, stillTime, effectTime, func() bool {
		picture, err := s.capture(ctx, before.Rect)
		return err != nil || !bytes.Equal(picture.Pix, before.Pix)
	}) && ctx.Err() == nil
}
