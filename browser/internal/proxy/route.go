package proxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"chaperone/browser/guard"
)

// A Network is the way out. Tests replace its parts.
type Network struct {
	Lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)
	Dial   func(ctx context.Context, network, address string) (net.Conn, error)
	// Upstream returns the user's own proxy for a URL, or nil.
	Upstream func(*url.URL) (*url.URL, error)
}

// System returns the machine's network, with the proxy that the environment names.
func System() Network {
	return Network{
		Lookup:   net.DefaultResolver.LookupNetIP,
		Dial:     (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
		Upstream: environmentProxy(),
	}
}

// Resolve returns the addresses of a URL's host if the guard admits the URL
// and every one of them. Otherwise its error is a *guard.Refusal, or says why
// the lookup failed.
func (n Network) Resolve(ctx context.Context, g *guard.Guard, u *url.URL) ([]netip.Addr, error) {
	if err := g.CheckRequest(u); err != nil {
		return nil, err
	}
	addrs, err := n.addresses(ctx, u.Hostname())
	if err != nil {
		return nil, err
	}
	for _, addr := range addrs {
		if err := g.CheckAddress(u, addr); err != nil {
			return nil, err
		}
	}
	return addrs, nil
}

func (n Network) addresses(ctx context.Context, host string) ([]netip.Addr, error) {
	if addr, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{addr}, nil
	}
	// Browsers never ask a name server about these.
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}, nil
	}
	addrs, err := n.Lookup(ctx, "ip", host)
	if err != nil || len(addrs) == 0 {
		return nil, fmt.Errorf("the name %s was not found; check its spelling and the network", host)
	}
	return addrs, nil
}

// A route is a checked way to a host: its addresses, or the user's proxy.
type route struct {
	addrs    []netip.Addr
	port     string
	upstream *url.URL
}

func (n Network) route(ctx context.Context, g *guard.Guard, u *url.URL) (route, error) {
	addrs, err := n.Resolve(ctx, g, u)
	if _, refused := errors.AsType[*guard.Refusal](err); refused {
		return route{}, err
	}
	if len(addrs) == 0 || !addrs[0].IsLoopback() {
		// Behind a proxy, names often resolve only there, so a failed lookup is no obstacle.
		web := &url.URL{Scheme: strings.Replace(u.Scheme, "ws", "http", 1), Host: u.Host}
		if upstream, err := n.Upstream(web); upstream != nil || err != nil {
			return route{upstream: upstream}, err
		}
	}
	return route{addrs: addrs, port: portOf(u)}, err
}

var defaultPorts = map[string]string{"http": "80", "ws": "80", "https": "443", "wss": "443", "socks5": "1080", "socks5h": "1080"}

func portOf(u *url.URL) string { return cmp.Or(u.Port(), defaultPorts[u.Scheme]) }

// dial connects to the first of the route's addresses that answers. Each gets
// a short head start, so that a dead IPv6 route does not stall the page.
func (n Network) dial(ctx context.Context, r route) (net.Conn, error) {
	const headStart = 250 * time.Millisecond
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	won, failed := make(chan net.Conn), make(chan error, len(r.addrs))
	attempt := func(addr netip.Addr) {
		conn, err := n.Dial(ctx, "tcp", net.JoinHostPort(addr.Unmap().String(), r.port))
		if err != nil {
			failed <- err
			return
		}
		select {
		case won <- conn:
		case <-ctx.Done():
			conn.Close()
			failed <- ctx.Err()
		}
	}
	var first error
	for started, ended := 0, 0; ended < len(r.addrs); {
		var next <-chan time.Time
		if started < len(r.addrs) {
			go attempt(r.addrs[started])
			started++
			next = time.After(headStart)
		}
		select {
		case conn := <-won:
			return conn, nil
		case err := <-failed:
			first = cmp.Or(first, err)
			ended++
		case <-next:
		}
	}
	return nil, fmt.Errorf("the server did not answer (%w); check the address, or try later", first)
}
