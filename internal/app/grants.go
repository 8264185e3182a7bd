package app

import (
	"fmt"
	"slices"
	"sync"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/consent"
	"chaperone/internal/config"
	"chaperone/internal/store"
)

// ByGrant names a grant in the record's verdicts.
const ByGrant = "grant"

func grantFile() (store.List[consent.Grant], error) {
	home, err := config.FindHome()
	return store.List[consent.Grant](home.Grants), err
}

// Grants returns what the user has always allowed, oldest first.
func Grants() ([]consent.Grant, error) {
	file, err := grantFile()
	if err != nil {
		return nil, err
	}
	grants, err := file.Load()
	for i := range grants {
		grants[i].Always = true
	}
	return grants, err
}

// Revoke ends saved grants, in the runs that are live too.
func Revoke(grants ...consent.Grant) error { return changeGrants(grants, nil) }

func changeGrants(remove, add []consent.Grant) error {
	file, err := grantFile()
	if err != nil {
		return err
	}
	return file.Update(func(saved []consent.Grant) ([]consent.Grant, error) {
		return append(slices.DeleteFunc(saved, func(g consent.Grant) bool {
			g.Always = true
			return slices.Contains(remove, g) || slices.Contains(add, g)
		}), add...), nil
	})
}

// A grantBook holds the grants of one run. Only the user's answers add to it,
// so nothing that is written to the file in mid-run can.
type grantBook struct {
	mu     sync.Mutex
	grants []consent.Grant
}

// savedGrants returns those that apply to a run that starts now.
func (s *Session) savedGrants() []consent.Grant {
	if s.Options.Demo || !s.attended() {
		return nil
	}
	grants, _ := Grants() // the session's notes tell of a damaged file
	return slices.DeleteFunc(grants, func(g consent.Grant) bool {
		return !slices.Contains([]tool.Surface{s.Options.Desktop, s.BrowserSurface()}, g.Surface)
	})
}

// answer is a standing answer for agent.Config.
func (b *grantBook) answer(request agent.Request) (agent.Answer, bool) {
	if request.Kind != agent.AskCalls || len(request.Steps) != 1 {
		return agent.Answer{}, false
	}
	for _, g := range b.list() {
		if g.Covers(request.Steps[0]) && (!g.Always || stillSaved(g)) {
			return agent.Answer{ID: request.ID, Choice: agent.Yes, By: ByGrant, Text: g.String()}, true
		}
	}
	return agent.Answer{}, false
}

func stillSaved(g consent.Grant) bool {
	saved, _ := Grants() // if it cannot be read, the user is asked
	return slices.Contains(saved, g)
}

func (b *grantBook) list() []consent.Grant {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.grants)
}

// Grants returns those that the run holds.
func (r *Run) Grants() []consent.Grant { return r.grants.list() }

// GrantOffer returns the grant that the user may give with their yes, if any.
func GrantOffer(request agent.Request) (consent.Grant, bool) {
	if request.Kind != agent.AskCalls {
		return consent.Grant{}, false
	}
	// A run of steps mostly begins with a click into the field that it types in.
	for _, step := range request.Steps {
		if g, ok := consent.GrantFor(step); ok && g.Kind == "typing" {
			return g, true
		}
	}
	return consent.GrantFor(request.Steps[0])
}

// ApproveAndGrant gives a Yes and, only if that counts, a grant, which it
// returns. One that cannot be saved lasts for the run, and the error says so.
func (r *Run) ApproveAndGrant(yes agent.Answer, g consent.Grant) (given *consent.Grant, err error) {
	r.grants.mu.Lock() // the next step must find it
	defer r.grants.mu.Unlock()
	g.Always = g.Always && !r.session.Options.Demo
	yes.Choice, yes.Text = agent.Yes, "and granted "+g.String()
	if !r.Answer(yes) {
		return nil, nil
	}
	if g.Always {
		if err = changeGrants(nil, []consent.Grant{g}); err != nil {
			g.Always, err = false, fmt.Errorf("the grant could not be saved, so it lasts for this run only: %w", err)
		}
	}
	r.grants.grants = append(r.grants.grants, g)
	return &g, err
}

// Revoke ends a grant for this run, and for good if it was saved.
func (r *Run) Revoke(g consent.Grant) error {
	r.grants.mu.Lock()
	r.grants.grants = slices.DeleteFunc(r.grants.grants, func(held consent.Grant) bool { return held == g })
	r.grants.mu.Unlock()
	if !g.Always {
		return nil
	}
	return Revoke(g)
}
