package history

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"chaperone/agent"
	"chaperone/agent/journal"
	"chaperone/agent/model"
	"chaperone/agent/tool"
	"chaperone/internal/card"
)

// A Run is a whole record, step by step.
type Run struct {
	Summary
	Dir     string       `json:"folder"`
	Terms   *agent.Terms `json:"consent,omitempty"`
	Usage   model.Usage  `json:"usage"`
	Steps   []*Step      `json:"steps"`
	Receipt Receipt      `json:"receipt,omitempty"`
	// After is what happened after the last step began, besides that step.
	After []string `json:"after,omitempty"`
	// Sent has every frame that left the program, in order.
	Sent []Sending `json:"sent"`

	// Progress, if set, hears how far a slow export has come, and ends it by an error.
	Progress func(percent int) error `json:"-"`

	// served says that the calls came from an MCP client.
	served bool
	gone   bool
}

// A Sending is one frame's going to one recipient.
type Sending struct {
	Time  time.Time   `json:"time"`
	To    string      `json:"to"`
	Frame *tool.Frame `json:"frame"`
}

// A Step is one call, from the asking to its result.
type Step struct {
	Number int       `json:"step"`
	Time   time.Time `json:"time"`
	// Before is what else happened since the step before, in sentences.
	Before []string `json:"before,omitempty"`
	// Said and Thinking are the model's, on the first step of its turn.
	Said     string `json:"said,omitempty"`
	Thinking string `json:"thinking,omitempty"`
	// Call is as it was last corrected, and Target as it was last measured.
	Call    tool.Call    `json:"call"`
	Target  *tool.Target `json:"target,omitempty"`
	Surface tool.Surface `json:"surface,omitempty"`
	// Caller is the hook that made the call, if the agent did not.
	Caller string `json:"caller,omitempty"`
	// Notes tell of corrections, restores, failing hooks and the Writes.
	Notes   []string   `json:"notes,omitempty"`
	Writes  []Write    `json:"writes,omitempty"`
	Verdict agent.Fate `json:"verdict,omitempty"`
	By      string     `json:"by,omitempty"`
	Reason  string     `json:"reason,omitempty"`
	// Risk is why it looked risky, if it did.
	Risk   string       `json:"risk,omitempty"`
	Result *tool.Result `json:"result,omitempty"`
	// Outcome is done, failed, declined, skipped, stopped, running, or outcome
	// unknown for an action that began and has no result.
	Outcome agent.Fate `json:"outcome"`

	started, beginsTurn, afterTakeOver bool
	// planAnswer is the answer to the plan that the step proposed.
	planAnswer *agent.Entry
}

// Open reads a run. Of a damaged one it returns what comes before the damage.
func (r Runs) Open(id string) *Run {
	live := journal.Live(r.Dir(id)) // first, or a run that is just ending would seem cut off
	entries, err := journal.Read(r.Dir(id))
	var first, last agent.Entry
	if len(entries) > 0 {
		first, last = entries[0], entries[len(entries)-1]
	}
	run := &Run{Summary: summarise(id, first, last, live, err), Dir: r.Dir(id), Terms: first.Terms, Steps: []*Step{}, Sent: []Sending{}}
	run.served, run.gone = first.Model == nil, errors.Is(err, fs.ErrNotExist)
	var reply agent.Entry
	takenOver := false
	byNumber := map[int]*Step{}
	for _, e := range entries {
		switch step := byNumber[e.Step]; {
		case e.Kind == agent.EntryCall && e.Call != nil:
			step = &Step{Number: e.Step, Time: e.Time, Call: *e.Call, Caller: e.By, Surface: e.Surface, Before: run.After, Said: reply.Text, Thinking: reply.Thinking}
			if e.By != "" {
				step.Notes = []string{"Called by " + who(e.By) + ", and not by the agent"}
			}
			step.beginsTurn, step.afterTakeOver, takenOver = reply.Kind != "", takenOver, false
			run.Steps, run.After, byNumber[e.Step], reply = append(run.Steps, step), nil, step, agent.Entry{}
		case e.Kind == agent.EntrySent:
			for _, frame := range e.Frames {
				if frame != nil {
					run.Sent = append(run.Sent, Sending{e.Time, e.To, frame})
				}
			}
		case step != nil && e.Step > 0:
			step.add(e)
		case e.Kind == agent.EntryReply:
			if reply.Text != "" { // no step came of it
				run.After = append(run.After, "The agent said: "+reply.Text)
			}
			reply = e
			run.count(e.Usage)
		default:
			if n := len(run.Steps); e.Plan != nil && n > 0 {
				run.Steps[n-1].planAnswer = &e
			}
			takenOver = takenOver || e.Kind == agent.EntryHandBack
			run.count(e.Usage)
			if text := tell(e); text != "" {
				run.After = append(run.After, text)
			}
		}
	}
	for _, step := range run.Steps {
		step.Outcome = step.outcome(run.Outcome == Running)
	}
	if run.Receipt = receiptOf(run.Steps); run.served {
		run.sumUpServed(entries, last)
	}
	return run
}

