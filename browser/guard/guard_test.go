package guard

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"
)

func newGuard(t testing.TB, rules Rules) *Guard {
	t.Helper()
	g, err := New(rules)
	if err != nil {
		t.Fatal(err)
	}
	g.lookup = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		t.Errorf("looked up %s", host)
		return nil, errors.New("no such host")
	}
	return g
}

func parse(t testing.TB, raw string) *url.URL {
	t.Helper()
	u, err := Parse(raw)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func TestPatternsMatchAsDocumented(t *testing.T) {
	for _, c := range []struct{ pattern, matches, misses string }{
		{
			"example.com", "EXAMPLE.com. www.example.com http://example.com:8080/a x@example.com",
			`example.com.other.test example.com@other.test notexample.com other.test\@example.com other.test#.example.com`,
		},
		{"*.example.com", "example.com a.b.example.com", "badexample.com other.test/.example.com"},
		{" Example.COM./ ", "example.com/a", "example.org"},
		{"example.com:8443", "a.example.com:8443", "example.com"},
		{"example.com:443", "example.com", "http://example.com"},
		{"shop-*.test", "shop-a.test", "shop.test a.shop-a.test"},
		{"bücher.test", "xn--bcher-kva.test BÜCHER.test", "bucher.test"},
		{"*.bücher.test", "a.bücher.test", "a.bucher.test"},
		{"192.0.2.*", "192.0.2.9 0xc0000209", "192.0.2.other.test 192.0.3.1"},
		{"2001:DB8::1", "[2001:db8:0::1]:81", "[2001:db8::2]"},
		{"*", "a.test 192.0.2.1 http://a.test:81/b", ""},
		{"https://*", "a.test:8443/b", "http://a.test"},
		{"https://example.com/", "example.com/a?b", "http://example.com www.example.com example.com:8443"},
		{"http://example.com/", "http://example.com/a https://example.com/a", "https://example.com:8443 http://example.com:443"},
		{"https://example.com//a/./b/../c?d=//*", "example.com/a/c?d=//e", "example.com/a/c example.com/a/b/c?d=//e"},
		{"https://example.com:443", "example.com/a", "example.com:444"},
		{
			"https://*.example.com/*", "example.com a.example.com/b",
			"other.test/?x=.example.com/ other.test/.example.com/ a.example.com:1@other.test/ other.test#.example.com/",
		},
		{
			"*://example.com/docs/*", "http://example.com/docs/ example.com/%64ocs/a example.com//docs/a example.com/a/../docs/b",
			`example.com/docs/../a example.com/docs/%2e%2e/a example.com/docs/..%2Fa example.com/docs\..\a example.com/?/docs/`,
		},
		{"https://example.com/a", "example.com/a example.com/a?b example.com/a#b", "example.com/ab example.com/a/b"},
		{"https://example.com/?id=*", "example.com?id=7", "example.com"},
	} {
		allowing, blocking := newGuard(t, Rules{Allowed: []string{c.pattern}}), newGuard(t, Rules{Blocked: []string{c.pattern}})
		for want, addresses := range map[bool]string{true: c.matches, false: c.misses} {
			for address := range strings.FieldsSeq(addresses) {
				u := parse(t, address)
				if allowed, blocked := allowing.CheckDocument(u) == nil, blocking.CheckRequest(u) != nil; allowed != want || blocked != want {
					t.Errorf("%q against %s: allowed %v, blocked %v, want %v", c.pattern, address, allowed, blocked, want)
				}
			}
		}
	}
}

func TestBadPatternIsRefusedWithItsCause(t *testing.T) {
	for pattern, cause := range map[string]string{
		"": "no host", "https://": "no host", "a.test b.test": "space", "a.test,b.test": "comma", "10.0.0.0/8": "192.168.*",
		"example.com/docs": `"*://example.com/docs"`, "file:///tmp/*": "web addresses", "ada@a.test": "user name",
		"a.test:http": "port", "a.test:70000": "port", "https://a.test/#b": "after #", ".example.com": "*.example.com",
		"^a$": "valid name", "bü*.test": "outside ASCII", "1.2.3.256": "IPv4",
		"“a.test”": "quotation mark", "https://a.test/b”": "quotation mark", "•a.test": "'•'", "my–shop.test": "'–'", "-a.test": "dash",
		"192.168.001.*": "no zeros", "300.*": "up to 255", "wss://a.test/chat": "WebSocket",
	} {
		if _, err := New(Rules{Blocked: []string{pattern}}); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "blocked_urls") {
			t.Errorf("%q gives %v, want the cause %q", pattern, err, cause)
		}
	}
}

