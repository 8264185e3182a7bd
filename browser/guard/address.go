package guard

import (
	"net"
	"net/netip"
	"slices"
	"strings"
)

var privateV4 = prefixes(
	"0.0.0.0/8",        // unspecified, which most systems treat as loopback
	"10.0.0.0/8",       // private
	"100.64.0.0/10",    // carrier-grade NAT, VPNs and Alibaba's metadata
	"127.0.0.0/8",      // loopback
	"168.63.129.16/32", // Azure's platform services
	"169.254.0.0/16",   // link-local, and most clouds' metadata
	"172.16.0.0/12",    // private
	"192.0.0.0/24",     // protocol assignments and Oracle's metadata
	"192.168.0.0/16",   // private
	"198.18.0.0/15",    // benchmarking, used inside some networks
	"224.0.0.0/3",      // multicast, reserved and broadcast
)

var (
	globalV6  = netip.MustParsePrefix("2000::/3")
	nat64     = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour = netip.MustParsePrefix("2002::/16")
	teredo    = netip.MustParsePrefix("2001::/32")
)

func prefixes(texts ...string) []netip.Prefix {
	var out []netip.Prefix
	for _, text := range texts {
		out = append(out, netip.MustParsePrefix(text))
	}
	return out
}

// isPrivate reports whether an address is anything but a host on the public
// internet. An IPv6 address that carries an IPv4 one is judged by that.
func isPrivate(addr netip.Addr) bool {
	addr = addr.WithZone("").Unmap()
	b := addr.As16()
	switch {
	case addr.Is4():
		return slices.ContainsFunc(privateV4, func(p netip.Prefix) bool { return p.Contains(addr) })
	case nat64.Contains(addr):
		return isPrivate(netip.AddrFrom4([4]byte(b[12:])))
	case sixToFour.Contains(addr):
		return isPrivate(netip.AddrFrom4([4]byte(b[2:6])))
	}
	return teredo.Contains(addr) || !globalV6.Contains(addr)
}

// isPrivate also counts the public addresses that lead to this computer, and with
// IPv6, where a home network has public ones, to its neighbours and its router.
func (g *Guard) isPrivate(addr netip.Addr) bool {
	if isPrivate(addr) {
		return true
	}
	addr = addr.WithZone("").Unmap()
	own, _ := g.interfaces() // a computer that cannot list them is left with the fixed ranges
	return slices.ContainsFunc(own, func(a net.Addr) bool {
		network, err := netip.ParsePrefix(a.String())
		return err == nil && (network.Addr() == addr || addr.Is6() && netip.PrefixFrom(network.Addr(), homeNetworkBits).Contains(addr))
	})
}

// homeNetworkBits is the size of an IPv6 network, whatever an interface says of its own address.
const homeNetworkBits = 64

// literal returns the address of a canonical host that needs no lookup.
func literal(host string) (netip.Addr, bool) {
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return netip.AddrFrom4([4]byte{127, 0, 0, 1}), true
	}
	addr, err := netip.ParseAddr(host)
	return addr, err == nil
}

// isLocal reports whether a private address is one that people run things on themselves.
func isLocal(addr netip.Addr) bool {
	addr = addr.WithZone("").Unmap()
	return addr.IsLoopback() || addr.IsPrivate() && addr != netip.MustParseAddr("fd00:ec2::254") // Amazon's metadata
}
