package guard

import (
	"slices"
	"testing"
)

func TestExceptionAdmitsOneSiteForAWhileAndLiftsNoOtherRule(t *testing.T) {
	g := newGuard(t, Rules{Allowed: []string{"a.test"}, Blocked: []string{"ads.test"}})
	opens := func(address string) bool { return g.CheckDocument(parse(t, address)) == nil }
	var offered []Exception
	exceptions := g.Except(func(e Exception) { offered = append(offered, e) })
	if slices.ContainsFunc([]string{"b.test/x", "B.test/y", "ads.test", "http://localhost"}, opens) || !slices.Equal(offered, []Exception{{Site: "b.test"}, {Site: "localhost", Private: true}}) {
		t.Fatalf("a site opened, or the offers are wrong: %v", offered)
	}
	for _, site := range []string{"b.test", "ads.test", "localhost"} {
		exceptions.Allow(Exception{Site: site})
	}
	if !opens("b.test/z") || slices.ContainsFunc([]string{"x.b.test", "b.test:8443", "ads.test", "http://localhost"}, opens) {
		t.Error("the exception is not for b.test alone")
	}
	if exceptions.Close(); opens("b.test") {
		t.Error("the exception outlasts its run")
	}
}

func TestExceptionAdmitsALocalAddressButNoCloudsMetadata(t *testing.T) {
	g := newGuard(t, Rules{})
	var offered []Exception
	exceptions := g.Except(func(e Exception) { offered = append(offered, e) })
	for _, site := range []string{"192.168.1.9:8080", "169.254.169.254"} {
		_ = g.CheckDocument(parse(t, "http://"+site))
		exceptions.Allow(Exception{Site: site, Private: true})
	}
	if !slices.Equal(offered, []Exception{{Site: "192.168.1.9:8080", Private: true}}) {
		t.Errorf("the offers are %v", offered)
	}
	for address, want := range map[string]bool{"192.168.1.9:8080/a": true, "192.168.1.9": false, "169.254.169.254": false} {
		if opens := g.CheckDocument(parse(t, "http://"+address)) == nil; opens != want {
			t.Errorf("%s opens: %t", address, opens)
		}
	}
}
