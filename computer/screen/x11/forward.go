package x11

import (
	"context"
	"fmt"
	"slices"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

// A forwardedInput is what the user holds down through ForwardInput.
type forwardedInput struct {
	buttons   []byte
	modifiers []xproto.Keycode
}

// ForwardInput implements [screen.Driver].
func (d *Driver) ForwardInput(ctx context.Context, in tool.Input) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	switch in.Kind {
	case tool.TextInput, tool.KeyInput:
		return d.forwardKeys(ctx, in)
	case tool.PointerMove, tool.PointerDown, tool.PointerUp, tool.Wheel:
		return d.forwardPointer(in)
	}
	return fmt.Errorf("there is no input of the kind %q", in.Kind)
}

func (d *Driver) forwardKeys(ctx context.Context, in tool.Input) error {
	k, err := d.openKeyboard()
	if err != nil {
		return err
	}
	k.relock = d.unlock(false)
	defer k.close(ctx)
	k.fromUser = true
	if in.Kind == tool.TextInput {
		_, err := k.enter(ctx, in.Text)
		return err
	}
	modifiers, others, err := k.chordKeys(ctx, in.Keys)
	if err != nil {
		return err
	}
	return k.tap(ctx, modifiers, others)
}

func (d *Driver) forwardPointer(in tool.Input) error {
	named, known := screen.Buttons[in.Button]
	if !known && (in.Kind == tool.PointerDown || in.Kind == tool.PointerUp) {
		return fmt.Errorf("there is no mouse button %q", in.Button)
	}
	if in.Kind != tool.PointerMove && len(d.forwardedInput.buttons) == 0 {
		if err := d.forwardModifiers(in.Keys); err != nil {
			return err
		}
	}
	d.sendMotion(in.At)
	switch in.Kind {
	case tool.PointerDown:
		button := d.physical(named)
		d.forwardedInput.buttons = append(d.forwardedInput.buttons, button)
		d.sendButton(xproto.ButtonPress, button)
	case tool.PointerUp:
		button := d.physical(named)
		d.forwardedInput.buttons = slices.DeleteFunc(d.forwardedInput.buttons, func(held byte) bool { return held == button })
		d.sendButton(xproto.ButtonRelease, button)
	case tool.Wheel:
		d.turn(screen.WheelDown, in.Notches.Y)
		d.turn(screen.WheelUp, -in.Notches.Y)
		d.turn(screen.WheelRight, in.Notches.X)
		d.turn(screen.WheelLeft, -in.Notches.X)
	}
	if len(d.forwardedInput.buttons) == 0 {
		return d.ReleaseInput()
	}
	return d.conn.Sync()
}

func (d *Driver) forwardModifiers(chord tool.Chord) error {
	if len(chord) == 0 {
		return nil
	}
	k, err := d.openKeyboard()
	if err != nil {
		return err
	}
	for _, name := range chord {
		if codes := k.keymap.Keys(name); tool.IsModifier(name) && len(codes) > 0 {
			d.forwardedInput.modifiers = append(d.forwardedInput.modifiers, codes[0])
			d.sendKey(xproto.KeyPress, codes[0])
		}
	}
	return nil
}

func (d *Driver) turn(wheel screen.Button, notches int) {
	for range min(notches, screen.MaxNotches) {
		button := d.physical(wheel)
		d.sendButton(xproto.ButtonPress, button)
		d.sendButton(xproto.ButtonRelease, button)
	}
}

func (d *Driver) sendButton(kind, button byte) {
	xtest.FakeInput(d.conn.X, kind, button, 0, 0, 0, 0, 0)
}

// ReleaseInput implements [screen.Driver].
func (d *Driver) ReleaseInput() error {
	for _, button := range d.forwardedInput.buttons {
		d.sendButton(xproto.ButtonRelease, button)
	}
	if len(d.forwardedInput.modifiers) > 0 {
		d.awaitDelivery(context.Background()) // Otherwise a click that is held back would lose them.
	}
	for _, code := range d.forwardedInput.modifiers {
		d.sendKey(xproto.KeyRelease, code)
	}
	d.forwardedInput = forwardedInput{}
	return d.conn.Sync()
}
