//go:build unix

package chrome

import (
	"net"
	"testing"
)

// hearPackets reports false if another program has the loopback port.
func hearPackets(t *testing.T, port int, heard func()) bool {
	udp, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return false
	}
	t.Cleanup(func() { udp.Close() })
	go func() {
		for {
			if _, _, err := udp.ReadFrom(make([]byte, 2048)); err != nil {
				return
			}
			heard()
		}
	}()
	return true
}
