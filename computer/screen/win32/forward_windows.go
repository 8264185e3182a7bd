package win32

import (
	"cmp"
	"context"
	"fmt"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

// ForwardInput implements [screen.Driver].
func (d *Driver) ForwardInput(ctx context.Context, in tool.Input) error {
	k, err := layout(currentLayout).keystroke(in.Keys)
	if err = cmp.Or(ctx.Err(), err, checkDesktop()); err != nil {
		return err
	}
	switch in.Kind {
	case tool.TextInput:
		for _, r := range in.Text {
			if err := cmp.Or(enter(r), screen.Sleep(ctx, textInterval)); err != nil {
				return err
			}
		}
		return nil
	case tool.KeyInput:
		var h inputSender
		return cmp.Or(h.hold(k.all()), h.releaseAll())
	case tool.PointerMove:
		return d.forwarded.move(in.At)
	case tool.PointerDown, tool.PointerUp, tool.Wheel:
		if err = d.forwarded.forward(ctx, in, k.held); err != nil || len(d.forwarded.buttons) == 0 {
			return cmp.Or(err, d.ReleaseInput())
		}
		return nil
	}
	return fmt.Errorf("there is no input of the kind %q", in.Kind)
}

func (h *inputSender) forward(ctx context.Context, in tool.Input, modifiers []key) error {
	button, known := screen.Buttons[in.Button]
	if !known && in.Kind != tool.Wheel {
		return fmt.Errorf("there is no mouse button %q", in.Button)
	}
	err := h.move(in.At)
	if err == nil && len(h.buttons) == 0 && len(modifiers) > 0 {
		err = cmp.Or(awaitMove(ctx, in.At), h.hold(modifiers))
	}
	switch {
	case err != nil:
		return err
	case in.Kind == tool.PointerDown:
		return h.press(button)
	case in.Kind == tool.PointerUp:
		return h.release(button)
	}
	for way, notches := range map[screen.Button]int{
		screen.WheelDown: in.Notches.Y, screen.WheelUp: -in.Notches.Y, screen.WheelRight: in.Notches.X, screen.WheelLeft: -in.Notches.X,
	} {
		for range min(notches, screen.MaxNotches) {
			if err := h.press(way); err != nil {
				return err
			}
		}
	}
	return nil
}

// ReleaseInput implements [screen.Driver].
func (d *Driver) ReleaseInput() error { return d.forwarded.releaseAll() }
