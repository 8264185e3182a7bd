package guard

import (
	"slices"
	"sync"
)

// Exceptions are sites that the user adds to the list of allowed ones for a
// while. They lift no other rule. They are safe for concurrent use.
type Exceptions struct {
	guard   *Guard
	offList func(site string)

	mu               sync.Mutex
	offered, allowed []string
}

// maxOffered bounds what a page full of frames can put before the user.
const maxOffered = 30

// Except replaces the Guard's exceptions with none. Until they are closed,
// offList is told once of each site that only the list keeps out. It must not block.
func (g *Guard) Except(offList func(site string)) *Exceptions {
	e := &Exceptions{guard: g, offList: offList}
	g.exceptions.Store(e)
	return e
}

// Allow admits a site, as offList was told it, and none of its subdomains.
func (e *Exceptions) Allow(site string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.allowed = append(e.allowed, site)
}

// Close ends the exceptions.
func (e *Exceptions) Close() { e.guard.exceptions.CompareAndSwap(e, nil) }

// admit reports whether a site that is off the list may be opened.
func (e *Exceptions) admit(site string) bool {
	if e == nil {
		return false
	}
	e.mu.Lock()
	allowed := slices.Contains(e.allowed, site)
	fresh := !allowed && !slices.Contains(e.offered, site) && len(e.offered) < maxOffered
	if fresh {
		e.offered = append(e.offered, site)
	}
	e.mu.Unlock()
	if fresh {
		e.offList(site)
	}
	return allowed
}
