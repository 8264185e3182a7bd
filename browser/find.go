package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
	"chaperone/internal/elements"
)

const (
	// findLimit is how long Find waits for its element to appear.
	findLimit = 5 * time.Second
	// maxCandidates is the most elements of one name that it tells apart by their context.
	maxCandidates = 1000
)

// Find returns the ref of the one element that a call's Locator names: by its
// exact name, else by that in any case, else by a part of it, and then by its context.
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
	var named int
	_, err = p.waitUntil(ctx, limit, func() (found bool, err error) {
		if p.tab, err = p.chooseTab(ctx); err != nil {
			return false, err
		}
		reading, err := p.tab.Addressed(ctx, wanted.Name+" "+wanted.In)
		p.secrets.addPasswords(reading.Passwords...)
		for i, line := range reading.Lines { // a recorded name has no password either
			reading.Lines[i].Name = p.secrets.hide(line.Name)
		}
		matches = elements.Named(reading.Lines, wanted.Role, p.secrets.hide(wanted.Name))
		if named = len(matches); err == nil && wanted.In != "" {
			matches, err = p.within(ctx, matches, wanted.In)
		}
		return len(matches) > 0, err
	})
	switch {
	case err != nil:
		return "", err
	case len(matches) == 0 && named > 0:
		return "", fmt.Errorf("the page has no %s beside the words %s; read it to see what it has", what, quoteAsIs(wanted.In))
	case len(matches) == 0:
		return "", fmt.Errorf("the page has no %s; read it to see what it has", what)
	case len(matches) > 1:
		return "", fmt.Errorf("%d elements match %s; give a role and the whole name, or a ref", len(matches), what)
	}
	return p.refs.Of(matches[0].Element), nil
}

// within keeps the lines whose context has the words of a key.
func (p *plan) within(ctx context.Context, lines []page.Line, key string) ([]page.Line, error) {
	var exact, renumbered []page.Line
	_, unnumbered, numbered := strings.Cut(key, tool.WordSeparator)
	if _, err := strconv.Atoi(strings.TrimSuffix(strings.Fields(key + " .")[0], ".")); err != nil {
		numbered = false
	}
	for i, line := range lines[:min(len(lines), maxCandidates)] {
		around, err := p.surroundingsOf(ctx, line.Element, page.ContextQuery{Reach: page.Everything})
		if errors.Is(err, page.ErrStale) {
			continue
		} else if err != nil {
			return nil, err
		}
		shown := p.withoutSecrets(around.Context)
		// A row that has moved has another number, in a list that merely counts its rows.
		numbered = numbered && len(shown.Words) > 0 && strings.TrimSuffix(shown.Words[0], ".") == strconv.Itoa(i+1)
		if shown.Has(key) {
			exact = append(exact, line)
		} else if numbered && shown.Has(unnumbered) {
			renumbered = append(renumbered, line)
		}
	}
	if len(exact) == 0 && numbered {
		return renumbered, nil
	}
	return exact, nil
}
