package wayland

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	runName, runPath = "app.chaperone.Run", "/app/chaperone/Run"
	// A helper that has nothing to do is answered after idleTime, and is lost if it does not ask again within lostTime.
	idleTime, lostTime = 2 * time.Second, 20 * time.Second
)

var errHelperLost = errors.New("the helper in the desktop does not answer, so your windows cannot be told apart")

// The types of assets/desktops/protocol.d.ts, which explains them.
type (
	request struct {
		ID       uint64   `json:"id"`
		Op       string   `json:"op"`
		Window   uint64   `json:"window,omitempty"`
		Area     box      `json:"area"`
		Zoom     float64  `json:"zoom,omitempty"`
		Show     []uint64 `json:"show,omitempty"`
		Fresh    bool     `json:"fresh,omitempty"`
		Chords   []chord  `json:"chords,omitempty"`
		Index    int      `json:"index,omitempty"`
		PNG      []byte   `json:"png,omitempty"`
		Text     string   `json:"text,omitempty"`
		Primary  bool     `json:"primary,omitempty"`
		WithText bool     `json:"withText,omitempty"`
	}
	chord struct {
		Modifiers []string `json:"modifiers"`
		Keysym    uint32   `json:"keysym"`
		Key       string   `json:"key"`
	}
	message struct {
		ID    uint64
		Error string
		State state
		PNG   []byte
		Clip  clip
		// Did is set in a notice of the user's input.
		Did    string
		Index  int
		Window uint64
	}
	clip struct {
		Classes, Types []string
		Serial         uint64
		Text           *string
	}
)

// A helper is our script inside the desktop. It offers no service, which other programs
// could use too: it fetches requests from this process, and brings the answers.
type helper struct {
	// owner is the desktop's connection, the only one that is heard.
	owner    string
	requests chan request
	notices  chan message
	lastID   atomic.Uint64
	answers  sync.Map // It has a channel for the ID of each request that waits.
	// ctx ends with the sharing, and silence fires when the helper is lost.
	ctx     context.Context
	silence *time.Timer
}

// awaitHelper lets the helper of the desktop with that name call, and calls lost if it stops doing so.
func awaitHelper(ctx context.Context, bus *dbus.Conn, desktop string, lost func()) (*helper, error) {
	h := &helper{requests: make(chan request), notices: make(chan message, 256), ctx: ctx, silence: time.AfterFunc(lostTime, lost)}
	h.silence.Stop()
	if err := bus.BusObject().Call("org.freedesktop.DBus.GetNameOwner", 0, desktop).Store(&h.owner); err != nil {
		return nil, err
	}
	if err := bus.Export(h, runPath, runName); err != nil {
		return nil, err
	}
	if reply, err := bus.RequestName(runName, dbus.NameFlagDoNotQueue); err != nil || reply == dbus.RequestNameReplyExists {
		return nil, errors.Join(errors.New("another Chaperone is using this screen"), err)
	}
	return h, nil
}

var errStranger = dbus.MakeFailedError(errors.New("only the desktop may call"))

// Next gives the helper a request.
func (h *helper) Next(sender dbus.Sender) (string, *dbus.Error) {
	if string(sender) != h.owner {
		return "", errStranger
	}
	h.silence.Reset(lostTime)
	next := request{Op: "none"}
	select {
	case next = <-h.requests:
	case <-time.After(idleTime):
	}
	text, _ := json.Marshal(next) // It holds no number that JSON lacks.
	return string(text), nil
}

// Tell takes an answer or a notice from the helper.
func (h *helper) Tell(sender dbus.Sender, text string) *dbus.Error {
	var m message
	if string(sender) != h.owner {
		return errStranger
	}
	if err := json.Unmarshal([]byte(text), &m); err != nil {
		return dbus.MakeFailedError(err)
	}
	if waiting, ok := h.answers.LoadAndDelete(m.ID); ok {
		waiting.(chan message) <- m
	} else if m.Did != "" {
		select {
		case h.notices <- m:
		case <-h.ctx.Done():
		}
	}
	return nil
}

func (h *helper) ask(ctx context.Context, r request) (message, error) {
	r.ID = h.lastID.Add(1)
	answer, requests, late := make(chan message, 1), h.requests, time.After(lostTime)
	h.answers.Store(r.ID, answer)
	defer h.answers.Delete(r.ID)
	for {
		select {
		case requests <- r:
			requests = nil
		case m := <-answer:
			if m.Error != "" {
				return m, fmt.Errorf("the desktop could not do it: %s", m.Error)
			}
			return m, nil
		case <-ctx.Done():
			return message{}, ctx.Err()
		case <-h.ctx.Done():
			return message{}, context.Cause(h.ctx)
		case <-late:
			return message{}, errHelperLost
		}
	}
}
