//go:build !linux

package proxy

import "net"

// belongsTo admits every caller, as only Linux's table of sockets is read.
func belongsTo(net.Conn, int) bool { return true }
