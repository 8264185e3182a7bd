package guard

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"strings"
	"testing"
)

func TestAddressesAreReadAsChromiumReadsThem(t *testing.T) {
	for raw, want := range map[string]string{
		"example.com":                     "https://example.com/",
		" HTTP://EXAMPLE.com.:80 ":        "http://example.com/",
		"example.com:8080/x":              "https://example.com:8080/x",
		"localhost:03000":                 "https://localhost:3000/",
		"//example.com:/a":                "https://example.com/a",
		"https:example.com":               "https://example.com/",
		`http:\\a.test\@b.test\c?d\e`:     `http://a.test/@b.test/c?d\e`,
		"https://a.test@b.test@c.test":    "https://a.test%40b.test@c.test/",
		"https://exa\tmple.com/a\nb":      "https://example.com/ab",
		"https://%65xample。ＣＯＭ":           "https://example.com/",
		"faß.test":                        "https://xn--fa-hia.test/",
		"r3---a_b.test":                   "https://r3---a_b.test/",
		"http://0x7F.1":                   "http://127.0.0.1/",
		"http://①②⑦.0.0.1.":               "http://127.0.0.1/",
		"http://0":                        "http://0.0.0.0/",
		"[0:0::1]:81":                     "https://[::1]:81/",
		"http://[::ffff:7f00:1]":          "http://127.0.0.1/",
		"a.test/b/./c/%2E./d/..":          "https://a.test/b/",
		"a.test/é b/%2f/100%?q=é b&c#é d": "https://a.test/%C3%A9%20b/%2f/100%25?q=%C3%A9%20b&c#%C3%A9%20d",
		"a.test/[b]/(c)?":                 "https://a.test/[b]/(c)?",
		"About:blank":                     "about:blank",
	} {
		if got := parse(t, raw).String(); got != want {
			t.Errorf("%q is read as %s, want %s", raw, got, want)
		}
	}
}

func TestWhatIsNoAddressIsAnError(t *testing.T) {
	for _, raw := range []string{
		"", "https://", "two words", "/cart", "a..test", "a.test:99999", "http://a.test:b", "1.2.3.4.5", "a.1", "08.0.0.1",
		"4294967296", "[::1", "[fe80::1%25eth0]", "[1.2.3.4]", "a%2fb.test", "a%00.test", "\xff.test",
	} {
		if u, err := Parse(raw); err == nil {
			t.Errorf("%q is read as %s", raw, u)
		}
	}
}

func TestPrivateRangesAreKnownToTheirEdges(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: `0.0.0.0 10.255.255.255 100.64.0.0 100.100.100.200 127.9.9.9 168.63.129.16 169.254.169.254 172.16.0.0 172.31.255.255
			192.0.0.192 192.168.0.1 224.0.0.1 255.255.255.255 :: ::1 ::7f00:1 fe80::1%eth0 fd00:ec2::254 fec0::1 ff02::1
			64:ff9b:1::1 2001::1 ::ffff:0:a00:1`,
		false: `9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 192.0.2.1 223.255.255.255
			2001:db8::1 64:ff9b::c000:201 2002:c000:201:: ::ffff:192.0.2.1`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			if isPrivate(netip.MustParseAddr(address)) != want {
				t.Errorf("%s: want private = %v", address, want)
			}
		}
	}
}

func TestEverySpellingOfAnAddressGetsOneVerdict(t *testing.T) {
	g, random := newGuard(t, Rules{}), rand.New(rand.NewPCG(1, 2))
	for range 500 {
		n := random.Uint32()
		if random.IntN(2) == 0 {
			within := privateV4[random.IntN(len(privateV4))]
			n = binary.BigEndian.Uint32(within.Addr().AsSlice()) | n>>within.Bits()
		}
		b := [4]byte(binary.BigEndian.AppendUint32(nil, n))
		addr, halves := netip.AddrFrom4(b), fmt.Sprintf("%x:%x", n>>16, n&0xffff)
		for _, host := range []string{
			addr.String() + ".", fmt.Sprint(n), fmt.Sprintf("0X%X", n), fmt.Sprintf("0%o", n), fmt.Sprintf("%d.%d", b[0], n&0xffffff),
			fmt.Sprintf("0%o.0x%x.%d", b[0], b[1], n&0xffff), "[::ffff:" + halves + "]", "[64:ff9b::" + halves + "]", "[2002:" + halves + "::1]",
		} {
			if refused := g.CheckDocument(parse(t, "http://"+host)) != nil; refused != isPrivate(addr) {
				t.Fatalf("%s, which is %s: refused %v", host, addr, refused)
			}
		}
	}
}

func TestCanonicalFormIsStableAndKeepsToTheList(t *testing.T) {
	pieces := strings.Fields(`https:// http: / \ example.com other.test . .. @ : 80 ? # % %2e %40 %2F [ ] ::1 é 。 * 0x xn--`)
	g, random := newGuard(t, Rules{Allowed: []string{"https://*.example.com/*"}}), rand.New(rand.NewPCG(3, 4))
	opened := 0
	for range 20_000 {
		var raw string
		for range 1 + random.IntN(7) {
			raw += pieces[random.IntN(len(pieces))]
		}
		u, err := Parse(raw)
		if err != nil || defaultPorts[u.Scheme] == "" {
			continue
		}
		if again, err := Parse(u.String()); err != nil || again.String() != u.String() {
			t.Fatalf("%q is read as %s, and that as %v, %v", raw, u, again, err)
		}
		if g.CheckDocument(u) == nil {
			if opened++; !strings.HasSuffix("."+u.Host, ".example.com") {
				t.Fatalf("%q opens %s", raw, u)
			}
		}
	}
	if opened == 0 {
		t.Error("no input opened, so the property says nothing")
	}
}
