package proxy

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/net/http/httpproxy"
	socks "golang.org/x/net/proxy"
)

func environmentProxy() func(*url.URL) (*url.URL, error) {
	choose := httpproxy.FromEnvironment().ProxyFunc()
	return func(u *url.URL) (*url.URL, error) {
		upstream, err := choose(u)
		if err != nil { // its text may quote the password
			return nil, errors.New("HTTP_PROXY or HTTPS_PROXY is not a valid address; correct it and start again")
		}
		return upstream, nil
	}
}

// dialer adapts a function to the SOCKS package.
type dialer func(network, address string) (net.Conn, error)

func (d dialer) Dial(network, address string) (net.Conn, error) { return d(network, address) }

// through opens a tunnel to "host:port" by way of the user's proxy.
func (n Network) through(ctx context.Context, upstream *url.URL, target string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	conn, err := n.Dial(ctx, "tcp", net.JoinHostPort(upstream.Hostname(), portOf(upstream)))
	if err != nil {
		return nil, upstreamFailure(upstream, err)
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	tunnel, err := handshake(conn, upstream, target)
	if err != nil {
		conn.Close()
		return nil, upstreamFailure(upstream, err)
	}
	return tunnel, nil
}

func upstreamFailure(upstream *url.URL, err error) error {
	return fmt.Errorf("the proxy %s failed (%w); check HTTP_PROXY, HTTPS_PROXY and NO_PROXY", upstream.Host, err)
}

func handshake(conn net.Conn, upstream *url.URL, target string) (net.Conn, error) {
	switch upstream.Scheme {
	case "socks5", "socks5h":
		client, err := socks.FromURL(upstream, dialer(func(string, string) (net.Conn, error) { return conn, nil }))
		if err != nil {
			return nil, err
		}
		return client.Dial("tcp", target)
	case "https":
		conn = tls.Client(conn, &tls.Config{ServerName: upstream.Hostname()})
	}
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{}}
	if user := upstream.User; user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := request.Write(conn); err != nil {
		return nil, err
	}
	reader := bufio.NewReader(conn)
	response, err := http.ReadResponse(reader, request) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, statusError(response.StatusCode)
	}
	return bufferedConn{conn, reader}, nil
}

func statusError(code int) error {
	return fmt.Errorf("it answered %d %s", code, http.StatusText(code))
}

// A bufferedConn keeps the bytes that were read together with an HTTP header.
type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c bufferedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }
