package x11

import (
	"errors"
	"fmt"
	"image"
	"io"
	"net"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/record"
	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen/xconn"
)

// Numbers of the core, RECORD and XTEST protocols that xgb does not name.
const (
	recordEnableContext = 5
	recordFromServer    = 0
	recordFromClient    = 1
	xtestFakeInput      = 2
	setInputFocus       = 42
	noOperation         = 127
	fakeInputSize       = 36
	packetSize          = 32
)

// An inputEvent is a key, a button or a move anywhere on the display.
type inputEvent struct {
	// kind is one of xproto's KeyPress to MotionNotify, and detail its key or button.
	kind, detail byte
	// at is where a MotionNotify leaves the pointer.
	at image.Point
	// sender is the connection that asked XTEST for it, or 0 for a device.
	sender uint32
	// signed marks a key that this process sent.
	signed bool
}

// A keyState says which keys are down.
type keyState [256]bool

func (s *keyState) read(c *xconn.Conn) error {
	held, _, err := c.Held()
	for _, code := range held {
		s[code] = true
	}
	return err
}

// note reports whether a key's event is a press, and no repeat of a held key.
func (s *keyState) note(e inputEvent) (pressed bool) {
	repeat := s[e.detail]
	s[e.detail] = e.kind == xproto.KeyPress
	return s[e.detail] && !repeat
}

// A listener takes what a recorder sees, in the server's order.
type listener struct {
	// last is the last kind of input that is wanted, counting from KeyPress.
	last  byte
	input func(inputEvent)
	// pressed, if set, is told of each window that gets a press of a button,
	// and marked of each NoOperation on the recorder's own connection.
	pressed func(xproto.Window)
	marked  func()
	// focused, if set, is told of each request to give a window the focus.
	focused func(xproto.Window)
}

// A recorder sees all input, even while a menu has taken the keyboard and the
// pointer. xgb delivers only the first of a request's replies, so the recording
// is read from a raw connection.
type recorder struct {
	listener
	stream net.Conn
	own    uint32
	// announced is the event that XTEST has just been asked for.
	announced inputEvent
}

// startRecorder reports to the listener, on one goroutine, until stop is called.
// That waits for a report that is under way.
func startRecorder(c *xconn.Conn, l listener) (stop func(), err error) {
	opcode, ok := c.Extension("RECORD")
	if !ok {
		return nil, errors.New("this X server lacks the RECORD extension")
	}
	wanted := record.Range{DeviceEvents: record.Range8{First: xproto.KeyPress, Last: l.last}}
	if l.pressed != nil {
		wanted.DeliveredEvents = record.Range8{First: xproto.ButtonPress, Last: xproto.ButtonPress}
	}
	if l.marked != nil {
		wanted.CoreRequests = record.Range8{First: noOperation, Last: noOperation}
	}
	if xtest, ok := c.Extension("XTEST"); ok {
		wanted.ExtRequests = record.ExtRange{
			Major: record.Range8{First: xtest, Last: xtest},
			Minor: record.Range16{First: xtestFakeInput, Last: xtestFakeInput},
		}
	}
	ranges := []record.Range{wanted}
	if l.focused != nil {
		ranges = append(ranges, record.Range{CoreRequests: record.Range8{First: setInputFocus, Last: setInputFocus}})
	}
	id, err := record.NewContextId(c.X)
	if err == nil {
		err = record.CreateContextChecked(c.X, id, 0, 1, uint32(len(ranges)), []record.ClientSpec{record.CsAllClients}, ranges).Check()
	}
	if err != nil {
		return nil, fmt.Errorf("the X server will not report input: %w", err)
	}

	stream, err := c.DialRaw()
	if err != nil {
		return nil, err
	}
	r := &recorder{listener: l, stream: stream, own: c.Setup.ResourceIdBase}
	enable := []byte{opcode, recordEnableContext, 2, 0, 0, 0, 0, 0}
	xgb.Put32(enable[4:], uint32(id))
	_ = stream.SetDeadline(time.Now().Add(appTimeout))
	if _, err = stream.Write(enable); err == nil {
		_, _, _, err = r.reply() // The first reply says that the recording has begun.
	}
	if err != nil {
		stream.Close()
		return nil, xconn.Lost(err)
	}
	_ = stream.SetDeadline(time.Time{})
	var running sync.WaitGroup
	running.Go(r.run)
	return func() {
		stream.Close()
		running.Wait()
	}, nil
}

// reply returns the next part of the recording, and the connection that it is about.
func (r *recorder) reply() (category byte, client uint32, data []byte, err error) {
	for {
		var head [packetSize]byte
		if _, err := io.ReadFull(r.stream, head[:]); err != nil {
			return 0, 0, nil, err
		}
		switch head[0] {
		case 0:
			return 0, 0, nil, fmt.Errorf("recording input failed with X error %d", head[1])
		case 1:
			data = make([]byte, 4*xgb.Get32(head[4:]))
			_, err = io.ReadFull(r.stream, data)
			return head[1], xgb.Get32(head[12:]), data, err
		}
		// Anything else is an event, such as every client gets for a new keymap.
	}
}

// run reports to the listener until the stream ends.
func (r *recorder) run() {
	for {
		category, client, data, err := r.reply()
		if err != nil {
			return
		}
		for category == recordFromClient && len(data) >= 4 {
			size := min(max(4*int(xgb.Get16(data[2:])), 4), len(data))
			r.request(client, data[:size])
			data = data[size:]
		}
		for ; category == recordFromServer && len(data) >= packetSize; data = data[packetSize:] {
			r.event(client, data)
		}
	}
}

func (r *recorder) request(client uint32, data []byte) {
	switch {
	case data[0] == noOperation:
		if client == r.own && r.marked != nil {
			r.marked()
		}
	case data[0] == setInputFocus && len(data) >= 8:
		r.focused(xproto.Window(xgb.Get32(data[4:])))
	case len(data) >= fakeInputSize:
		r.announced = inputEvent{kind: data[4], detail: data[5], sender: client, signed: xgb.Get32(data[24:]) == signature}
	}
}

func (r *recorder) event(receiver uint32, data []byte) {
	if receiver != 0 {
		if data[0] == xproto.ButtonPress && r.pressed != nil {
			r.pressed(xproto.Window(xgb.Get32(data[12:])))
		}
		return
	}
	e := inputEvent{kind: data[0], detail: data[1]}
	if e.kind == r.announced.kind && (e.detail == r.announced.detail || e.kind == xproto.MotionNotify) {
		e = r.announced
	}
	e.at, r.announced = image.Pt(int(int16(xgb.Get16(data[20:]))), int(int16(xgb.Get16(data[22:])))), inputEvent{}
	r.input(e)
}
