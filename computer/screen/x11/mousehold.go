package x11

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen"
	"chaperone/computer/screen/xconn"
)

// Numbers of the XInput 2 protocol, which xgb lacks.
const (
	xiSelectEvents = 46
	xiQueryVersion = 47
	xiQueryDevice  = 48
	xiGrabDevice   = 51
	xiUngrabDevice = 52

	xiButtonPress    = 4
	xiMotion         = 6
	xiRawButtonPress = 15

	xiAllMasterDevices = 1
	genericEvent       = 35
)

// doubleClickSlip is how far a mouse may move, in pixels, and still be in a double click. Toolkits allow about 5.
const doubleClickSlip = 40

// A mouseHold keeps one mouse's input from every window. The server parts a device that is
// grabbed from the pointer, which XTEST can still move and click, and joins them again
// if this process dies. xgb cannot read XInput's events, so it has a raw connection.
type mouseHold struct {
	conn   *xconn.Conn
	stream net.Conn
	opcode byte
	// pressedBy is the device of the last click, or 0.
	pressedBy atomic.Uint32
	// replies has errors too, and grabbed what the held mouse does.
	replies chan []byte
	grabbed chan inputEvent

	// mu is held for as long as the mouse is.
	mu       sync.Mutex
	sequence uint16
}

func openMouseHold(conn *xconn.Conn) (*mouseHold, error) {
	opcode, ok := conn.Extension("XInputExtension")
	if !ok {
		return nil, errors.New("this X server lacks the XInput extension")
	}
	stream, err := conn.DialRaw()
	if err != nil {
		return nil, err
	}
	m := &mouseHold{conn: conn, stream: stream, opcode: opcode, replies: make(chan []byte, 8), grabbed: make(chan inputEvent, 64)}
	go m.read()
	// Only from 2.1 on does a raw event name its device, and come during another's grab.
	if version := m.ask(xiQueryVersion, [2]uint16{2, 1}); version == nil || xgb.Get16(version[10:]) < 1 {
		stream.Close()
		return nil, errors.New("this X server lacks XInput 2.1")
	}
	m.send(xiSelectEvents, struct {
		Window                       xproto.Window
		Masks, _, Device, MaskLength uint16
		Mask                         uint32
	}{Window: conn.Root, Masks: 1, Device: xiAllMasterDevices, MaskLength: 1, Mask: 1 << xiRawButtonPress})
	return m, nil
}

// close waits for the end of a hold.
func (m *mouseHold) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stream.Close()
}

// HoldMouse implements [native.MouseHolder].
func (p *Panel) HoldMouse(quiet time.Duration, held func()) {
	m := p.mouse
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	device, ok := m.clicker()
	if ok && screen.Poll(context.Background(), quiet, func() bool { return m.grabBetweenClicks(device) }) {
		defer m.ungrab(device)
		held()
		m.awaitEnd(quiet)
	}
}

// clicker returns the device of the last click, unless that is XTEST's, which the agent uses too.
func (m *mouseHold) clicker() (device uint16, ok bool) {
	m.ask(xiQueryVersion, [2]uint16{2, 1}) // Its reply comes after the click's event.
	if device = uint16(m.pressedBy.Load()); device == 0 {
		return 0, false
	}
	info := m.ask(xiQueryDevice, [2]uint16{device})
	return device, info != nil && !bytes.Contains(info, []byte("XTEST"))
}

// grabBetweenClicks takes no mouse that has a button down, as the pointer would never hear of its release.
func (m *mouseHold) grabBetweenClicks(device uint16) bool {
	if !m.buttonsUp() {
		return false
	}
	if m.grab(device) && m.buttonsUp() {
		return true
	}
	m.ungrab(device)
	return false
}

func (m *mouseHold) buttonsUp() bool {
	_, buttons, err := m.conn.Held()
	return err == nil && len(buttons) == 0
}

func (m *mouseHold) grab(device uint16) bool {
	for len(m.grabbed) > 0 {
		<-m.grabbed
	}
	reply := m.ask(xiGrabDevice, struct {
		Window                           xproto.Window
		Time, Cursor                     uint32
		Device                           uint16
		Mode, PairedMode, OwnerEvents, _ byte
		MaskLength                       uint16
		Mask                             uint32
	}{
		Window: m.conn.Root, Device: device, Mode: xproto.GrabModeAsync, PairedMode: xproto.GrabModeAsync,
		MaskLength: 1, Mask: 1<<xiButtonPress | 1<<xiMotion,
	})
	return reply != nil && reply[8] == xproto.GrabStatusSuccess
}

func (m *mouseHold) ungrab(device uint16) {
	m.send(xiUngrabDevice, struct {
		Time      uint32
		Device, _ uint16
	}{Device: device})
}

// awaitEnd returns once the mouse has not been pressed for a while, or is on its way somewhere else, such as to Stop.
func (m *mouseHold) awaitEnd(quiet time.Duration) {
	var near image.Rectangle
	for timer := time.NewTimer(quiet); ; {
		select {
		case <-timer.C:
			return
		case e := <-m.grabbed:
			switch {
			case e.kind == xproto.ButtonPress:
				timer.Reset(quiet)
			case near.Empty():
				near = image.Rectangle{e.at, e.at}.Inset(-doubleClickSlip)
			case !e.at.In(near):
				return
			}
		}
	}
}

func (m *mouseHold) send(request byte, body any) {
	data, _ := binary.Append([]byte{m.opcode, request, 0, 0}, binary.LittleEndian, body) // Each body has a fixed size.
	xgb.Put16(data[2:], uint16(len(data)/4))
	m.sequence++
	_, _ = m.stream.Write(data) // A lost connection shows as a missing reply.
}

// ask returns a request's reply, or nil.
func (m *mouseHold) ask(request byte, body any) []byte {
	m.send(request, body)
	for limit := time.After(shortTimeout); ; {
		select {
		case <-limit:
			return nil
		case reply, open := <-m.replies:
			switch {
			case open && xgb.Get16(reply[2:]) != m.sequence:
			case open && reply[0] == 1:
				return reply
			default:
				return nil
			}
		}
	}
}

func (m *mouseHold) read() {
	defer close(m.replies)
	for {
		packet := make([]byte, packetSize)
		if _, err := io.ReadFull(m.stream, packet); err != nil {
			return
		}
		if packet[0] == 1 || packet[0] == genericEvent {
			packet = append(packet, make([]byte, 4*xgb.Get32(packet[4:]))...)
			if _, err := io.ReadFull(m.stream, packet[packetSize:]); err != nil {
				return
			}
		}
		switch packet[0] {
		case 0, 1:
			m.replies <- packet
		case genericEvent:
			m.notice(packet)
		}
	}
}

func (m *mouseHold) notice(event []byte) {
	kind, button := xgb.Get16(event[8:]), xgb.Get32(event[16:])
	if wheel := button >= uint32(screen.WheelUp) && button <= uint32(screen.WheelRight); wheel {
		return
	}
	if kind == xiRawButtonPress {
		m.pressedBy.Store(uint32(xgb.Get16(event[20:])))
		return
	}
	// The kinds have the numbers of the core events, and a coordinate's whole part is its upper half.
	e := inputEvent{kind: byte(kind), at: image.Pt(int(int16(xgb.Get16(event[34:]))), int(int16(xgb.Get16(event[38:]))))}
	select {
	case m.grabbed <- e:
	default:
	}
}
