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
	// debugPort, if the browser has one, is set before any request is judged.
	debugPort string

	mu sync.Mutex
	// visits holds the hosts that pages were allowed to ask for, which tells
	// their connections from the browser's own.
	visits map[string]visit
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
	Request      struct{ URL string }
}

func readPaused(event *cdp.Event) (paused pausedRequest, ok bool) {
	ok = event.Method == "Fetch.requestPaused" && json.Unmarshal(event.Params, &paused) == nil
	return paused, ok
}

func intercept(s session) error {
	return proto.FetchEnable{Patterns: []*proto.FetchRequestPattern{{URLPattern: "*"}}}.Call(s)
}

// answer lets a paused request go on, or fails it. Errors in answering mean
// that the request or its page is gone.
func (c *checker) answer(s session, paused pausedRequest) {
	if c.refused(c.check(s.ctx, paused)) {
		_ = proto.FetchFailRequest{RequestID: paused.RequestID, ErrorReason: proto.NetworkErrorReasonBlockedByClient}.Call(s)
		return
	}
	_ = proto.FetchContinueRequest{RequestID: paused.RequestID}.Call(s)
}

func (c *checker) check(ctx context.Context, paused pausedRequest) error {
	switch scheme, _, _ := strings.Cut(paused.Request.URL, ":"); scheme {
	case "blob", "data", "chrome", "chrome-extension", "chrome-untrusted", "devtools", "edge":
		return nil // these never leave the browser, and its PDF viewer is made of them
	}
	u, err := guard.Parse(paused.Request.URL)
	if err != nil {
		return &guard.Refusal{URL: paused.Request.URL, Reason: "a page asked for an address that has no valid host"}
	}
	if paused.ResourceType == proto.NetworkResourceTypeDocument {
		if err := c.guard.CheckDocument(u); err != nil {
			return err
		}
	}
	if err := c.guard.CheckRequest(u); err != nil {
		return err
	}
	return c.resolve(ctx, u)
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
