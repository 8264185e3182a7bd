package guard

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// Browsers accept underscores and hyphens anywhere, which idna.Lookup does not.
var names = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false), idna.CheckHyphens(false))

// splitPort cuts "host:port", where the host may be an IPv6 address in brackets.
func splitPort(authority string) (host, port string) {
	if i := strings.LastIndexByte(authority, ':'); i > strings.LastIndexByte(authority, ']') {
		return authority[:i], authority[i+1:]
	}
	return authority, ""
}

func parsePort(text string) (string, error) {
	n, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return "", errors.New("its port is not a number up to 65535")
	}
	return strconv.FormatUint(n, 10), nil
}

// parseHost returns the one spelling of a host: a name in lower-case ASCII
// with no final dot, or an IP address with no brackets.
func parseHost(text string) (string, error) {
	if inner, ok := strings.CutPrefix(text, "["); ok {
		inner, closed := strings.CutSuffix(inner, "]")
		addr, err := netip.ParseAddr(inner)
		if err != nil || !closed || !addr.Is6() || addr.Zone() != "" {
			return "", errors.New("its host is not a valid IPv6 address")
		}
		return addr.Unmap().String(), nil
	}
	name, err := parseName(text)
	if err != nil {
		return "", err
	}
	labels := strings.Split(name, ".")
	last := labels[len(labels)-1]
	if strings.Trim(last, "0123456789") != "" && (!strings.HasPrefix(last, "0x") || strings.Trim(last[2:], "0123456789abcdef") != "") {
		return name, nil
	}
	addr, ok := parseIPv4(labels)
	if !ok {
		return "", errors.New("its host is not a valid IPv4 address")
	}
	return addr.String(), nil
}

func parseName(text string) (string, error) {
	invalid := errors.New("its host is not a valid name")
	name, err := url.PathUnescape(text)
	if err != nil || !utf8.ValidString(name) {
		return "", invalid
	}
	if name, err = names.ToASCII(name); err != nil {
		return "", invalid
	}
	if name = strings.TrimSuffix(name, "."); name == "" {
		return "", errors.New("it has no host")
	}
	foreign := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && !strings.ContainsRune("-_.*", r)
	}
	if len(name) > 253 || strings.ContainsFunc(name, foreign) || strings.Contains("."+name+".", "..") {
		return "", invalid
	}
	return name, nil
}

// parseIPv4 reads one to four numbers, of which the last fills the remaining bytes.
func parseIPv4(parts []string) (netip.Addr, bool) {
	if len(parts) > 4 {
		return netip.Addr{}, false
	}
	var value uint32
	for i, part := range parts {
		base := 10
		if digits, ok := strings.CutPrefix(part, "0x"); ok {
			base, part = 16, "0"+digits
		} else if part[0] == '0' {
			base = 8
		}
		bits, shift := 8, 24-8*i
		if i == len(parts)-1 {
			bits, shift = 32-8*i, 0
		}
		n, err := strconv.ParseUint(part, base, bits)
		if err != nil {
			return netip.Addr{}, false
		}
		value |= uint32(n) << shift
	}
	return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, value))), true
}
