package app

import (
	"slices"

	"chaperone/agent/tool"
	"chaperone/consent"
	"chaperone/internal/config"
)

// Grants returns what the user has always allowed, and the file that keeps it.
func Grants() ([]consent.Grant, consent.GrantFile, error) {
	home, err := config.FindHome()
	if err != nil {
		return nil, "", err
	}
	file := consent.GrantFile(home.Grants)
	grants, err := file.Load()
	return grants, file, err
}

// newGrants returns those that apply to a run that starts now.
func (s *Session) newGrants() *consent.Grants {
	if s.Options.Demo || !s.attended() {
		return consent.NewGrants("")
	}
	file := consent.GrantFile(s.home.Grants)
	saved, _ := file.Load() // the session's notes tell of a damaged file
	return consent.NewGrants(file, slices.DeleteFunc(saved, func(g consent.Grant) bool {
		return !slices.Contains([]tool.Surface{s.Options.Desktop, s.BrowserSurface()}, g.Surface)
	})...)
}
