package service

import (
	"strings"
	"testing"
)

func TestRemedyAsksForNoProvidersKeyAtAnothersAddress(t *testing.T) {
	for address, want := range map[string]bool{"https://api.home.test/v1": true, "http://127.0.0.1:4000": true, "https://other.test/v1": false} {
		s := Service{BaseURL: address, Console: "console.home.test", Variable: "HOME_KEY"}.HomedAt("api.home.test")
		if said := s.Check().Error(); strings.Contains(said, "console.home.test") != want || strings.Contains(said, "HOME_KEY") != want {
			t.Errorf("%s: %s", address, said)
		}
	}
}
