package computer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"chaperone/agent/tool"
)

// BeginTakeOver implements [tool.TakeOverHandler] for the separate desktop. On the user's own
// screen it fails, as they have their mouse and keyboard there.
func (s *Set) BeginTakeOver(ctx context.Context) (tool.Controls, error) {
	if s.surface != tool.Virtual {
		return nil, errors.New("this is your own screen; use its mouse and keyboard")
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	layout, err := s.layout()
	if err != nil {
		return nil, err
	}
	s.held, s.menuPath = nil, nil
	return &controls{set: s, layout: layout}, nil
}

// controls are the user's until they are closed.
type controls struct {
	set    *Set
	layout *tool.Frame
	closed bool
}

func (c *controls) Send(ctx context.Context, in tool.Input) error {
	switch {
	case c.closed:
		return errors.New("the agent has the controls again")
	case in.Kind == tool.KeyInput && len(in.Keys) == 0:
		return fmt.Errorf("an input of the kind %q needs a key", in.Kind)
	}
	// A drag can leave the live view, and its button must still go up.
	area := c.layout.Area
	in.At.X, in.At.Y = min(max(in.At.X, area.Min.X), area.Max.X-1), min(max(in.At.Y, area.Min.Y), area.Max.Y-1)
	return c.set.driver.ForwardInput(ctx, in)
}

func (c *controls) Close() error {
	if c.closed {
		return nil
	}
	c.closed, c.set.acted = true, time.Now()
	return c.set.driver.ReleaseInput()
}
