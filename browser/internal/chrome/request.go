package chrome

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"chaperone/agent/tool"
)

// A Request is a page's that the URL rules admit, and that has not left. Not even
// its host has been looked up. Whoever is given one must Send or Drop it.
type Request struct {
	Method string
	URL    *url.URL
	// ID is the request's in the events of its tab.
	ID proto.NetworkRequestID
	// Document marks the request for a tab's or a frame's page, and Beacon one whose answer no script can read.
	Document, Beacon bool

	checker *checker
	session session
	paused  pausedRequest
	// sighting is set if the browser's own session may pause it next.
	sighting *sighting
	// unhold ends what Hold began.
	unhold func()
}

// Content returns the body, without the bytes of any file, and its declared type.
func (r *Request) Content() (contentType string, body []byte) {
	for _, entry := range r.paused.Request.PostDataEntries {
		body = append(body, entry.Bytes...)
	}
	return r.Header("Content-Type"), body
}

// Header returns the value of one, or "".
func (r *Request) Header(name string) string {
	for have, value := range r.paused.Request.Headers {
		if strings.EqualFold(have, name) {
			return value
		}
	}
	return ""
}

// CloseEmptyPopup closes the tab that was opened for a dropped request, if one was.
func (r *Request) CloseEmptyPopup() {
	browser, id := session{r.session.link, r.session.ctx, ""}, proto.TargetTargetID(r.paused.FrameID)
	if found, err := (proto.TargetGetTargetInfo{TargetID: id}).Call(browser); err == nil && r.Document && found.TargetInfo.OpenerID != "" && found.TargetInfo.URL == "" {
		_, _ = proto.TargetCloseTarget{TargetID: id}.Call(browser) // it may be gone
	}
}

// IsTop reports whether it is for the page of a whole tab.
func (r *Request) IsTop() bool {
	if !r.Document {
		return false
	}
	found, err := proto.TargetGetTargetInfo{TargetID: proto.TargetTargetID(r.paused.FrameID)}.Call(session{r.session.link, r.session.ctx, ""})
	return err == nil && found.TargetInfo.Type == proto.TargetTargetInfoTypePage
}

// Hold keeps the request back also if its tab closes, and has it fail if the connection to
// the browser ends. Left to itself, a browser then sends all that it has paused.
func (r *Request) Hold() {
	c, release := r.checker, func() {}
	if socket, ok := r.session.wire.(*socket); ok { // a launched browser has no way out but our proxy
		done, withdraw := c.closing.need(r.session.ctx), socket.leaveLastWord(r.session.id, r.abort())
		release = func() {
			withdraw()
			done()
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.held = append(c.held, r)
	r.unhold = func() {
		release()
		c.mu.Lock()
		defer c.mu.Unlock()
		c.held = slices.DeleteFunc(c.held, func(other *Request) bool { return other == r })
	}
}

// abort leaves a tab on the page that it shows, where any other failure would put an error page.
func (r *Request) abort() proto.FetchFailRequest {
	return proto.FetchFailRequest{RequestID: r.paused.RequestID, ErrorReason: proto.NetworkErrorReasonAborted}
}

// Drop fails the request.
func (r *Request) Drop() {
	defer r.unhold()
	r.sighting.drop(r.abort().Call(r.session))
}

func (r *Request) block() {
	r.sighting.drop(proto.FetchFailRequest{RequestID: r.paused.RequestID, ErrorReason: proto.NetworkErrorReasonBlockedByClient}.Call(r.session))
}

func (r *Request) resume() error {
	return proto.FetchContinueRequest{RequestID: r.paused.RequestID}.Call(r.session)
}

// Send lets the request go, unchanged, or says why it did not.
func (r *Request) Send() error {
	defer r.unhold()
	if err := r.checker.resolve(r.session.ctx, r.URL); r.checker.refused(err) {
		if r.Document {
			r.checker.guard.OfferPrivate(r.URL, err)
		}
		r.block()
		return err
	}
	r.checker.notePassed(r)
	if !r.sighting.send(r.resume) {
		return errors.New("the page gave it up while it waited")
	}
	return nil
}

// A passage is a request that one session has let go. In the user's browser a
// worker or a new tab can be guarded by several, and each pauses it in turn.
type passage struct {
	request tool.Fingerprint
	by      proto.TargetSessionID
	at      time.Time
}

func (r *Request) fingerprint() tool.Fingerprint {
	_, body := r.Content()
	return tool.FingerprintOf([4]string{r.Method, r.paused.Request.URL, string(r.ID), string(body)})
}

func (c *checker) notePassed(r *Request) {
	if r.Method == http.MethodGet && !r.Document {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.passed = append(slices.DeleteFunc(c.passed, passage.isOld), passage{r.fingerprint(), r.session.id, time.Now()})
}

func (p passage) isOld() bool { return time.Since(p.at) > time.Second }

// hasPassed reports whether another session has just let the same request go.
func (c *checker) hasPassed(r *Request) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.ContainsFunc(c.passed, func(p passage) bool { return p.by != r.session.id && !p.isOld() && p.request == r.fingerprint() })
}

// dropHeld comes before the connection is closed.
func (c *checker) dropHeld() {
	c.mu.Lock()
	held := slices.Clone(c.held)
	c.mu.Unlock()
	for _, r := range held {
		_ = r.abort().Call(r.session) // its page may be gone
	}
}
