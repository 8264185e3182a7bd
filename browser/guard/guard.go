// Package guard holds the rules that say which addresses a browser may reach.
// It only decides: the browser package applies its verdicts to requests and
// connections.
package guard

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
)

// Rules are the user's lists of URL patterns. The zero value allows every
// public address and no private one.
type Rules struct {
	// Allowed, if not empty, lists the only documents that may be opened.
	Allowed []string
	// Blocked lists what no request may reach.
	Blocked []string
	// AllowPrivate lists the hosts that may have a private address.
	AllowPrivate []string
	// Offline makes all but AllowPrivate unreachable, with no other name looked up.
	Offline bool
}

// A Guard applies Rules. It is safe for concurrent use.
type Guard struct {
	allowed, blocked, private []pattern
	offline                   bool
	lookup                    func(ctx context.Context, network, host string) ([]netip.Addr, error)
	interfaces                func() ([]net.Addr, error)
	exceptions                atomic.Pointer[Exceptions]
}

// A Refusal is the error for an address that the rules forbid.
type Refusal struct {
	URL string
	// Reason names the host and the setting that would admit it. It holds no
	// other part of the URL, which a page may have written.
	Reason string
}

func (r *Refusal) Error() string { return r.Reason }

// New returns a Guard, or an error that names the first bad pattern.
func New(rules Rules) (*Guard, error) {
	g := &Guard{offline: rules.Offline, lookup: net.DefaultResolver.LookupNetIP, interfaces: net.InterfaceAddrs}
	var err error
	if g.allowed, err = compileAll("allowed_urls", rules.Allowed, true); err != nil {
		return nil, err
	}
	if g.blocked, err = compileAll("blocked_urls", rules.Blocked, true); err != nil {
		return nil, err
	}
	if g.private, err = compileAll("allow_private", rules.AllowPrivate, false); err != nil {
		return nil, err
	}
	return g, nil
}

// HasAllowList reports whether documents are limited to a list.
func (g *Guard) HasAllowList() bool { return len(g.allowed) > 0 }

// CheckDocument returns a *Refusal if the URL may not be opened as a page,
// frame or download. It looks up no name, so a URL that passes may still be
// refused for the address that it resolves to.
func (g *Guard) CheckDocument(u *url.URL) error {
	if u.Scheme == "about" && u.Opaque == "blank" {
		return nil
	}
	u, err := canonical(u, "http", "https")
	if err != nil {
		return err
	}
	if err := g.checkListed(u); err != nil {
		return err
	}
	if g.HasAllowList() && !matchAny(g.allowed, u) && !g.exceptions.Load().admit(u.Host) {
		return refuse(u, "%s is not on the list of allowed sites (%s); the user can add it to browser.allowed_urls",
			g.offList(u), summary(g.allowed))
	}
	return nil
}

// CheckRequest returns a *Refusal if no request may be sent to the URL. It
// looks up no name. A URL with no path stands for a tunnel, whose requests
// cannot be seen: only a pattern that covers its whole site blocks it.
func (g *Guard) CheckRequest(u *url.URL) error {
	tunnel := u.Path == ""
	u, err := canonical(u, "http", "https", "ws", "wss")
	if err != nil {
		return err
	}
	if tunnel {
		u.Path = ""
	}
	if err := g.checkListed(u); err != nil {
		return err
	}
	if g.offline && !g.admits(u) {
		return refuseOffline(u)
	}
	return nil
}

// Blocks reports whether Blocked matches a URL that came from Parse.
func (g *Guard) Blocks(u *url.URL) bool { return matchAny(g.blocked, u) }

// CheckAddress returns a *Refusal if the URL's host may not be reached at an
// address that it resolved to.
func (g *Guard) CheckAddress(u *url.URL, addr netip.Addr) error {
	u, err := canonical(u, "http", "https", "ws", "wss")
	if err != nil {
		return err
	}
	switch private := g.isPrivate(addr); {
	case private && !g.admits(u):
		return refuse(u, "%s leads to the private address %s; the user can add %q to browser.allow_private",
			u.Host, addr.Unmap(), hostPort(u))
	case !private && g.offline:
		return refuseOffline(u)
	}
	return nil
}

// AdmitsPrivate reports whether the URL leads to a private address that
// AllowPrivate admits. It looks up a name only if a pattern there matches it.
func (g *Guard) AdmitsPrivate(ctx context.Context, u *url.URL) bool {
	u, err := canonical(u, "http", "https", "ws", "wss")
	if err != nil || !g.admits(u) {
		return false
	}
	if addr, ok := literal(u.Hostname()); ok {
		return g.isPrivate(addr)
	}
	// A name that fails now may resolve when it is dialled, so doubt counts as private.
	addrs, err := g.lookup(ctx, "ip", u.Hostname())
	return err != nil || slices.ContainsFunc(addrs, g.isPrivate)
}

// checkListed applies the rules that govern every request.
func (g *Guard) checkListed(u *url.URL) error {
	for _, p := range g.blocked {
		if p.match(u) {
			return refuse(u, "%s is blocked by the pattern %q; the user can remove it from browser.blocked_urls", u.Host, p.text)
		}
	}
	if addr, ok := literal(u.Hostname()); ok && g.isPrivate(addr) && !g.admits(u) {
		return refuse(u, "%s is a private address; the user can add %q to browser.allow_private", u.Host, hostPort(u))
	}
	return nil
}

// admits goes by the host as written. Were it to go by the resolved address,
// anyone could point a name of theirs at an admitted server and read from it.
func (g *Guard) admits(u *url.URL) bool { return matchAny(g.private, u) }

// offList names what is missing from the list: the site, or only this part of it.
func (g *Guard) offList(u *url.URL) string {
	if slices.ContainsFunc(g.allowed, func(p pattern) bool { return p.matchHost(u.Hostname()) && p.scheme != "" }) {
		return "this address on " + u.Host
	}
	return u.Host
}

// canonical reads the URL again, since it may not have come from Parse.
func canonical(u *url.URL, schemes ...string) (*url.URL, error) {
	if !slices.Contains(schemes, strings.ToLower(u.Scheme)) {
		return nil, refuse(u, "%.20s: addresses cannot be opened; use an http or https address", u.Scheme)
	}
	parsed, err := Parse(u.String())
	if err != nil {
		return nil, refuse(u, "the address has no valid host and port; check its spelling")
	}
	return parsed, nil
}

func refuse(u *url.URL, format string, args ...any) error {
	shown := *u
	shown.User = nil // a refusal is recorded, and a password must not be
	return &Refusal{URL: shown.String(), Reason: fmt.Sprintf(format, args...)}
}

func refuseOffline(u *url.URL) error {
	return refuse(u, "%s cannot be reached, because this run has no network", u.Host)
}

func hostPort(u *url.URL) string { return net.JoinHostPort(u.Hostname(), port(u)) }

func summary(patterns []pattern) string {
	const most = 20
	var texts []string
	for _, p := range patterns[:min(len(patterns), most)] {
		texts = append(texts, p.text)
	}
	if more := len(patterns) - most; more > 0 {
		texts = append(texts, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(texts, ", ")
}
