package guard

import "testing"

func FuzzPatternsAndAddresses(f *testing.F) {
	for _, pattern := range []string{"example.com", "*.example.com", "https://example.com:8443/a/*", "[::1]:80", "*", "bücher.example", "http://*/%2e"} {
		for _, address := range []string{"https://example.com/a/../b?c#d", `http:\\user@0x7f.1:0080\%2E`, "example.com.", "http://[::ffff:10.0.0.1]/", "about:blank"} {
			f.Add(pattern, address)
		}
	}
	f.Fuzz(func(t *testing.T, pattern, address string) {
		u, err := Parse(address)
		if err != nil || u.Host == "" { // of those with no host, only about:blank is ever opened
			return
		}
		// The browser is given the parsed address, which must be the one that was judged.
		if again, err := Parse(u.String()); err != nil || again.String() != u.String() {
			t.Fatalf("%q is parsed as %q, and that as %v (%v)", address, u, again, err)
		}
		allowing, err := New(Rules{Allowed: []string{pattern}})
		blocking, err2 := New(Rules{Blocked: []string{pattern}})
		if err == nil && err2 == nil && matchAny(allowing.lists.Load().allowed, u) && !blocking.Blocks(u) {
			t.Errorf("%q allows %q, but does not block it", pattern, u)
		}
	})
}
