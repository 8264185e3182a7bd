package chrome

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
)

// ErrGone is the error of every call to a browser that died or disconnected.
var ErrGone = errors.New("the browser has closed")

// A wire carries whole DevTools messages. One goroutine sends and one reads.
type wire interface {
	cdp.WebSocketable
	io.Closer
}

// A pipe is the wire of --remote-debugging-pipe: messages end with a NUL.
type pipe struct {
	to     io.WriteCloser
	from   io.Closer
	reader *bufio.Reader
}

func (p pipe) Send(message []byte) error {
	_, err := p.to.Write(append(message, 0))
	return err
}

func (p pipe) Read() ([]byte, error) {
	message, err := p.reader.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

func (p pipe) Close() error { return errors.Join(p.to.Close(), p.from.Close()) }

// A link is a DevTools client that rod and the guard share. The guard has
// sessions of its own, which rod never hears of, so nothing that the tools
// enable or disable can switch it off. Unlike rod's client, a link neither
// panics on a malformed message nor leaves a call waiting on a dead browser.
type link struct {
	wire   wire
	outbox chan []byte
	events chan *cdp.Event
	done   chan struct{}

	mu       sync.Mutex
	lastID   int
	pending  map[int]chan message
	handlers map[string]func(*cdp.Event)
}

type message struct {
	cdp.Event
	cdp.Response
}

func newLink(w wire) *link {
	l := &link{
		wire: w, outbox: make(chan []byte), events: make(chan *cdp.Event), done: make(chan struct{}),
		pending: map[int]chan message{}, handlers: map[string]func(*cdp.Event){},
	}
	go l.read()
	go l.write()
	return l
}

// Event is part of rod.CDPClient.
func (l *link) Event() <-chan *cdp.Event { return l.events }

// Call is part of rod.CDPClient.
func (l *link) Call(ctx context.Context, sessionID, method string, params any) ([]byte, error) {
	reply := make(chan message, 1)
	l.mu.Lock()
	l.lastID++
	id := l.lastID
	l.pending[id] = reply
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.pending, id)
	}()

	data, err := json.Marshal(cdp.Request{ID: id, SessionID: sessionID, Method: method, Params: params})
	if err != nil {
		return nil, err
	}
	if ctx.Err() != nil { // select alone might still send the input of a stopped run
		return nil, l.cause(ctx)
	}
	for outbox := l.outbox; ; {
		select {
		case outbox <- data:
			outbox = nil
		case m := <-reply:
			if m.Error != nil {
				return nil, m.Error
			}
			return m.Result, nil
		case <-l.done:
			return nil, ErrGone
		case <-ctx.Done():
			return nil, l.cause(ctx)
		}
	}
}

// cause tells a dead browser, which also ends rod's context, from a stopped run.
func (l *link) cause(ctx context.Context) error {
	select {
	case <-l.done:
		return ErrGone
	default:
		return ctx.Err()
	}
}

func (l *link) write() {
	for {
		select {
		case data := <-l.outbox:
			if l.wire.Send(data) != nil {
				l.wire.Close()
			}
		case <-l.done:
			return
		}
	}
}

func (l *link) read() {
	defer close(l.events)
	defer close(l.done)
	for {
		data, err := l.wire.Read()
		if err != nil {
			return
		}
		var m message
		if json.Unmarshal(data, &m) != nil {
			continue
		}
		l.mu.Lock()
		reply, handler := l.pending[m.ID], l.handlers[m.SessionID]
		delete(l.pending, m.ID)
		l.mu.Unlock()
		switch {
		case reply != nil:
			reply <- m
		case m.ID != 0: // its caller gave up
		case handler != nil:
			handler(&m.Event)
		default:
			l.events <- &m.Event
		}
	}
}

// claim sends a session's events to a handler instead of rod; nil ends that.
// The handler runs on the reading goroutine, so it must not wait for a call.
func (l *link) claim(id proto.TargetSessionID, handler func(*cdp.Event)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if handler == nil {
		delete(l.handlers, string(id))
	} else {
		l.handlers[string(id)] = handler
	}
}

// A session is what the types of package proto are called on.
type session struct {
	*link
	ctx context.Context
	id  proto.TargetSessionID
}

func (s session) GetContext() context.Context         { return s.ctx }
func (s session) GetSessionID() proto.TargetSessionID { return s.id }
