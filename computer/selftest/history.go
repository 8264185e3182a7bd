package selftest

import (
	"fmt"
	"slices"
	"strings"

	"chaperone/internal/store"
)

// A History is the path of the file that keeps what self-tests have found on each System.
type History string

// An entry is there once the self-test has been run, or declined, on a System.
type entry struct {
	System string  `json:"system"`
	Failed []Check `json:"failed,omitempty"`
}

// A BlockedError says that checks of promises have failed, and have not passed since.
type BlockedError struct{ Failed []Check }

func (e *BlockedError) Error() string {
	var names []string
	for _, check := range e.Failed {
		names = append(names, strings.ToLower(string(check)))
	}
	return fmt.Sprintf("runs on your screen are blocked, because the self-test failed here (%s); they are allowed again once "+
		"`chaperone doctor --self-test` passes, and until then you can work in a browser", strings.Join(names, ", "))
}

// Consult reports whether the self-test should be offered before a run on the
// user's screen. It fails, as a rule with a *BlockedError, if there may be no such run.
func (h History) Consult(system System) (offer bool, err error) {
	entries, err := store.List[entry](h).Load()
	if err != nil {
		return false, fmt.Errorf("the outcome of the self-test cannot be read: %w", err)
	}
	switch i := slices.IndexFunc(entries, func(e entry) bool { return e.System == system.Name }); {
	case i < 0:
		return !system.Tried, nil
	case len(entries[i].Failed) > 0:
		return false, &BlockedError{entries[i].Failed}
	}
	return false, nil
}

// Record ends the offer, and keeps the results, if there are any. Only a pass
// takes a failure back, so a self-test that is cut short lifts no block.
func (h History) Record(system System, results []Result) error {
	return store.List[entry](h).Update(func(entries []entry) ([]entry, error) {
		i := slices.IndexFunc(entries, func(e entry) bool { return e.System == system.Name })
		if i < 0 {
			i, entries = len(entries), append(entries, entry{System: system.Name})
		}
		e := &entries[i]
		for _, r := range results {
			if r.Outcome != NotChecked {
				e.Failed = slices.DeleteFunc(e.Failed, func(c Check) bool { return c == r.Check })
			}
			if r.Outcome == Failed && r.Check.GuardsPromise() {
				e.Failed = append(e.Failed, r.Check)
			}
		}
		return entries, nil
	})
}
