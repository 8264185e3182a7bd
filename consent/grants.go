package consent

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/internal/store"
)

// ByGrant names a grant in the record's verdicts.
const ByGrant = "grant"

// A GrantFile is the path of the file that keeps what the user has always allowed.
type GrantFile string

// Load returns the saved grants, oldest first.
func (f GrantFile) Load() ([]Grant, error) {
	grants, err := store.List[Grant](f).Load()
	for i := range grants {
		grants[i].Always = true
	}
	return grants, err
}

// Revoke ends saved grants, in the runs that are live too.
func (f GrantFile) Revoke(grants ...Grant) error { return f.change(grants, nil) }

func (f GrantFile) change(remove, add []Grant) error {
	return store.List[Grant](f).Update(func(saved []Grant) ([]Grant, error) {
		return append(slices.DeleteFunc(saved, func(g Grant) bool {
			g.Always = true
			return slices.Contains(remove, g) || slices.Contains(add, g)
		}), add...), nil
	})
}

// Grants are those of one run. Only the user's answers add to them, so nothing
// that is written to the file in mid-run can. They are safe for concurrent use.
type Grants struct {
	file GrantFile
	mu   sync.Mutex
	held []Grant
}

// NewGrants takes the grants that a run starts with. With no file, none outlasts the run.
func NewGrants(file GrantFile, held ...Grant) *Grants { return &Grants{file: file, held: held} }

// List returns the grants that are held.
func (all *Grants) List() []Grant {
	all.mu.Lock()
	defer all.mu.Unlock()
	return slices.Clone(all.held)
}

// Answer is a standing answer for [agent.Config].
func (all *Grants) Answer(request agent.Request) (agent.Answer, bool) {
	if request.Kind != agent.AskCalls || len(request.Steps) != 1 {
		return agent.Answer{}, false
	}
	step := request.Steps[0]
	var used []string
	for _, needed := range grantsFor(step) {
		g, ok := all.find(needed, step.Target)
		if !ok {
			return agent.Answer{}, false
		}
		used = append(used, g.String())
	}
	return agent.Answer{ID: request.ID, Choice: agent.Yes, By: ByGrant, Text: strings.Join(used, "; ")}, used != nil
}

func (all *Grants) find(needed Grant, t tool.Target) (Grant, bool) {
	for _, g := range all.List() {
		if g.meets(needed, t) && (!g.Always || all.stillSaved(g)) {
			return g, true
		}
	}
	return Grant{}, false
}

func (all *Grants) stillSaved(g Grant) bool {
	saved, _ := all.file.Load() // if it cannot be read, the user is asked
	return slices.Contains(saved, g)
}

// ApproveWith gives the run a yes and, only if that counts, adds the grant, which
// it returns. One that cannot be saved lasts for the run, and the error says so.
func (all *Grants) ApproveWith(run *agent.Run, yes agent.Answer, g Grant) (given *Grant, err error) {
	all.mu.Lock() // the next step must find it
	defer all.mu.Unlock()
	g.Always = g.Always && all.file != "" && !g.ForRequests()
	yes.Choice, yes.Text = agent.Yes, "and granted "+g.String()
	if !run.Answer(yes) {
		return nil, nil
	}
	if g.Always {
		if err = all.file.change(nil, []Grant{g}); err != nil {
			g.Always, err = false, fmt.Errorf("the grant could not be saved, so it lasts for this run only: %w", err)
		}
	}
	all.held = append(all.held, g)
	return &g, err
}

func (all *Grants) replacePlanned(planned []Grant) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.held = append(slices.DeleteFunc(all.held, func(g Grant) bool { return g.Planned }), planned...)
}

// Revoke ends a grant for this run, and for good if it was saved.
func (all *Grants) Revoke(g Grant) error {
	all.mu.Lock()
	all.held = slices.DeleteFunc(all.held, func(held Grant) bool { return held == g })
	all.mu.Unlock()
	if !g.Always {
		return nil
	}
	return all.file.Revoke(g)
}

// Offer returns the grant that the user may give with their yes, if any.
func (all *Grants) Offer(request agent.Request) (Grant, bool) {
	if request.Kind != agent.AskCalls {
		return Grant{}, false
	}
	step := request.Steps[0]
	for _, needed := range slices.Backward(grantsFor(step)) {
		if _, held := all.find(needed, step.Target); !held {
			return needed, true
		}
	}
	return Grant{}, false
}
