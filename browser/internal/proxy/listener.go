package proxy

import "net"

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
