package x11

import (
	"errors"

	"github.com/jezek/xgb/res"

	"chaperone/computer/screen/xconn"
)

// senders tells this process's input from anyone else's. A move of the pointer
// has no room for a signature, so the server is asked whose connection sent it.
type senders struct {
	conn *xconn.Conn
	// own is this process as the server numbers it.
	own uint32
}

func newSenders(conn *xconn.Conn) (senders, error) {
	s := senders{conn: conn}
	if _, ok := conn.Extension("X-Resource"); ok {
		s.own = s.process(conn.Setup.ResourceIdBase)
	}
	if s.own == 0 {
		return s, errors.New("this X server does not say which program sends input")
	}
	return s, nil
}

// process returns 0 for a connection that has ended, or is from another computer.
func (s senders) process(client uint32) uint32 {
	spec := res.ClientIdSpec{Client: client, Mask: res.ClientIdMaskLocalClientPID}
	reply, err := res.QueryClientIds(s.conn.X, 1, []res.ClientIdSpec{spec}).Reply()
	if err != nil || reply == nil || len(reply.Ids) == 0 || len(reply.Ids[0].Value) == 0 {
		return 0
	}
	return reply.Ids[0].Value[0]
}

// whose reports whether an event is this process's, and whether that is known.
func (s senders) whose(e inputEvent) (ours, known bool) {
	if e.sender == 0 || e.signed {
		return e.signed, true
	}
	process := s.process(e.sender)
	return process == s.own, process != 0
}
