package xconn

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/jezek/xgb"
)

const (
	cookieProtocol = "MIT-MAGIC-COOKIE-1"
	familyInternet = 0
	familyLocal    = 256
	familyWild     = 65535
	dialTimeout    = 10 * time.Second
)

// An Address names an X server. Empty fields mean the user's own.
type Address struct {
	Display   string
	Authority string
}

// A socket is a connection that has yet to introduce itself.
type socket struct {
	net.Conn
	screen int
	hello  []byte
}

// Write sends our greeting in place of the first one written. xgb would take
// its cookie from the process's XAUTHORITY, which cannot serve two displays.
func (s *socket) Write(p []byte) (int, error) {
	if s.hello == nil {
		return s.Conn.Write(p)
	}
	_, err := s.Conn.Write(s.hello)
	s.hello = nil
	return len(p), err
}

func (a Address) dial() (*socket, error) {
	display := cmp.Or(a.Display, os.Getenv("DISPLAY"))
	colon := strings.LastIndex(display, ":")
	number, screenText, _ := strings.Cut(display[colon+1:], ".")
	n, numberErr := strconv.ParseUint(number, 10, 15)
	screen, screenErr := strconv.ParseUint(cmp.Or(screenText, "0"), 10, 8)
	if colon < 0 || numberErr != nil || screenErr != nil {
		return nil, errors.New("that is not the name of a display, which looks like :0")
	}

	var conn net.Conn
	var err error
	switch host := display[:colon]; host {
	case "", "unix":
		path := "/tmp/.X11-unix/X" + number
		if conn, err = net.DialTimeout("unix", path, dialTimeout); err != nil {
			// With a private /tmp only the abstract socket can be reached.
			conn, err = net.DialTimeout("unix", "@"+path, dialTimeout)
		}
	default:
		conn, err = net.DialTimeout("tcp", net.JoinHostPort(host, strconv.Itoa(6000+int(n))), dialTimeout)
	}
	if err != nil {
		return nil, err
	}
	_ = conn.SetDeadline(time.Now().Add(dialTimeout))
	return &socket{Conn: conn, screen: int(screen), hello: greeting(a.cookie(number, conn.RemoteAddr()))}, nil
}

func greeting(cookie []byte) []byte {
	hello := []byte{'l', 0, 11, 0, 0, 0, 0, 0, 0, 0, 0, 0}
	if cookie == nil {
		return hello
	}
	xgb.Put16(hello[6:], uint16(len(cookieProtocol)))
	xgb.Put16(hello[8:], uint16(len(cookie)))
	for _, field := range [][]byte{[]byte(cookieProtocol), cookie} {
		hello = append(hello, field...)
		hello = append(hello, make([]byte, xgb.Pad(len(field))-len(field))...)
	}
	return hello
}

// cookie returns nil if there is none: the server may admit us without.
func (a Address) cookie(number string, server net.Addr) []byte {
	home, _ := os.UserHomeDir()
	data, _ := os.ReadFile(cmp.Or(a.Authority, os.Getenv("XAUTHORITY"), filepath.Join(home, ".Xauthority")))
	hostname, _ := os.Hostname()
	wantFamily, wantHost := uint16(familyLocal), []byte(hostname)
	if tcp, ok := server.(*net.TCPAddr); ok && !tcp.IP.IsLoopback() {
		wantFamily, wantHost = familyInternet, tcp.IP.To4()
	}

	entries := bytes.NewBuffer(data)
	short := func() uint16 {
		var b [2]byte
		copy(b[:], entries.Next(2))
		return binary.BigEndian.Uint16(b[:])
	}
	field := func() []byte { return entries.Next(int(short())) }
	for entries.Len() > 0 {
		family, host, display, protocol, cookie := short(), field(), string(field()), string(field()), field()
		here := family == familyWild || family == wantFamily && bytes.Equal(host, wantHost)
		if here && (display == "" || display == number) && protocol == cookieProtocol {
			return cookie
		}
	}
	return nil
}

// Authority returns the content of an authority file that offers the cookie to
// any display, since a server's number is known only after it has read the file.
func Authority(cookie []byte) []byte {
	data := binary.BigEndian.AppendUint16(nil, familyWild)
	for _, field := range [][]byte{nil, nil, []byte(cookieProtocol), cookie} {
		data = append(binary.BigEndian.AppendUint16(data, uint16(len(field))), field...)
	}
	return data
}

// DialRaw returns another connection to the same server, for a request that has
// many replies. It is authenticated and little-endian, and xgb does not read it.
func (c *Conn) DialRaw() (net.Conn, error) {
	s, err := c.address.dial()
	if err != nil {
		return nil, c.address.explain(err)
	}
	if err := s.greet(); err != nil {
		s.Close()
		return nil, c.address.explain(err)
	}
	_ = s.SetDeadline(time.Time{})
	return s.Conn, nil
}

func (s *socket) greet() error {
	if _, err := s.Conn.Write(s.hello); err != nil {
		return err
	}
	var head [8]byte
	if _, err := io.ReadFull(s, head[:]); err != nil {
		return err
	}
	if head[0] != 1 {
		return errors.New("the server refused the connection")
	}
	_, err := io.CopyN(io.Discard, s, 4*int64(xgb.Get16(head[6:])))
	return err
}

func (a Address) explain(err error) error {
	return fmt.Errorf("cannot connect to the X display %q; check DISPLAY and XAUTHORITY: %w",
		cmp.Or(a.Display, os.Getenv("DISPLAY")), err)
}
