package agent

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"chaperone/agent/internal/password"
	"chaperone/agent/tool"
)

// A Rewriter is a Recorder that can change the entries that it has. The task or
// a reply may hold a password before the run knows it for one.
type Rewriter interface {
	Rewrite(change func(Entry) Entry) error
}

// HidePasswords returns a text with a stand-in for each password that the run has
// typed. It also withholds what looks like one in the calls that have yet to be
// measured, since a model says what it will type before it does.
func (r *Run) HidePasswords(text string) string {
	r.mu.Lock()
	unmeasured := r.unmeasured
	r.mu.Unlock()
	return password.Withhold(r.passwords.Text(text), unmeasured, password.Likely)
}

func (r *Run) setUnmeasured(calls []tool.Call) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unmeasured = calls
}

// Recorded returns a step without passwords, as the record has it.
func (r *Run) Recorded(step Step) Step {
	step.Call, step.Target = r.passwords.Typing(step.Call, measured(step)), r.passwords.Target(step.Target)
	step = scrubbed(r, password.Hide(r.passwords, step))
	step.Call, step.Intent = recordable(step.Call), r.HidePasswords(step.Intent)
	return step
}

// measured returns a step's Target, or nil if it has none.
func measured(step Step) *tool.Target {
	if step.Target.Action == "" {
		return nil
	}
	return &step.Target
}

// quotedInput finds the text or the keys in an Action.
var quotedInput = regexp.MustCompile(`^(?:Type ('.*?')|(?:Press|Hold) (.*?))(?: into | on |, which |$)`)

// WithoutPasswords returns a whole record with its passwords hidden. Records of
// format 1 may hold them.
func WithoutPasswords(entries []Entry) []Entry {
	targets, quotes := map[int]*tool.Target{}, map[int]string{}
	typed := false
	for _, e := range entries {
		t := e.Target
		if t == nil {
			continue
		}
		if known := targets[e.Step]; known == nil || !known.Password {
			targets[e.Step] = t
		}
		characters := t.Gesture == tool.Type || slices.ContainsFunc(t.Keys, func(chord tool.Chord) bool { return chord.Character() != "" })
		if found := quotedInput.FindStringSubmatch(t.Action); t.Password && characters && found != nil {
			quotes[e.Step] = " " + found[1] + found[2]
		}
		typed = typed || t.Password && characters
	}
	if !typed {
		return entries
	}
	entries = slices.Clone(entries)
	passwords := new(password.Hider)
	for i, e := range entries {
		if e.Call != nil {
			entries[i].Call = new(passwords.Typing(*e.Call, targets[e.Step]))
		}
		if e.Target != nil {
			entries[i].Target = new(passwords.Target(*e.Target))
		}
	}
	for i, e := range entries {
		if quote, ok := quotes[e.Step]; ok {
			unquote := func(text string) string { return strings.Replace(text, quote, " a password", 1) }
			if e.Text = unquote(e.Text); e.Target != nil {
				e.Target = new(*e.Target)
				e.Target.Action = unquote(e.Target.Action)
			}
			if e.Result != nil {
				e.Result = new(*e.Result)
				e.Result.Text = unquote(e.Result.Text)
			}
		}
		entries[i] = password.Hide(passwords, e)
	}
	return entries
}

var errNoPassword = errors.New("it needs a password, which no record or script keeps, and none was given; run it where you can be asked")

// fillPasswords asks the user for those that a script's call has stand-ins for.
// A model that reads pages could be led to ask for one, so it cannot.
func (r *Run) fillPasswords(ctx context.Context, call tool.Call) (tool.Call, error) {
	if r.cfg.Model == nil || r.cfg.Model.Info().Recipient != "" {
		return call, nil
	}
	filled, err := password.Fill(call, func(standIn string, lasting bool) (string, error) {
		if value, ok := r.given[standIn]; ok && lasting {
			return value, nil
		}
		if err := r.proceed(ctx); err != nil {
			return "", err
		}
		answer, err := r.ask(ctx, Request{Kind: AskPassword, Text: r.wantedFor(call)})
		if err != nil {
			return "", err
		}
		value := answer.Text
		answer.Text = ""
		_ = r.record(answerEntry(AskPassword, answer)) // a failure stops the run
		if answer.Choice != Yes || value == "" {
			return "", errNoPassword
		}
		r.passwords.Learn(value)
		r.given[standIn] = value
		return value, nil
	})
	if errors.Is(err, errNoPassword) {
		filled.Fault, err = err.Error(), nil
	}
	return filled, err
}

// wantedFor says where a call's password would go, as far as is known before it is inspected.
func (r *Run) wantedFor(call tool.Call) string {
	text := "The next step types a password"
	if call.Find != nil {
		text += " into '" + oneLine(call.Find.Name) + "'"
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if site := tool.SiteOf(r.address); site != "" && r.tools[call.Name].spec.Surface.IsBrowser() {
		text += " on " + site
	}
	return text + "."
}
