package chrome

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/go-rod/rod/lib/cdp"
)

func (c *Chrome) connect(ctx context.Context, address string) (err error) {
	everyday := address == Everyday
	if everyday {
		if address, err = c.everydayAddress(ctx); err != nil {
			return err
		}
	}
	u, err := loopbackURL(address)
	if err != nil {
		return err
	}
	failed := func(err error) error {
		if everyday {
			return notLetIn(err)
		}
		return fmt.Errorf("no browser answers at %s (%w); start one with --remote-debugging-port=%s and a --user-data-dir of its own",
			u.Host, err, u.Port())
	}
	if u.Scheme == "http" || u.Path == "" || u.Path == "/" {
		if u.Path, err = socketPath(ctx, u.Host); err != nil {
			return failed(err)
		}
	}
	w, err := dialSocket(ctx, "ws://"+u.Host+u.Path)
	if err != nil {
		return failed(err)
	}
	c.onClose(func() error {
		w.Close()
		<-c.link.done
		return nil
	})
	c.checker.debugPort = u.Port()
	own, err := c.attach(ctx, w)
	if err != nil {
		return failed(err)
	}
	c.tabs, err = guardTabs(ctx, own, c.checker)
	return err
}

// loopbackURL reads cdp_url. The protocol has neither encryption nor a
// password, so it must not cross a network.
func loopbackURL(address string) (*url.URL, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "ws" || u.Port() == "" {
		return nil, fmt.Errorf("browser.cdp_url is %q; write it as http://127.0.0.1:9222", address)
	}
	if strings.EqualFold(u.Hostname(), "localhost") {
		u.Host = "127.0.0.1:" + u.Port()
	}
	if addr, err := netip.ParseAddr(u.Hostname()); err != nil || !addr.IsLoopback() {
		return nil, fmt.Errorf("browser.cdp_url names %s, but the debugging port must stay on this computer; use http://127.0.0.1:%s",
			u.Hostname(), u.Port())
	}
	return u, nil
}

// socketPath asks the browser for its endpoint. Only the path is taken from
// the answer, and no proxy or redirect is followed, so it stays on loopback.
func socketPath(ctx context.Context, host string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+host+"/json/version", nil)
	if err != nil {
		return "", err
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	if json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&version) == nil {
		if u, err := url.Parse(version.WebSocketDebuggerURL); err == nil && u.Path != "" {
			return u.Path, nil
		}
	}
	return "", errors.New("another program has that port")
}

// A held connection is a cdp.Dialer that is already connected.
type held struct{ conn net.Conn }

func (h held) DialContext(context.Context, string, string) (net.Conn, error) { return h.conn, nil }

// A socket is the wire to the user's own browser.
type socket struct {
	*cdp.WebSocket
	conn net.Conn
}

func dialSocket(ctx context.Context, address string) (wire, error) {
	u, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", u.Host)
	if err != nil {
		return nil, err
	}
	// Rod's handshake does not watch the context.
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	socket := &socket{&cdp.WebSocket{Dialer: held{conn}}, conn}
	key := base64.StdEncoding.EncodeToString([]byte(rand.Text()[:16]))
	if err := socket.Connect(ctx, address, http.Header{"Sec-WebSocket-Key": {key}}); err != nil {
		conn.Close()
		return nil, err
	}
	return socket, nil
}
