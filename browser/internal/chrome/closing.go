package chrome

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"chaperone/agent/tool"
)

// closingTime is how long after its tab has closed, or has let it go, a request may still turn up.
const closingTime = 10 * time.Second

// outliving are the types of request that a page can have outlive it.
var outliving = []proto.NetworkResourceType{proto.NetworkResourceTypeXHR, proto.NetworkResourceTypeFetch, proto.NetworkResourceTypePing}

// A closingGuard stands behind the tabs' own sessions in the user's browser. Such a session
// ends with its tab, lets go of what it has paused, and misses the page's last requests.
// The browser's session sees them next, and lasts. It cannot choose among tabs, so it
// pauses requests only while it is needed, and lets those of other tabs go at once.
type closingGuard struct {
	browser session
	checker *checker

	// switching keeps the changes of patterns in order.
	switching sync.Mutex
	needs     int
	on        bool

	mu sync.Mutex
	// frames are those of the guarded tabs, open or closed.
	frames    map[proto.PageFrameID]bool
	sightings []*sighting
}

// A sighting is a request that a tab's session has paused, and the browser's has not yet.
// Its fields need the guard's mu.
type sighting struct {
	guard   *closingGuard
	request tool.Fingerprint
	// admitted says that it is being sent.
	admitted bool
	// second is the same request, once the browser's session has paused it.
	second *Request
	// decided is closed once sent and ended are set.
	decided chan struct{}
	sent    bool
	ended   time.Time
}

// setPatterns is called one at a time. Only pages that load while there is some pattern can
// ever be intercepted, so to be off is to have one that matches nothing.
func (g *closingGuard) setPatterns(ctx context.Context, on bool) error {
	patterns := []*proto.FetchRequestPattern{{URLPattern: "none:"}}
	if on {
		for _, kind := range outliving {
			patterns = append(patterns, &proto.FetchRequestPattern{URLPattern: "http*", ResourceType: kind})
		}
	}
	ctx, cancel := context.WithTimeout(ctx, closingTime)
	defer cancel()
	err := proto.FetchEnable{Patterns: patterns}.Call(session{g.browser.link, ctx, g.browser.id})
	g.on = on && err == nil
	return err
}

// need turns the guard on until [closingTime] after done is called.
func (g *closingGuard) need(ctx context.Context) (done func()) {
	g.switching.Lock()
	defer g.switching.Unlock()
	if g.needs++; !g.on {
		_ = g.setPatterns(ctx, true) // a browser that does not answer fails the step too
	}
	return func() {
		time.AfterFunc(closingTime, func() {
			g.switching.Lock()
			defer g.switching.Unlock()
			if g.needs--; g.needs == 0 {
				_ = g.setPatterns(g.browser.ctx, false) // the browser may be gone
			}
		})
	}
}

func (g *closingGuard) noteFrame(id proto.PageFrameID) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if id != "" {
		g.frames[id] = true
	}
}

// note is told of each request that a tab's session pauses, before the browser's session can be.
func (g *closingGuard) note(r *Request) {
	if g.noteFrame(r.paused.FrameID); !slices.Contains(outliving, r.paused.ResourceType) {
		return
	}
	r.sighting = &sighting{guard: g, request: r.fingerprint(), decided: make(chan struct{})}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.sightings = append(slices.DeleteFunc(g.sightings, (*sighting).isOld), r.sighting)
}

func (s *sighting) isOld() bool { return !s.ended.IsZero() && time.Since(s.ended) > closingTime }

// answer deals with a request that the browser's session has paused.
func (g *closingGuard) answer(r *Request) {
	first, admitted, guarded := g.catch(r)
	switch {
	case first != nil:
		if !admitted {
			r.Hold()
			defer r.unhold()
		}
		if <-first.decided; first.sent {
			_ = r.resume() // it may have gone already, or been given up
		} else {
			_ = r.abort().Call(r.session)
		}
	case guarded:
		g.checker.answer(r)
	default:
		_ = r.resume()
	}
}

// catch returns the sighting of a request, if there was one, and whether it is from a guarded tab.
func (g *closingGuard) catch(r *Request) (first *sighting, admitted, guarded bool) {
	request := r.fingerprint()
	g.mu.Lock()
	defer g.mu.Unlock()
	i := slices.IndexFunc(g.sightings, func(s *sighting) bool { return s.request == request && !s.isOld() })
	if i < 0 {
		return nil, false, g.frames[r.paused.FrameID]
	}
	first = g.sightings[i]
	first.second, g.sightings = r, slices.Delete(g.sightings, i, i+1)
	return first, first.admitted, true
}

// send calls resume, and reports whether the request has gone, through either session. s may be nil.
func (s *sighting) send(resume func() error) bool {
	if s == nil {
		return resume() == nil
	}
	s.guard.mu.Lock()
	s.admitted = true
	s.guard.mu.Unlock()
	err := resume()
	if second := s.caught(); err != nil && second != nil {
		err = second.resume()
	}
	s.guard.mu.Lock()
	defer s.guard.mu.Unlock()
	s.sent, s.ended = err == nil, time.Now()
	close(s.decided)
	return s.sent
}

func (s *sighting) caught() *Request {
	s.guard.mu.Lock()
	defer s.guard.mu.Unlock()
	return s.second
}

// drop is told how the call that failed the request went. s may be nil.
func (s *sighting) drop(err error) {
	if s == nil {
		return
	}
	g := s.guard
	g.mu.Lock()
	defer g.mu.Unlock()
	if err == nil { // it will not turn up, and a later one like it is another
		g.sightings = slices.DeleteFunc(g.sightings, func(other *sighting) bool { return other == s })
	}
	s.ended = time.Now()
	close(s.decided)
}
