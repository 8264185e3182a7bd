package proxy

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
)

// belongsTo reports whether the other end of a loopback connection is a socket of a user's.
func belongsTo(conn net.Conn, uid int) bool {
	from, to := tableAddress(conn.RemoteAddr()), tableAddress(conn.LocalAddr())
	// The table is read in pieces, and may skip a line when other sockets close meanwhile.
	for range 3 {
		if owner, found := socketOwner(from, to); found {
			return owner == strconv.Itoa(uid)
		}
	}
	return false
}

func tableAddress(addr net.Addr) string {
	tcp := addr.(*net.TCPAddr)
	return fmt.Sprintf("%08X:%04X", binary.NativeEndian.Uint32(tcp.IP.To4()), tcp.Port)
}

func socketOwner(from, to string) (uid string, found bool) {
	const localField, remoteField, uidField, inodeField = 1, 2, 7, 9
	table, err := os.Open("/proc/net/tcp")
	if err != nil {
		return "", false
	}
	defer table.Close()
	for lines := bufio.NewScanner(table); lines.Scan(); {
		fields := strings.Fields(lines.Text())
		// A socket that its program has closed has no inode, and is listed as root's.
		if len(fields) > inodeField && fields[localField] == from && fields[remoteField] == to && fields[inodeField] != "0" {
			return fields[uidField], true
		}
	}
	return "", false
}
