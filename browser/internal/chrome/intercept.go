package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"chaperone/browser/guard"
	"chaperone/browser/internal/proxy"
)

// A checker judges the requests of pages, and reports the refusals.
type checker struct {
	guard     *guard.Guard
	network   proxy.Network
	onRefusal func(guard.Refusal)
	gate      func(*Request)
	// debugPort, if the browser has one, is set before any request is judged.
	debugPort string
	// closing is nil in launch mode. It is set before any request is judged.
	closing *closingGuard

	mu sync.Mutex
	// visits holds the hosts that pages were allowed to ask for, which tells
	// their connections from the browser's own.
	visits map[string]visit
	held   []*Request
	// passed are the requests of the last moment that could have been held.
	passed []passage
}

type visit struct {
	resolved time.Time
	failure  error
}

func newChecker(g *guard.Guard, network proxy.Network, onRefusal func(guard.Refusal)) *checker {
	return &checker{guard: g, network: network, onRefusal: onRefusal, visits: map[string]visit{}}
}

// pausedRequest is the part of Fetch.requestPaused that matters here. Rod's
// own type would fail to decode if any other field changed.
type pausedRequest struct {
	RequestID    proto.FetchRequestID
	ResourceType proto.NetworkResourceType
	FrameID      proto.PageFrameID
	NetworkID    proto.NetworkRequestID
	Request      struct {
		URL, Method     string
		Headers         map[string]string
		PostDataEntries []struct{ Bytes []byte }
	}
}

func readPaused(event *cdp.Event) (paused pausedRequest, ok bool) {
	ok = event.Method == "Fetch.requestPaused" && json.Unmarshal(event.Params, &paused) == nil
	return paused, ok
}

func intercept(s session) error {
	return proto.FetchEnable{Patterns: []*proto.FetchRequestPattern{{URLPattern: "*"}}}.Call(s)
}

func (c *checker) newRequest(s session, paused pausedRequest) *Request {
	return &Request{
		Method: paused.Request.Method, ID: paused.NetworkID, checker: c, session: s, paused: paused, unhold: func() {},
		Document: paused.ResourceType == proto.NetworkResourceTypeDocument,
		Beacon:   paused.ResourceType == proto.NetworkResourceTypePing || paused.ResourceType == proto.NetworkResourceTypeCSPViolationReport,
	}
}

// answer fails a paused request that the rules refuse, and passes any other to
// the gate. Errors in answering mean that the request or its page is gone.
func (c *checker) answer(r *Request) {
	switch scheme, _, _ := strings.Cut(r.paused.Request.URL, ":"); scheme {
	case "blob", "data", "chrome", "chrome-extension", "chrome-untrusted", "devtools", "edge":
		r.sighting.send(r.resume) // these never leave the browser, and its PDF viewer is made of them
		return
	}
	switch {
	case c.refused(c.check(r)):
		r.block()
	case c.gate != nil && !c.hasPassed(r):
		c.gate(r)
	default:
		_ = r.Send() // a refusal has been reported
	}
}

// check reads a request's address, and applies the rules that need no lookup.
func (c *checker) check(r *Request) (err error) {
	if r.URL, err = guard.Parse(r.paused.Request.URL); err != nil {
		return &guard.Refusal{URL: r.paused.Request.URL, Reason: "a page asked for an address that has no valid host"}
	}
	if r.Document {
		if err := c.guard.CheckDocument(r.URL); err != nil {
			return err
		}
	}
	return c.guard.CheckRequest(r.URL)
}

// resolve checks the host's addresses, though not anew for each of a page's
// many requests. A name that is not found is left to the proxy or the browser.
func (c *checker) resolve(ctx context.Context, u *url.URL) error {
	const fresh = 10 * time.Second
	c.mu.Lock()
	last := c.visits[origin(u)]
	c.mu.Unlock()
	if time.Since(last.resolved) < fresh {
		return nil
	}
	addrs, err := c.network.Resolve(ctx, c.guard, u)
	if _, refused := errors.AsType[*guard.Refusal](err); refused {
		return err
	}
	// Its pages list and close every tab, with no verdict.
	if c.debugPort != "" && u.Port() == c.debugPort && slices.ContainsFunc(addrs, isThisComputer) {
		return &guard.Refusal{URL: origin(u), Reason: u.Host + " is the browser's own debugging port, which no setting admits"}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.visits[origin(u)] = visit{resolved: time.Now()}
	return nil
}

func isThisComputer(addr netip.Addr) bool { return addr.IsLoopback() || addr.Unmap().IsUnspecified() }

func origin(u *url.URL) string { return u.Scheme + "://" + u.Host }

// refused reports whether err is a refusal, and passes it on if so.
func (c *checker) refused(err error) bool {
	refusal, ok := errors.AsType[*guard.Refusal](err)
	if ok && c.onRefusal != nil {
		c.onRefusal(*refusal)
	}
	return ok
}

// dialled hears how the proxy fared with a host.
func (c *checker) dialled(u *url.URL, err error) {
	c.mu.Lock()
	v, byPage := c.visits[origin(u)]
	if byPage {
		v.failure = err
		c.visits[origin(u)] = v
	}
	c.mu.Unlock()
	if byPage {
		c.refused(err)
	}
}

func (c *checker) failure(u *url.URL) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.visits[origin(u)].failure
}
