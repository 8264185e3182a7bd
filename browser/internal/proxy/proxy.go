// Package proxy is the local HTTP proxy that a launched browser must use. It
// resolves each host once, has the guard check the result, and dials the very
// address that was checked.
package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"os"
	"time"

	"chaperone/browser/guard"
)

// Options configure a Proxy. All are required.
type Options struct {
	Guard   *guard.Guard
	Network Network
	// Sockets marks the proxy that gets WebSockets, and nothing else.
	Sockets bool
	// Report is told, from any goroutine, how each attempt to reach a URL
	// ended: with nil, a *guard.Refusal or a failure.
	Report func(*url.URL, error)
}

// A Proxy listens on loopback until it is closed. On Linux it serves only this user's programs.
type Proxy struct {
	Options
	// Addr is the "host:port" to give the browser.
	Addr string

	server    *http.Server
	transport *http.Transport
	stop      context.CancelFunc
}

type routeKey struct{}

var silent = log.New(io.Discard, "", 0)

// Start listens on a free loopback port.
func Start(options Options) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("the browser's guard cannot listen on 127.0.0.1: %w; check the firewall", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	p := &Proxy{Options: options, Addr: listener.Addr().String(), stop: stop}
	p.transport = &http.Transport{
		Proxy: func(r *http.Request) (*url.URL, error) { return r.Context().Value(routeKey{}).(route).upstream, nil },
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			if r := ctx.Value(routeKey{}).(route); r.upstream == nil {
				return p.Network.dial(ctx, r)
			}
			return p.Network.Dial(ctx, network, address)
		},
		DisableCompression:  true,
		MaxIdleConnsPerHost: 6,
		IdleConnTimeout:     time.Minute,
	}
	p.server = &http.Server{
		Handler:     http.HandlerFunc(p.serve),
		BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog:    silent,
	}
	go p.server.Serve(userListener{listener, os.Geteuid()}) //nolint:errcheck // it ends with an error when closed
	return p, nil
}

// Close ends the proxy and every connection through it.
func (p *Proxy) Close() {
	p.stop()
	p.server.Close()
	p.transport.CloseIdleConnections()
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Method == http.MethodConnect:
		p.tunnel(w, r)
	case r.URL.Scheme == "http":
		p.forward(w, r)
	default:
		http.Error(w, "This is the proxy of Chaperone's browser. It serves no pages.", http.StatusBadRequest)
	}
}

// forward passes on a plain HTTP request. On failure it drops the connection,
// because the browser would take any answer for the site's own.
func (p *Proxy) forward(w http.ResponseWriter, r *http.Request) {
	u, err := guard.Parse(r.RequestURI)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	way, err := p.Network.route(r.Context(), p.Guard, u)
	fail := func(_ http.ResponseWriter, _ *http.Request, err error) {
		if way.upstream != nil {
			err = upstreamFailure(way.upstream, err)
		}
		if r.Context().Err() == nil {
			p.Report(u, err)
		}
		panic(http.ErrAbortHandler)
	}
	if err != nil {
		fail(w, r, err)
	}
	w.Header()["Content-Type"] = nil // or the server would guess one
	// Otherwise an answer's first byte would close the request's body, which may still be on its way.
	control := http.NewResponseController(w)
	_ = control.EnableFullDuplex()
	relay := httputil.ReverseProxy{
		// ReverseProxy drops the parts of a query that Go cannot parse.
		Rewrite:       func(pr *httputil.ProxyRequest) { pr.Out.URL.RawQuery = pr.In.URL.RawQuery },
		Transport:     p.transport,
		FlushInterval: -1,
		ErrorLog:      silent,
		ErrorHandler:  fail,
		ModifyResponse: func(response *http.Response) error {
			if response.StatusCode == http.StatusProxyAuthRequired {
				return statusError(response.StatusCode)
			}
			p.Report(u, nil)
			return nil
		},
	}
	relay.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), routeKey{}, way)))
	_ = control.Flush()
	r.Body.Close() // left to the server, an unread rest would cost the connection
}

func (p *Proxy) tunnel(w http.ResponseWriter, r *http.Request) {
	u, err := p.siteOf(r.Host)
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	server, err := p.open(r.Context(), u)
	if r.Context().Err() == nil {
		p.Report(u, err)
	}
	if _, refused := errors.AsType[*guard.Refusal](err); refused {
		w.WriteHeader(http.StatusForbidden)
		return
	} else if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	hangUp := func() { client.Close(); server.Close() }
	defer context.AfterFunc(r.Context(), hangUp)()
	if _, err := io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}
	// However either direction ends, the tunnel is over: browsers do not half-close.
	go func() {
		_, _ = io.Copy(server, buffered.Reader)
		hangUp()
	}()
	_, _ = io.Copy(client, server)
}

func (p *Proxy) open(ctx context.Context, u *url.URL) (net.Conn, error) {
	way, err := p.Network.route(ctx, p.Guard, u)
	switch {
	case err != nil:
		return nil, err
	case way.upstream != nil:
		return p.Network.through(ctx, way.upstream, net.JoinHostPort(u.Hostname(), portOf(u)))
	}
	return p.Network.dial(ctx, way)
}

// siteOf returns the URL that stands for a tunnel to "host:port".
func (p *Proxy) siteOf(target string) (*url.URL, error) {
	if !p.Sockets {
		return tunnelURL("https", target)
	}
	secure, err := tunnelURL("wss", target)
	if err != nil {
		return nil, err
	}
	plain, err := tunnelURL("ws", target)
	if err != nil {
		return nil, err
	}
	// A WebSocket's tunnel does not show its scheme. A pattern of blocked_urls
	// for either refuses it, and one of allow_private for either admits it.
	admitted := p.Guard.CheckAddress(plain, netip.IPv6Loopback()) == nil
	if !p.Guard.Blocks(secure) && (p.Guard.Blocks(plain) || admitted || portOf(plain) == "80") {
		return plain, nil
	}
	return secure, nil
}

func tunnelURL(scheme, target string) (*url.URL, error) {
	u, err := guard.Parse(scheme + "://" + target)
	if err != nil {
		return nil, err
	}
	return &url.URL{Scheme: scheme, Host: u.Host}, nil
}

// A userListener hangs up on the programs of other users. Any of them can reach
// a loopback port, and would get the private addresses and the proxy of ours.
// A password would not do, as the browser for signing in could not be given one.
type userListener struct {
	net.Listener
	uid int
}

func (l userListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil || belongsTo(conn, l.uid) {
			return conn, err
		}
		conn.Close()
	}
}
