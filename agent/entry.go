package agent

import (
	"errors"
	"fmt"
	"time"

	"chaperone/agent/internal/password"
	"chaperone/agent/model"
	"chaperone/agent/tool"
)

// A Recorder keeps a run's entries. Append is called for one entry at a time,
// and returns once the entry is safe. Its failure stops the run.
type Recorder interface {
	Append(Entry) error
}

// An Entry is one fact about a run. Its Kind says which fields are set.
type Entry struct {
	Kind EntryKind `json:"kind"`
	Time time.Time `json:"time"`
	// Step is the number of the call that the entry is about.
	Step int `json:"step,omitempty"`

	Fate   Fate   `json:"fate,omitempty"`
	Cause  Cause  `json:"cause,omitempty"`
	Asked  Kind   `json:"asked,omitempty"`
	Choice Choice `json:"choice,omitempty"`
	By     string `json:"by,omitempty" scrub:"-"`
	Text   string `json:"text,omitempty"`
	// Risk is why the step looked risky, whoever then allowed it.
	Risk string `json:"risk,omitempty"`

	Model    *model.Info  `json:"model,omitempty"`
	Terms    *Terms       `json:"terms,omitempty"`
	Surface  tool.Surface `json:"surface,omitempty"`
	Plan     *tool.Plan   `json:"plan,omitempty"`
	Thinking string       `json:"thinking,omitempty"`
	Usage    *model.Usage `json:"usage,omitempty"`

	Call   *tool.Call   `json:"call,omitempty"`
	Target *tool.Target `json:"target,omitempty"`
	Result *tool.Result `json:"result,omitempty"`

	To     string        `json:"to,omitempty"`
	Frames []*tool.Frame `json:"frames,omitempty"`
}

// An EntryKind says what an Entry records.
type EntryKind string

// The kinds of entry, with their fields.
const (
	EntryRun     EntryKind = "run"     // Text (the task), Model or By (the client), Terms
	EntryAnswer  EntryKind = "answer"  // Asked, Choice, By, Plan (with the places granted): any answer but one about a call
	EntrySent    EntryKind = "sent"    // Frames, To
	EntryReply   EntryKind = "reply"   // Text, Thinking, Usage
	EntryCall    EntryKind = "call"    // Call, By (the hook that made it, if one did)
	EntryTarget  EntryKind = "target"  // Target
	EntryVerdict EntryKind = "verdict" // Fate, By, Text (the reason), Risk
	EntryStart   EntryKind = "start"   // the action begins
	EntryResult  EntryKind = "result"  // Result
	EntryNote    EntryKind = "note"    // By, Text: a failure that did not end the run
	EntryEnd     EntryKind = "end"     // Fate, Cause, By, Text (the answer or the reason)

	EntryCorrection  EntryKind = "correction"  // Call, By, Text: the call from here on
	EntryForecast    EntryKind = "forecast"    // Target: a later step, as it was shown and approved
	EntryWrite       EntryKind = "write"       // Target, Fate, By, Text, Risk: a request that the step set off, before it leaves
	EntryRestore     EntryKind = "restore"     // Text: a menu is about to be opened again
	EntryInstruction EntryKind = "instruction" // Text, By
	EntryTakeOver    EntryKind = "take_over"   // By
	EntryHandBack    EntryKind = "hand_back"   // By
	EntrySummary     EntryKind = "summary"     // Text, Thinking, Usage: the notes that replace a long conversation
)

// A Fate is what became of a call or a run.
type Fate string

// The fates of a call, then those of a run. Either may be Stopped.
const (
	Allowed  Fate = "allowed"
	Declined Fate = "declined"
	Skipped  Fate = "skipped"
	Stopped  Fate = "stopped"
	Finished Fate = "finished"
	Failed   Fate = "failed"
)

func answerEntry(asked Kind, a Answer) Entry {
	if a.Choice != Yes {
		a.Choice = No
	}
	return Entry{Kind: EntryAnswer, Asked: asked, Choice: a.Choice, By: a.By, Text: a.Text}
}

func endEntry(answer string, err error) Entry {
	if stop, ok := errors.AsType[*StopError](err); ok {
		return Entry{Kind: EntryEnd, Fate: Stopped, Cause: stop.Cause, By: stop.By, Text: stop.Reason}
	}
	if err != nil {
		return Entry{Kind: EntryEnd, Fate: Failed, Text: err.Error()}
	}
	return Entry{Kind: EntryEnd, Fate: Finished, Text: answer}
}

// record writes an entry and shows it to the observer. A failure ends the run.
func (r *Run) record(e Entry) error {
	r.recordMu.Lock()
	defer r.recordMu.Unlock()
	if e.Target != nil {
		e.Target = new(r.passwords.Target(*e.Target))
	}
	if e = scrubbed(r, password.Hide(r.passwords, e)); e.Call != nil {
		e.Call = new(recordable(*e.Call))
	}
	e.Time = time.Now()
	defer r.emit(Event{Entry: &e, Preview: previewOf(e.Result)})
	if r.cfg.Recorder == nil {
		return nil
	}
	if err := catchPanicErr(func() error { return r.store(e) }); err != nil {
		failure := &fatalError{fmt.Errorf("the record could not be written, so the run was ended; check the disk's free space and permissions: %w", err)}
		r.cancel(failure)
		return failure
	}
	return nil
}

// store needs r.recordMu.
func (r *Run) store(e Entry) error {
	if rewriter, ok := r.cfg.Recorder.(Rewriter); ok && r.passwords.Known() > r.rewritten {
		r.rewritten = r.passwords.Known()
		if err := rewriter.Rewrite(func(earlier Entry) Entry { return password.Hide(r.passwords, earlier) }); err != nil {
			return err
		}
	}
	return r.cfg.Recorder.Append(e)
}
