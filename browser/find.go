package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
	"chaperone/internal/elements"
)

// findLimit is how long Find waits for its element to appear.
const findLimit = 5 * time.Second

// Find returns the ref of the one element that a call's Locator names: by its
// exact name, else by that in any case, else by a part of it.
func (s *Set) Find(ctx context.Context, call tool.Call) (string, error) {
	if call.Find == nil {
		return "", errors.New("the call names no element to find")
	}
	if s.activeTakeOver() != nil {
		return "", errTakenOver
	}
	defer s.hold()()
	b, err := s.running(ctx)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	// The arguments are not yet complete, and so not yet normalised.
	var args struct {
		TabID json.RawMessage `json:"tab_id"`
	}
	p := &plan{Set: s, browser: b}
	if json.Unmarshal(call.Args, &args) == nil && string(args.TabID) != "null" {
		p.TabID = strings.Trim(string(args.TabID), `"`)
	}
	ref, err := p.locate(ctx, *call.Find)
	if err != nil {
		return "", s.withNotes(p.explain(err))
	}
	return ref, nil
}

func (p *plan) locate(ctx context.Context, wanted tool.Locator) (ref string, err error) {
	what := strings.TrimSpace(fmt.Sprintf("%.40s %s", wanted.Role, quoteAsIs(wanted.Name)))
	// What a call that is yet to run would bring up is not worth waiting for.
	ahead := p.memory.inspected != nil && p.memory.inspected.Err() == nil
	limit := min(findLimit, p.silenceLimit())
	if ahead {
		limit = 0
	}
	var matches []page.Line
	_, err = p.waitUntil(ctx, limit, func() (found bool, err error) {
		if p.tab, err = p.chooseTab(ctx); err != nil {
			return false, err
		}
		reading, err := p.outline(ctx, p.tab, page.Element{}, page.Addressed)
		for i, line := range reading.Lines { // a recorded name has no password either
			reading.Lines[i].Name = p.secrets.hide(line.Name)
		}
		matches = elements.Named(reading.Lines, wanted.Role, p.secrets.hide(wanted.Name))
		return len(matches) > 0, err
	})
	switch {
	case err != nil:
		return "", err
	case len(matches) == 0:
		return "", fmt.Errorf("the page has no %s; read it to see what it has", what)
	case len(matches) > 1:
		return "", fmt.Errorf("%d elements match %s; give a role and the whole name, or a ref", len(matches), what)
	}
	return p.refs.Of(matches[0].Element), nil
}
