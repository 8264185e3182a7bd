package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
)

// findLimit is how long Find waits for its element to appear.
const findLimit = 5 * time.Second

// Find returns the ref of the one element that a call's Locator names: by its
// exact name, else by that in any case, else by a part of it.
func (s *Set) Find(ctx context.Context, call tool.Call) (string, error) {
	if call.Find == nil {
		return "", errors.New("the call names no element to find")
	}
	if s.lent() != nil {
		return "", errLent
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
	ahead := p.desk.inspected != nil && p.desk.inspected.Err() == nil
	for start := time.Now(); ; {
		if p.tab, err = p.chooseTab(ctx); err != nil {
			return "", err
		}
		reading, err := p.outline(ctx, p.tab, page.Element{}, page.Addressed)
		if err != nil {
			return "", err
		}
		for i, line := range reading.Lines { // a recorded name has no password either
			reading.Lines[i].Name = p.secrets.hide(line.Name)
		}
		wanted.Name = p.secrets.hide(wanted.Name)
		switch matches := named(reading.Lines, wanted); {
		case len(matches) == 1:
			return p.refs.of(matches[0].Element), nil
		case len(matches) > 1:
			return "", fmt.Errorf("%d elements match %s; give a role and the whole name, or a ref", len(matches), what)
		case ahead || time.Since(start) > min(findLimit, p.patience()):
			return "", fmt.Errorf("the page has no %s; read it to see what it has", what)
		}
		if err := p.tab.AwaitChange(ctx); err != nil {
			return "", err
		}
	}
}

func named(lines []page.Line, wanted tool.Locator) (matches []page.Line) {
	name := strings.Join(strings.Fields(wanted.Name), " ")
	for _, agrees := range []func(string) bool{
		func(have string) bool { return have == name },
		func(have string) bool { return strings.EqualFold(have, name) },
		func(have string) bool { return strings.Contains(strings.ToLower(have), strings.ToLower(name)) },
	} {
		for _, line := range lines {
			twice := slices.ContainsFunc(matches, func(m page.Line) bool { return m.Element == line.Element })
			if agrees(line.Name) && (wanted.Role == "" || strings.EqualFold(wanted.Role, line.Role)) && !twice {
				matches = append(matches, line)
			}
		}
		// A button often shares its name with a heading.
		if slices.ContainsFunc(matches, func(l page.Line) bool { return l.Control }) {
			return slices.DeleteFunc(matches, func(l page.Line) bool { return !l.Control })
		} else if len(matches) > 0 {
			break
		}
	}
	return matches
}
