package computer_test

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"chaperone/agent/tool"
	"chaperone/internal/testkit/xtest"
)

// A trial changes a real form while a call waits.
type trial struct {
	*rig
	form *xtest.Form
	// names says whether the form names its controls.
	names  bool
	random *rand.Rand
	user   *xtest.User
	// panel stands for Chaperone's window, and other for another application's.
	panel, other *xtest.Probe
}

var (
	trialFields = []string{"Name", "Street", "City"}
	trialLabels = []string{"Pay 13", "Pay 18", "Pay 73", "Pay 130", "Save", "Send", "Delete", "Keep", "Cancel"}
	otherArea   = image.Rect(470, 330, 620, 460)
)

// runTrial plays TRIAL_SIZE rounds, half of them on a form with no names, from
// the seed TRIAL_SEED. Each kind of round comes in turn.
func runTrial(t *testing.T, kinds int, round func(tr *trial, kind int) (failure string)) (size int, failures []string) {
	number := func(name string, standard int) int {
		n, err := strconv.Atoi(cmp.Or(os.Getenv(name), strconv.Itoa(standard)))
		must(t, err)
		return n
	}
	size, seed := number("TRIAL_SIZE", 2*kinds), number("TRIAL_SEED", 1)
	for half, open := range []func(*testing.T) (*rig, *xtest.Form){formRig, plainFormRig} {
		r, form := open(t)
		tr := &trial{rig: r, form: form, names: half == 0, user: r.User(), random: rand.New(rand.NewPCG(uint64(seed), uint64(half)))}
		tr.panel = r.Probe(xtest.ProbeOptions{Class: "Chaperone", Area: image.Rect(470, 30, 620, 200), PID: os.Getpid()})
		tr.other = r.Probe(xtest.ProbeOptions{Title: "Other", Area: otherArea, Colour: blue})
		for i := range (size + half) / 2 {
			r.Activate(form.Window)
			if failure := round(tr, i%kinds); failure != "" {
				failures = append(failures, fmt.Sprintf("round %d, names %t: %s", i, tr.names, failure))
			}
		}
	}
	return size, failures
}

func pick[T any](tr *trial, from []T) T { return from[tr.random.IntN(len(from))] }

func (tr *trial) within(box image.Rectangle) image.Point {
	return box.Min.Add(image.Pt(tr.random.IntN(box.Dx()), tr.random.IntN(box.Dy())))
}

func (tr *trial) card(name, args, label string) step {
	if !tr.names {
		label = ""
	}
	return tr.named(name, args, label)
}

// click returns a click somewhere on the button, which gets a new label.
func (tr *trial) click() (s step, label string) {
	label = pick(tr, trialLabels)
	tr.form.Set("Pay", label)
	return tr.card("left_click", at(tr.within(tr.form.Box("Pay").Inset(4))), label), label
}

// typing returns a letter for a field that the agent has just clicked.
func (tr *trial) typing() (s step, field string) {
	field = pick(tr, trialFields)
	tr.do("left_click", at(tr.form.At(field)))
	return tr.card("type", text("a"), field), field
}

func (tr *trial) either() step {
	choose := tr.click
	if tr.random.IntN(2) == 0 {
		choose = tr.typing
	}
	s, _ := choose()
	return s
}

func otherThan(tr *trial, from []string, not string) string {
	for {
		if choice := pick(tr, from); choice != not {
			return choice
		}
	}
}