// sumUpServed gives a client's run what no client says: a title, and that it went well.
func (r *Run) sumUpServed(entries []agent.Entry, last agent.Entry) {
	var places []string
	for _, step := range r.Steps {
		if t := step.Target; t != nil {
			if place := (tool.Target{App: t.App, Site: t.Site}).Place(); place != "" && !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
	}
	if i := slices.IndexFunc(entries, func(e agent.Entry) bool { return e.Plan != nil }); i >= 0 {
		r.Task = entries[i].Plan.Goal
	} else if len(places) > 0 {
		r.Task = "Work " + strings.Join(places[:min(len(places), 3)], ", ")
	}
	// Such a run ends only when the client leaves, or falls silent.
	if n := len(r.Steps); r.Outcome == agent.Stopped && last.By != agent.ByUser && last.Cause != agent.ByHook && n > 0 && r.Steps[n-1].Outcome == Done {
		r.Outcome = agent.Finished
	}
}

func (r *Run) count(u *model.Usage) {
	if u != nil {
		r.Usage = r.Usage.Plus(*u)
	}
}

func (s *Step) add(e agent.Entry) {
	switch e.Kind {
	case agent.EntryTarget:
		s.Target = e.Target
	case agent.EntryVerdict:
		s.Verdict, s.By, s.Reason, s.Risk = e.Fate, e.By, e.Text, e.Risk
	case agent.EntryStart:
		s.started = true
	case agent.EntryResult:
		s.Result = e.Result
	case agent.EntryCorrection:
		if e.Call != nil {
			s.Notes = append(s.Notes, joined("Corrected by "+who(e.By)+", from "+string(s.Call.Args), e.Text))
			s.Call.Args = e.Call.Args
		}
	case agent.EntryWrite:
		if e.Target != nil && e.Target.Write != nil {
			w := Write{*e.Target, e.Fate, e.By, e.Text, e.Risk}
			s.Writes, s.Notes = append(s.Writes, w), append(s.Notes, w.String())
		}
	case agent.EntryRestore, agent.EntryNote:
		s.Notes = append(s.Notes, e.Text)
	}
}

func (s *Step) outcome(live bool) agent.Fate {
	switch {
	case s.Verdict != "" && s.Verdict != agent.Allowed:
		return s.Verdict
	case s.Result != nil && s.Result.IsError:
		return agent.Failed
	case s.Result != nil:
		return Done
	case live:
		return Running
	case s.started:
		return Unknown
	}
	return agent.Stopped
}

// FramesTo lists who received a frame. It is empty for one that never left.
func (r *Run) FramesTo(frame *tool.Frame) (recipients []string) {
	for _, sent := range r.Sent {
		if sent.Frame.ID == frame.ID && !slices.Contains(recipients, sent.To) {
			recipients = append(recipients, sent.To)
		}
	}
	return recipients
}

// Load returns a frame with its picture, or nil if its file is gone.
func (r *Run) Load(frame *tool.Frame) *tool.Frame {
	if frame == nil {
		return nil
	}
	loaded, _ := journal.LoadFrame(r.Dir, frame)
	return loaded
}

// A View is a frame of a step, and what is marked on it.
type View struct {
	Title  string
	Frame  *tool.Frame
	Target *tool.Target
}

// Views returns the frame that the verdict was given on, and that of the result.
func (s *Step) Views() (views []View) {
	if t := s.Target; t != nil && t.Frame != nil && !t.Frame.Size.Eq(origin) {
		views = append(views, View{"Before", t.Frame, t})
	}
	if r := s.Result; r != nil && r.Frame != nil && !r.Frame.Size.Eq(origin) {
		views = append(views, View{"Result", r.Frame, nil})
	}
	return views
}

// Action says what the step was to do.
func (s *Step) Action() string {
	if s.Target == nil {
		return "Use " + s.Call.Name
	}
	return s.Target.Action
}

// Place says where.
func (s *Step) Place() string {
	if s.Target == nil {
		return ""
	}
	return s.Target.Place()
}

// Facts are the risk and the context, as the step's card had them.
func (s *Step) Facts() (facts []card.Fact) {
	if s.Risk != "" {
		facts = append(facts, card.RiskOf(s.Risk))
	}
	if s.Target != nil {
		facts = append(facts, card.ContextOf(*s.Target)...)
	}
	return facts
}

// Notice has the Facts on one line.
func (s *Step) Notice() string {
	var parts []string
	for _, fact := range s.Facts() {
		parts = append(parts, strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(fact.Line()), ":\n", ": "), "\n", "; "))
	}
	return strings.Join(parts, ". ")
}

// Address is that of the page that the step was on or went to, if any.
func (s *Step) Address() (address string) {
	for _, view := range s.Views() {
		address = cmp.Or(address, view.Frame.URL)
	}
	if s.Target != nil && s.Target.Effect == tool.Open {
		return s.Target.Destination
	}
	return address
}

// Line is the audit line, or what stands for it where there is no result.
func (s *Step) Line() string {
	if s.Result != nil {
		return s.Result.AuditLine()
	}
	lead := "Not done: "
	switch {
	case s.Outcome == Unknown:
		lead = "Started, outcome unknown: "
	case s.Outcome == Running && s.Verdict == "":
		lead = "Waiting for its verdict: "
	case s.Outcome == Running:
		lead = "Under way: "
	}
	return lead + strings.TrimSpace(s.Action()+" "+s.Place()) + "."
}
