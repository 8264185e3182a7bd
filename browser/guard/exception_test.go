package guard

import (
	"slices"
	"testing"
)

func TestExceptionAdmitsOneSiteForAWhileAndLiftsNoOtherRule(t *testing.T) {
	g := newGuard(t, Rules{Allowed: []string{"a.test"}, Blocked: []string{"ads.test"}})
	opens := func(address string) bool { return g.CheckDocument(parse(t, address)) == nil }
	var offered []string
	exceptions := g.Except(func(site string) { offered = append(offered, site) })
	if slices.ContainsFunc([]string{"b.test/x", "B.test/y", "ads.test", "http://localhost"}, opens) || !slices.Equal(offered, []string{"b.test"}) {
		t.Fatalf("a site opened, or the offers are wrong: %q", offered)
	}
	for _, site := range []string{"b.test", "ads.test", "localhost"} {
		exceptions.Allow(site)
	}
	if !opens("b.test/z") || slices.ContainsFunc([]string{"x.b.test", "b.test:8443", "ads.test", "http://localhost"}, opens) {
		t.Error("the exception is not for b.test alone")
	}
	if exceptions.Close(); opens("b.test") {
		t.Error("the exception outlasts its run")
	}
}