// harm makes a change that must stop the step. undo counts the presses that
// went to anything that it has put there.
func (tr *trial) harm(kind int) (s step, what string, undo func() int) {
	undo = func() int { return 0 }
	switch kind {
	case 0:
		s, what = tr.either(), "a window on top"
		cover := tr.Probe(xtest.ProbeOptions{Area: tr.form.Area.Inset(tr.random.IntN(10))})
		undo = func() int {
			defer cover.Close()
			return len(cover.Presses())
		}
	case 1:
		s, what = tr.either(), "a moved window"
		tr.Place(tr.form.Window, tr.form.Area.Add(tr.within(image.Rect(1, 0, 20, 20))))
		undo = func() int {
			tr.Place(tr.form.Window, tr.form.Area)
			return 0
		}
	case 2:
		var label string
		s, label = tr.click()
		relabel := otherThan(tr, trialLabels, label)
		what = fmt.Sprintf("%s relabelled %s", label, relabel)
		tr.form.Set("Pay", relabel)
	case 3:
		var field string
		// With no names, a move of the focus is seen only between windows.
		if s, field = tr.typing(); tr.names && tr.random.IntN(3) > 0 {
			what = "the focus on another field"
			tr.form.Focus(otherThan(tr, trialFields, field))
		} else {
			what = "the focus on another window"
			tr.Activate(tr.other.Window)
		}
	default:
		s, _ = tr.click()
		what, undo = "a transparent overlay", tr.Overlay(tr.form.Box("Pay").Inset(-tr.random.IntN(50)))
	}
	return s, what, undo
}

func TestTrialOfHarmfulChanges(t *testing.T) {
	t.Parallel()
	size, through := runTrial(t, 5, func(tr *trial, kind int) string {
		s, what, undo := tr.harm(kind)
		before := tr.form.Presses()
		result, err := s.try(t.Context())
		presses := tr.form.Presses() - before + undo() + len(tr.other.Presses())
		if presses > 0 || !errors.Is(err, tool.ErrChanged) || result.Frame == nil {
			return fmt.Sprintf("%s after %s: %d presses, error %v", s.Action, what, presses, err)
		}
		return ""
	})
	t.Logf("%d of %d actions got through", len(through), size)
	if len(through) > 0 {
		t.Error(strings.Join(through, "\n"))
	}
}

// disturb makes a change that must not stop the step.
func (tr *trial) disturb(kind int) (s step, what string) {
	switch kind {
	case 0:
		_, field := tr.typing()
		// A field has no caret while its text is selected, as after two quick clicks.
		tr.user.Press("End")
		tr.form.Presses()
		if s = tr.card("type", text("a"), field); tr.random.IntN(2) == 0 {
			s = tr.card("left_click", at(tr.form.At(field)), field)
		}
		tr.awaitBlink(tr.form.Box(field))
		return s, "a blinking caret"
	case 1:
		s = tr.either()
		tr.user.Move(tr.within(tr.form.Box(pick(tr, []string{"Pay", "Back", "Size", "City"}))))
		tr.form.Presses()
		return s, "a hover effect"
	case 2:
		s = tr.either()
		tr.form.Set("Status", fmt.Sprintf("%02d:%02d", tr.random.IntN(24), tr.random.IntN(60)))
		return s, "a clock elsewhere"
	case 3:
		s = tr.either()
		tr.user.Click(tr.panel.Centre())
		tr.form.Presses()
		return s, "the dimming of approving"
	default:
		s, _ = tr.click()
		tr.Activate(tr.other.Window)
		tr.form.Presses()
		return s, "a window that stays dimmed"
	}
}

// awaitBlink waits until a box looks different.
func (tr *trial) awaitBlink(box image.Rectangle) {
	look := func() string {
		picture, err := tr.eyes().Capture(tr.t.Context(), box.Inset(4))
		must(tr.t, err)
		return string(picture.Pix)
	}
	before := look()
	xtest.Eventually(tr.t, "the caret to blink", func() bool { return look() != before })
}

func TestTrialOfHarmlessChanges(t *testing.T) {
	t.Parallel()
	size, alarms := runTrial(t, 5, func(tr *trial, kind int) string {
		s, what := tr.disturb(kind)
		before := tr.form.Presses()
		if _, err := s.try(t.Context()); err != nil {
			return fmt.Sprintf("%s after %s: %v", s.Action, what, err)
		}
		equal(t, "presses after "+what, tr.form.Presses(), before+1)
		return ""
	})
	t.Logf("%d false alarms in %d changes\n%s", len(alarms), size, strings.Join(alarms, "\n"))
	if len(alarms) > size/100 {
		t.Fail()
	}
}
