package chrome

import (
	"testing"

	"golang.org/x/sys/windows"
)

// hearPackets reports false if another program has the loopback port. Package net sets an option that Wine refuses.
func hearPackets(t *testing.T, port int, heard func()) bool {
	udp, err := windows.Socket(windows.AF_INET, windows.SOCK_DGRAM, 0)
	must(t, err)
	t.Cleanup(func() { must(t, windows.Closesocket(udp)) })
	if windows.Bind(udp, &windows.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: port}) != nil {
		return false
	}
	go func() {
		for {
			if _, _, err := windows.Recvfrom(udp, make([]byte, 2048), 0); err != nil {
				return
			}
			heard()
		}
	}()
	return true
}
