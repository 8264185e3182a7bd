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
	lists      atomic.Pointer[lists]
	offline    bool
	lookup     func(ctx context.Context, network, host string) ([]netip.Addr, error)
	interfaces func() ([]net.Addr, error)
	exceptions atomic.Pointer[Exceptions]
}

type lists struct{ allowed, blocked, private []pattern }

// A Refusal is the error for an address that the rules forbid.
type Refusal struct {
	URL string
	// Reason names the host and the setting that would admit it. It holds no
	// other part of the URL, which a page may have written.
	Reason string
	// local marks the refusal of an address that an [Exception] can admit.
	local bool
}

func (r *Refusal) Error() string { return r.Reason }

// New returns a Guard, or an error that names the first bad pattern.
func New(rules Rules) (*Guard, error) {
	g := &Guard{offline: rules.Offline, lookup: net.DefaultResolver.LookupNetIP, interfaces: net.InterfaceAddrs}
	if err := g.Replace(rules); err != nil {
		return nil, err
	}
	return g, nil
}

// Replace gives the Guard the three lists of other Rules, unless one has a bad pattern.
func (g *Guard) Replace(rules Rules) (err error) {
	var l lists
	if l.allowed, err = compileAll("allowed_urls", rules.Allowed, true); err != nil {
		return err
	}
	if l.blocked, err = compileAll("blocked_urls", rules.Blocked, true); err != nil {
		return err
	}
	if l.private, err = compileAll("allow_private", rules.AllowPrivate, false); err != nil {
		return err
	}
	g.lists.Store(&l)
	return nil
}

// HasAllowList reports whether documents are limited to a list.
func (g *Guard) HasAllowList() bool { return len(g.lists.Load().allowed) > 0 }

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
		g.OfferPrivate(u, err)
		return err
	}
	if g.HasAllowList() && !matchAny(g.lists.Load().allowed, u) && !g.exceptions.Load().has(Exception{Site: u.Host}) {
		g.exceptions.Load().offer(Exception{Site: u.Host})
		return refuse(u, "%s is not on the list of allowed sites (%s); the user can add it to browser.allowed_urls",
			g.offList(u), summary(g.lists.Load().allowed))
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
func (g *Guard) Blocks(u *url.URL) bool { return matchAny(g.lists.Load().blocked, u) }

// CheckAddress returns a *Refusal if the URL's host may not be reached at an
// address that it resolved to.
func (g *Guard) CheckAddress(u *url.URL, addr netip.Addr) error {
	u, err := canonical(u, "http", "https", "ws", "wss")
	if err != nil {
		return err
	}
	switch private := g.isPrivate(addr); {
	case private && !g.admitsAt(u, addr):
		return refusePrivate(u, addr, fmt.Sprintf("leads to the private address %s", addr.Unmap()))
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
	for _, p := range g.lists.Load().blocked {
		if p.match(u) {
			return refuse(u, "%s is blocked by the pattern %q; the user can remove it from browser.blocked_urls", u.Host, p.text)
		}
	}
	if addr, ok := literal(u.Hostname()); ok && g.isPrivate(addr) && !g.admitsAt(u, addr) {
		return refusePrivate(u, addr, "is a private address")
	}
	return nil
}

// admits goes by the host as written. Were it to go by the resolved address,
// anyone could point a name of theirs at an admitted server and read from it.
func (g *Guard) admits(u *url.URL) bool {
	return matchAny(g.lists.Load().private, u) || g.exceptions.Load().has(Exception{Site: u.Host, Private: true})
}

// admitsAt keeps an Exception to the user's own computer and network. Only the settings admit a cloud's metadata.
func (g *Guard) admitsAt(u *url.URL, addr netip.Addr) bool {
	return matchAny(g.lists.Load().private, u) || isLocal(addr) && g.admits(u)
}

func refusePrivate(u *url.URL, addr netip.Addr, why string) error {
	refusal := refuse(u, "%s %s; the user can add %q to browser.allow_private", u.Host, why, hostPort(u))
	if refusal.local = isLocal(addr); refusal.local {
		refusal.Reason += ", or let it open for this run in Chaperone's window"
	}
	return refusal
}

// offList names what is missing from the list: the site, or only this part of it.
func (g *Guard) offList(u *url.URL) string {
	if slices.ContainsFunc(g.lists.Load().allowed, func(p pattern) bool { return p.matchHost(u.Hostname()) && p.scheme != "" }) {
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

func refuse(u *url.URL, format string, args ...any) *Refusal {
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
