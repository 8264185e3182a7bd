package x11

import (
	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen/xconn"
)

// xgb has no XKB, so its three requests that are needed here are written out.
// Pressing Caps Lock would not do: many people have given that key another job.
const (
	xkbUseExtension   = 0
	xkbGetState       = 4
	xkbLatchLockState = 5

	xkbCoreKeyboard = 0x100
	caseLocks       = xproto.ModMaskLock | xproto.ModMaskShift
	numLock         = xproto.ModMask2
)

func xkbRequest(opcode, minor byte, size int, first uint16) []byte {
	request := make([]byte, size)
	request[0], request[1] = opcode, minor
	xgb.Put16(request[2:], uint16(size/4))
	xgb.Put16(request[4:], first)
	return request
}

func roundTrip(c *xconn.Conn, request []byte) ([]byte, error) {
	cookie := c.X.NewCookie(true, true)
	c.X.NewRequest(request, cookie)
	return cookie.Reply()
}

// xkbGreeting is the request that must come before a connection's others.
func xkbGreeting(opcode byte) []byte {
	const majorVersion = 1
	return xkbRequest(opcode, xkbUseExtension, 8, majorVersion)
}

// useXKB returns the extension's opcode, or 0 if it cannot be used.
func useXKB(c *xconn.Conn) byte {
	opcode, ok := c.Extension("XKEYBOARD")
	if !ok {
		return 0
	}
	if reply, err := roundTrip(c, xkbGreeting(opcode)); err != nil || reply[1] == 0 {
		return 0
	}
	return opcode
}

// unlock turns off Caps Lock and selects the first layout, which is the state that
// the keymap describes, until relock is called. With keypad it turns Num Lock on.
func (d *Driver) unlock(keypad bool) (relock func()) {
	var modifiers, group byte
	if d.xkb != 0 {
		if state, err := roundTrip(d.conn, xkbRequest(d.xkb, xkbGetState, 8, xkbCoreKeyboard)); err == nil {
			modifiers, group = state[11]&(caseLocks|numLock), state[13]
		}
	}
	wanted := modifiers & numLock
	if keypad {
		wanted = numLock
	}
	if modifiers == wanted && group == 0 || d.xkb == 0 {
		return func() {}
	}
	send := func(request []byte) { d.conn.X.NewRequest(request, d.conn.X.NewCookie(false, false)) }
	restore := d.lockRequest(modifiers, group)
	d.cleaner.note(func(c *pendingUndo) { c.locks = restore })
	send(d.lockRequest(wanted, 0))
	return func() { send(restore) }
}

func (d *Driver) lockRequest(modifiers, group byte) []byte {
	const lockGroup = 1
	request := xkbRequest(d.xkb, xkbLatchLockState, 16, xkbCoreKeyboard)
	copy(request[6:], []byte{caseLocks | numLock, modifiers, lockGroup, group})
	return request
}