func TestOnlyWebAddressesAndTheBlankPageOpen(t *testing.T) {
	g := newGuard(t, Rules{Allowed: []string{"*"}, AllowPrivate: []string{"*"}})
	for _, address := range []string{
		"file:///tmp/a", "FILE://example.com/a", "javascript:alert(1)", "javascript:1", " java\nscript:a()", "chrome://settings",
		"data:text/html,a", "view-source:https://example.com", "blob:https://example.com/a", "about:version", "ws://example.com",
	} {
		if _, refused := errors.AsType[*Refusal](g.CheckDocument(parse(t, address))); !refused {
			t.Errorf("%q opens", address)
		}
	}
	if err := newGuard(t, Rules{Allowed: []string{"a.test"}}).CheckDocument(parse(t, "about:blank")); err != nil {
		t.Error(err)
	}
}

func TestRefusalNamesTheHostAndTheSetting(t *testing.T) {
	g := newGuard(t, Rules{Allowed: []string{"a.test", "https://b.test/docs/*", "localhost"}, Blocked: []string{"ads.a.test"}})
	for address, words := range map[string][]string{
		"https://ada:hidden@c.test/x": {"c.test is not", "a.test, https://b.test/docs/*", "browser.allowed_urls"},
		"b.test/shop":                 {"this address on b.test"},
		"x.ads.a.test":                {"x.ads.a.test", `"ads.a.test"`, "browser.blocked_urls"},
		"http://localhost":            {`"localhost:80"`, "browser.allow_private"},
	} {
		refusal, ok := errors.AsType[*Refusal](g.CheckDocument(parse(t, address)))
		if !ok || strings.Contains(refusal.URL, "hidden") || slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(refusal.Error(), w) }) {
			t.Errorf("%s gives %#v, want %q", address, refusal, words)
		}
	}
}

func TestChecksDoNotTrustTheSpellingOfAURL(t *testing.T) {
	g := newGuard(t, Rules{Blocked: []string{"example.com"}})
	for _, host := range []string{"EXAMPLE.com.", "0x7f.1", ""} {
		if g.CheckDocument(&url.URL{Scheme: "https", Host: host}) == nil {
			t.Errorf("%q opens", host)
		}
	}
}

func TestAllowPrivateAdmitsOnlyTheHostAsWritten(t *testing.T) {
	g := newGuard(t, Rules{AllowPrivate: []string{"127.0.0.1:8080", "localhost", "192.168.*", "nas.test", "public.test", "10.0.0.2:80"}})
	g.lookup = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		// A name that no pattern matches has no entry, and would panic.
		return []netip.Addr{netip.MustParseAddr(map[string]string{"nas.test": "10.0.0.1", "public.test": "192.0.2.1"}[host])}, nil
	}
	for address, want := range map[string]bool{
		"127.0.0.1:8080": true, "0x7f.1:8080": true, "localhost:1": true, "192.168.3.4": true, "nas.test": true,
		"127.0.0.1:8081": false, "https://10.0.0.2": false, "a.localhost": false, "192.168.other.test": false, "a.nas.test": false, "public.test": false,
	} {
		if got := g.AdmitsPrivate(t.Context(), parse(t, address)); got != want {
			t.Errorf("%s: admitted %v, want %v", address, got, want)
		}
	}
	if g.CheckAddress(parse(t, "other.test:8080"), netip.MustParseAddr("127.0.0.1")) == nil {
		t.Error("another name reaches the admitted server")
	}
}

func TestPublicAddressOfThisComputerOrItsNetworkIsPrivate(t *testing.T) {
	g := newGuard(t, Rules{AllowPrivate: []string{"mine.test"}})
	g.interfaces = func() ([]net.Addr, error) {
		return []net.Addr{
			&net.IPNet{IP: net.ParseIP("192.0.2.7"), Mask: net.CIDRMask(24, 32)},
			&net.IPNet{IP: net.ParseIP("2001:db8:1:2::7"), Mask: net.CIDRMask(128, 128)},
		}, nil
	}
	for address, private := range map[string]bool{
		"192.0.2.7": true, "::ffff:192.0.2.7": true, "2001:db8:1:2::7": true, "2001:db8:1:2::1": true, "192.0.2.8": false, "2001:db8:1:3::7": false,
	} {
		addr := netip.MustParseAddr(address)
		byName, byNumber := g.CheckAddress(parse(t, "other.test"), addr), g.CheckRequest(parse(t, netip.AddrPortFrom(addr, 81).String()))
		if (byName != nil) != private || (byNumber != nil) != private || g.CheckAddress(parse(t, "mine.test"), addr) != nil {
			t.Errorf("%s: by name %v, by number %v, want private to be %v", address, byName, byNumber, private)
		}
	}
}
