package guard

import (
	"errors"
	"net/url"
	"slices"
	"sync"
)

// An Exception lifts one refusal of one site, and none of its subdomains.
type Exception struct {
	Site string
	// Private says that it is refused for its address, and not for being off the list of allowed sites.
	Private bool
}

// Exceptions are what the user admits for a while. They lift no other rule, and are safe for concurrent use.
type Exceptions struct {
	guard   *Guard
	onOffer func(Exception)

	mu               sync.Mutex
	offered, allowed []Exception
}

// maxOffered bounds what a page full of frames can put before the user.
const maxOffered = 30

// Except replaces the Guard's exceptions with none. Until they are closed, offer
// is told once of each that would have let a page open. It must not block.
func (g *Guard) Except(offer func(Exception)) *Exceptions {
	e := &Exceptions{guard: g, onOffer: offer}
	g.exceptions.Store(e)
	return e
}

// OfferPrivate offers the Exception that would lift the refusal of a page's private address, if err is one.
func (g *Guard) OfferPrivate(u *url.URL, err error) {
	if refusal, ok := errors.AsType[*Refusal](err); ok && refusal.local {
		g.exceptions.Load().offer(Exception{Site: u.Host, Private: true})
	}
}

// Allow makes an exception.
func (e *Exceptions) Allow(exception Exception) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.allowed = append(e.allowed, exception)
}

// Close ends the exceptions.
func (e *Exceptions) Close() { e.guard.exceptions.CompareAndSwap(e, nil) }

func (e *Exceptions) has(exception Exception) bool {
	if e == nil {
		return false
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Contains(e.allowed, exception)
}

func (e *Exceptions) offer(exception Exception) {
	if e == nil {
		return
	}
	e.mu.Lock()
	fresh := !slices.Contains(e.offered, exception) && len(e.offered) < maxOffered
	if fresh {
		e.offered = append(e.offered, exception)
	}
	e.mu.Unlock()
	if fresh {
		e.onOffer(exception)
	}
}
