// Package history turns records into what a person reviews: a list of runs,
// their steps, and exports.
package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"chaperone/agent"
	"chaperone/agent/journal"
)

// Runs is the folder of all runs.
type Runs string

// ErrNoRun says that a name stands for no run, or for several.
var ErrNoRun = errors.New("`chaperone runs list` shows the runs")

// The outcomes of a run or a step that its record does not state.
const (
	Running agent.Fate = "running"
	CutOff  agent.Fate = "cut off"
	Damaged agent.Fate = "damaged"
	Unknown agent.Fate = "outcome unknown"
	Done    agent.Fate = "done"
)

// A Summary is what a list says of a run.
type Summary struct {
	ID    string    `json:"id"`
	Began time.Time `json:"began"`
	Ended time.Time `json:"ended,omitzero"`
	Task  string    `json:"task"`
	// Agent is the model or the MCP client.
	Agent   string     `json:"agent"`
	Outcome agent.Fate `json:"outcome"`
	// Text is the answer, or why there is none.
	Text string `json:"text"`
}

// Dir returns a run's folder.
func (r Runs) Dir(id string) string { return filepath.Join(string(r), id) }

// IDs lists the runs, newest first.
func (r Runs) IDs() ([]string, error) { return journal.List(string(r)) }

// Summary reads the whole record, as damage can be anywhere. It is false if the run is gone.
func (r Runs) Summary(id string) (Summary, bool) {
	run := r.Open(id)
	return run.Summary, !run.gone
}

func summarise(id string, first, last agent.Entry, live bool, err error) Summary {
	s := Summary{ID: id, Began: first.Time, Task: first.Text, Agent: first.By}
	if first.Model != nil {
		s.Agent = first.Model.Name
	}
	switch {
	case err != nil:
		s.Outcome, s.Text = Damaged, err.Error()
	case last.Kind == agent.EntryEnd:
		s.Ended, s.Outcome, s.Text = last.Time, last.Fate, last.Text
	case live:
		s.Outcome = Running
	default:
		s.Outcome, s.Text = CutOff, "the record ends here: Chaperone was killed, the computer went off, or the disk took no more"
	}
	return s
}

// Summaries returns them all, newest first.
func (r Runs) Summaries() ([]Summary, error) {
	ids, err := r.IDs()
	return r.summaries(ids), err
}

func (r Runs) summaries(ids []string) []Summary {
	all := []Summary{}
	for _, id := range ids {
		if s, ok := r.Summary(id); ok {
			all = append(all, s)
		}
	}
	slices.SortStableFunc(all, func(a, b Summary) int {
		return cmp.Or(cmp.Compare(secondOf(b.ID), secondOf(a.ID)), b.Began.Compare(a.Began))
	})
	return all
}

func secondOf(id string) string { return id[:len("20060102-150405")] }

// Resolve takes an ID, "last", or a part of an ID that only one run has.
func (r Runs) Resolve(name string) (string, error) {
	ids, err := r.IDs()
	if err != nil {
		return "", err
	}
	name = strings.ToLower(strings.TrimSpace(name))
	if name == "last" {
		for _, id := range ids {
			same := slices.DeleteFunc(slices.Clone(ids), func(other string) bool { return secondOf(other) != secondOf(id) })
			if found := r.summaries(same); len(found) > 0 {
				return found[0].ID, nil
			}
		}
		return "", fmt.Errorf("there has been no run yet; %w", ErrNoRun)
	}
	const shortest = 4
	ids = slices.DeleteFunc(ids, func(id string) bool { return len(name) < shortest || !strings.Contains(id, name) })
	ids = slices.DeleteFunc(ids, func(id string) bool { return !journal.Exists(r.Dir(id)) })
	switch len(ids) {
	case 0:
		return "", fmt.Errorf("there is no run %.60q; %w", name, ErrNoRun)
	case 1:
		return ids[0], nil
	}
	return "", fmt.Errorf("%.60q fits %d runs; %w", name, len(ids), ErrNoRun)
}

// Search returns the runs whose ID, task, answer or steps hold every word, in any case.
func (r Runs) Search(ctx context.Context, query string) ([]string, error) {
	ids, err := r.IDs()
	words := strings.Fields(strings.ToLower(query))
	ids = slices.DeleteFunc(ids, func(id string) bool {
		if len(words) == 0 || ctx.Err() != nil {
			return false
		}
		run := r.Open(id)
		parts := []string{id, run.Task, run.Agent, string(run.Outcome), run.Text}
		for _, step := range run.Steps {
			parts = append(parts, step.Line(), step.Place(), step.Notice(), step.Said, step.Address())
		}
		text := strings.ToLower(strings.Join(parts, "\n"))
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
	return ids, cmp.Or(err, ctx.Err())
}

// Delete removes a run's record, and none of the files that it saved for the user.
func (r Runs) Delete(id string) error { return journal.Delete(r.Dir(id)) }
