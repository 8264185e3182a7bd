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

// steered is what the user holds down through Steer.
type steered struct {
	buttons   []byte
	modifiers []xproto.Keycode
}

// ForwardInput implements screen.Driver.
func (d *Driver) ForwardInput(ctx context.Context, in tool.Input) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	switch in.Kind {
	case tool.TextInput, tool.KeyInput:
		return d.steerKeys(ctx, in)
	case tool.PointerMove, tool.PointerDown, tool.PointerUp, tool.Wheel:
		return d.steerPointer(in)
	}
	return fmt.Errorf("there is no input of the kind %q", in.Kind)
}

func (d *Driver) steerKeys(ctx context.Context, in tool.Input) error {
	k, err := d.openKeyboard(true)
	if err != nil {
		return err
	}
	defer k.close(ctx)
	k.users = true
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

func (d *Driver) steerPointer(in tool.Input) error {
	named, known := screen.Buttons[in.Button]
	if !known && (in.Kind == tool.PointerDown || in.Kind == tool.PointerUp) {
		return fmt.Errorf("there is no mouse button %q", in.Button)
	}
	if in.Kind != tool.PointerMove && len(d.steered.buttons) == 0 {
		if err := d.steerModifiers(in.Keys); err != nil {
			return err
		}
	}
	d.sendMotion(in.At)
	switch in.Kind {
	case tool.PointerDown:
		button := d.physical(named)
		d.steered.buttons = append(d.steered.buttons, button)
		d.sendButton(xproto.ButtonPress, button)
	case tool.PointerUp:
		button := d.physical(named)
		d.steered.buttons = slices.DeleteFunc(d.steered.buttons, func(held byte) bool { return held == button })
		d.sendButton(xproto.ButtonRelease, button)
	case tool.Wheel:
		d.turn(screen.WheelDown, in.Notches.Y)
		d.turn(screen.WheelUp, -in.Notches.Y)
		d.turn(screen.WheelRight, in.Notches.X)
		d.turn(screen.WheelLeft, -in.Notches.X)
	}
	if len(d.steered.buttons) == 0 {
		return d.LetGo()
	}
	return d.conn.Sync()
}

func (d *Driver) steerModifiers(chord tool.Chord) error {
	if len(chord) == 0 {
		return nil
	}
	k, err := d.openKeyboard(false)
	if err != nil {
		return err
	}
	for _, name := range chord {
		if codes := k.keymap.Keys(name); tool.IsModifier(name) && len(codes) > 0 {
			d.steered.modifiers = append(d.steered.modifiers, codes[0])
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

// LetGo implements screen.Driver.
func (d *Driver) LetGo() error {
	for _, button := range d.steered.buttons {
		d.sendButton(xproto.ButtonRelease, button)
	}
	if len(d.steered.modifiers) > 0 {
		d.awaitDelivery(context.Background()) // or a click that is held back would lose them
	}
	for _, code := range d.steered.modifiers {
		d.sendKey(xproto.KeyRelease, code)
	}
	d.steered = steered{}
	return d.conn.Sync()
}
