package x11

import (
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/record"
	"github.com/jezek/xgb/xproto"

	"chaperone/internal/screen/xconn"
)

// Numbers of the RECORD and XTEST protocols that xgb does not name.
const (
	recordEnableContext = 5
	recordFromServer    = 0
	recordFromClient    = 1
	xtestFakeInput      = 2
	fakeInputSize       = 36
	packetSize          = 32
)

// A keyEvent is a key going down or up anywhere on the display.
type keyEvent struct {
	code xproto.Keycode
	down bool
}

// A recorder sees every key, even while a menu has taken the keyboard, which
// silences a grabbed key. xgb delivers only the first of a request's replies,
// so the recording is read from a raw connection.
type recorder struct {
	stream net.Conn
	// announced is the event that this process has just asked XTEST for.
	announced keyEvent
}

func startRecorder(c *xconn.Conn, address xconn.Address) (*recorder, error) {
	opcode, ok := c.Extension("RECORD")
	if !ok {
		return nil, errors.New("this X server lacks the RECORD extension, so the global keys cannot work; use the buttons")
	}
	wanted := record.Range{DeviceEvents: record.Range8{First: xproto.KeyPress, Last: xproto.KeyRelease}}
	if xtest, ok := c.Extension("XTEST"); ok {
		wanted.ExtRequests = record.ExtRange{
			Major: record.Range8{First: xtest, Last: xtest},
			Minor: record.Range16{First: xtestFakeInput, Last: xtestFakeInput},
		}
	}
	id, err := record.NewContextId(c.X)
	if err == nil {
		err = record.CreateContextChecked(c.X, id, 0, 1, 1, []record.ClientSpec{record.CsAllClients}, []record.Range{wanted}).Check()
	}
	if err != nil {
		return nil, fmt.Errorf("the X server will not report keys, so the global keys cannot work; use the buttons: %w", err)
	}

	stream, err := xconn.DialRaw(address)
	if err != nil {
		return nil, err
	}
	r := &recorder{stream: stream}
	enable := []byte{opcode, recordEnableContext, 2, 0, 0, 0, 0, 0}
	xgb.Put32(enable[4:], uint32(id))
	_ = stream.SetDeadline(time.Now().Add(appPatience))
	if _, err = stream.Write(enable); err == nil {
		_, _, err = r.reply() // says that the recording has begun
	}
	if err != nil {
		stream.Close()
		return nil, xconn.Lost(err)
	}
	_ = stream.SetDeadline(time.Time{})
	return r, nil
}

func (r *recorder) reply() (category byte, data []byte, err error) {
	for {
		var head [packetSize]byte
		if _, err := io.ReadFull(r.stream, head[:]); err != nil {
			return 0, nil, err
		}
		switch head[0] {
		case 0:
			return 0, nil, fmt.Errorf("recording keys failed with X error %d", head[1])
		case 1:
			data = make([]byte, 4*xgb.Get32(head[4:]))
			_, err = io.ReadFull(r.stream, data)
			return head[1], data, err
		}
		// Anything else is an event, such as every client gets for a new keymap.
	}
}

// run reports each key, and whether this process sent it, until the stream ends.
func (r *recorder) run(report func(e keyEvent, ours bool)) {
	for {
		category, data, err := r.reply()
		if err != nil {
			return
		}
		for ; category == recordFromClient && len(data) >= fakeInputSize; data = data[fakeInputSize:] {
			r.announced = keyEvent{}
			if xgb.Get32(data[24:]) == signature {
				r.announced = keyEvent{code: xproto.Keycode(data[5]), down: data[4] == xproto.KeyPress}
			}
		}
		for ; category == recordFromServer && len(data) >= packetSize; data = data[packetSize:] {
			e := keyEvent{code: xproto.Keycode(data[1]), down: data[0] == xproto.KeyPress}
			report(e, e == r.announced)
			r.announced = keyEvent{}
		}
	}
}
