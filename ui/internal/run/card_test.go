package run

import (
	"image"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"chaperone/agent"
	"chaperone/agent/model"
	"chaperone/agent/tool"
	"chaperone/browser/guard"
	"chaperone/consent"
	"chaperone/internal/app"
	"chaperone/internal/card"
	"chaperone/internal/terminal"
	"chaperone/ui/internal/kit"
	"chaperone/ui/internal/picture"
)

// newController returns that of a run which is waiting for a consent, and so does nothing.
func newController(t *testing.T, options app.Options) *controller {
	a := test.NewTempApp(t)
	a.Settings().SetTheme(kit.Theme{Zoom: 1})
	run, err := agent.Start(t.Context(), agent.Config{Consent: &agent.Terms{}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = run.Close() })
	s := &Screen{Window: &kit.Window{Main: a.NewWindow(""), Context: t.Context(), Do: func(func()) {}}}
	s.Main.Resize(fyne.NewSize(1200, 740))
	s.Adopt(&app.Session{Options: options})
	s.conversation.ctl = &controller{conversation: s.conversation, screen: s, run: &app.Run{Run: run, Grants: consent.NewGrants("")}}
	return s.current()
}

// ask shows a request as the run's events would.
func (ctl *controller) ask(request agent.Request) {
	ctl.status.Pending, ctl.agreed = &request, request.Kind != agent.AskConsent
	ctl.update()
}

func (ctl *controller) shownText() (all string) {
	for _, o := range test.LaidOutObjects(ctl.screen.Main.Content()) {
		if text, ok := o.(fyne.Accessible); ok && text.AccessibilityRole() != fyne.AccessibleRoleContainer {
			all += text.AccessibilityLabel() + "\n"
		}
	}
	return all
}

// press presses every button that has the label.
func (ctl *controller) press(label string) {
	for _, o := range test.LaidOutObjects(ctl.screen.Main.Content()) {
		if button, ok := o.(*kit.Button); ok && button.Label == label {
			button.Tapped(nil)
		}
	}
}

const password = "linnet 12"

var (
	typesPassword = agent.Step{
		Call:   tool.Call{Name: "browser_type", Args: []byte(`{"text": "` + password + `"}`)},
		Target: tool.Target{Action: "Type a password into textbox 'Pass'", Gesture: tool.Type, Role: "textbox", Name: "Pass", Password: true, Text: password},
	}
	pressesPassword = agent.Step{
		Call:   tool.Call{Name: "browser_key", Args: []byte(`{"text": "` + password + `"}`)},
		Target: tool.Target{Action: "Press keys", Gesture: tool.Press, Password: true},
	}
	typesLetter = agent.Step{
		Call:    tool.Call{Name: "computer_type", Args: []byte(`{}`)},
		Target:  tool.Target{Action: "Type 'Dear…' into textbox 'Body'", Gesture: tool.Type, Role: "textbox", Name: "Body", App: "Mail", Text: "Dear Ada,\nthe engine is ready.", Warnings: []string{"It replaces the selection."}},
		Verdict: agent.Verdict{Concern: agent.Risky, Reason: "it sends a message"},
		Intent:  "I am writing the letter.",
	}
	opensSite = agent.Step{
		Call:    tool.Call{Name: "browser_navigate", Args: []byte(`{}`)},
		Target:  tool.Target{Action: "Open shop.test", Effect: tool.Open, Destination: "https://shop.test/basket?item=difference-engine"},
		Verdict: agent.Verdict{Reason: "the site is new"},
	}
	followsLink = agent.Step{
		Call:    tool.Call{Name: "browser_left_click", Args: []byte(`{}`)},
		Target:  tool.Target{Action: "Click link 'Help'", Gesture: tool.Click, Effect: tool.FollowLink, Site: "shop.test", Destination: "https://shop.test/help"},
		Verdict: agent.Verdict{Reason: "every action asks"},
	}
	pays = agent.Step{
		Call: tool.Call{Name: "browser_left_click", Args: []byte(`{}`)},
		Target: tool.Target{Action: "Click button 'Pay'", Gesture: tool.Click, Name: "Pay", Effect: tool.SubmitForm, Context: tool.Context{
			Kind: tool.InForm, Title: "Checkout", Words: []string{"Total", "$12"}, Fields: []tool.Field{{Name: "To", Value: "ada"}, {Name: "PIN", Masked: true}},
		}},
	}
	sendsForm = agent.Step{
		Call: tool.Call{Name: "browser_left_click", Args: []byte(`{}`)},
		Target: tool.Target{Action: "Send POST /orders to shop.test", Effect: tool.Send, Destination: "https://shop.test/orders", Write: &tool.Write{
			Method: "POST", After: "Click button 'Continue'", Fields: []tool.Field{{Name: "plan", Value: "yearly"}},
		}},
	}
	corrects = agent.Step{
		Call:   tool.Call{Name: "browser_form_input", Args: []byte(`{}`)},
		Target: tool.Target{Action: "Set textbox 'Body'", Gesture: tool.Type, Replaces: "The rent is 950 a month.", Text: "The rent is 590 a month."},
	}
	pastes = agent.Step{
		Call:   tool.Call{Name: "computer_key", Args: []byte(`{}`)},
		Target: tool.Target{Action: "Press Ctrl+V", Gesture: tool.Press, App: "Calc", Pastes: true, Clipboard: "1843"},
	}
)

func calls(steps ...agent.Step) agent.Request {
	return agent.Request{Kind: agent.AskCalls, Steps: steps}
}

func TestWindowTerminalAndElicitationCarryTheSameFacts(t *testing.T) {
	// Each layout breaks lines in its own way, and marks them with a gutter.
	words := func(text string) string { return strings.Join(strings.Fields(strings.ReplaceAll(text, "|", "")), " ") }
	kinds := map[card.Kind]bool{}
	for _, request := range []agent.Request{
		calls(typesLetter), calls(typesPassword), calls(opensSite), calls(followsLink), calls(pastes), calls(pays), calls(corrects),
		calls(typesLetter, typesPassword, opensSite, followsLink, pastes),
		{Kind: agent.AskCalls, Steps: []agent.Step{pastes}, Text: "the point is on a private window"},
		{Kind: agent.AskConsent, Terms: &agent.Terms{Title: "Let it see?", Clauses: []agent.Clause{{Heading: "Pictures", Detail: "They go to the model."}}}},
		calls(sendsForm),
		{Kind: agent.AskPlan, Plan: &tool.Plan{Goal: "Pay the rent", Steps: []string{"Sign in", "Fill in the form"}, Places: []string{"on bank.test", "in Calc"}}},
		{Kind: agent.AskQuestion, Text: "Which train?"},
		{Kind: agent.AskTakeOver, Text: "Please sign in."},
		{Kind: agent.AskPassword, Text: "The next step types one."},
		{Kind: agent.AskLimit, Text: "it has taken 50 steps"},
		{Kind: agent.AskRetry, Failure: &model.Error{Message: "The server is busy.", Remedy: "Wait a minute."}},
	} {
		ctl, c := newController(t, app.Options{}), card.Of(request)
		ctl.ask(request)
		ctl.press("Details")
		ctl.press("Show")
		var printed strings.Builder
		terminal.Describe(&printed, ctl.session, ctl.run, request)
		layouts := map[string]string{"the window": ctl.shownText(), "the terminal": printed.String(), "elicitation": ctl.run.Elicitation("A client", request)}

		facts := append([]card.Fact{{Text: c.Title}}, c.Facts...)
		for _, step := range c.Steps {
			facts = append(facts, step.Facts...)
		}
		for name, text := range layouts {
			for _, fact := range facts {
				want := fact.Text
				if fact.Kind == card.Password && name != "the window" {
					want = "{{password:1}}" // Text cannot be hidden until it is asked for.
				}
				kinds[fact.Kind] = true
				for line := range strings.Lines(want) {
					if !strings.Contains(words(text), words(line)) {
						t.Errorf("%s lacks %q:\n%s", name, line, text)
					}
				}
				if labelled := fact.Kind == card.Clause || fact.Kind == card.Claim || fact.Kind == card.Quote; labelled && !strings.Contains(text, fact.Label) {
					t.Errorf("%s lacks the label %q:\n%s", name, fact.Label, text)
				}
			}
		}
		if text := layouts["the window"]; !strings.Contains(text, "\n"+c.Yes+"\n") || !strings.Contains(text, "\n"+c.No+"\n") {
			t.Errorf("the window lacks the button %q or %q:\n%s", c.Yes, c.No, text)
		}
	}
	for kind := card.Risk; kind <= card.Note; kind++ {
		if !kinds[kind] {
			t.Errorf("no card had a fact of kind %d", kind)
		}
	}
}

func TestMinorFactsWaitBehindDetails(t *testing.T) {
	ctl := newController(t, app.Options{})
	if ctl.ask(calls(followsLink)); strings.Contains(ctl.shownText(), "/help") || strings.Contains(ctl.shownText(), followsLink.Verdict.Reason) {
		t.Errorf("the card shows:\n%s", ctl.shownText())
	}
}

func TestPasswordIsShownOnlyWhileTheUserRevealsIt(t *testing.T) {
	for name, request := range map[string]agent.Request{
		"typed": calls(typesPassword), "pressed": calls(pressesPassword), "among several steps": calls(followsLink, typesPassword),
	} {
		ctl := newController(t, app.Options{})
		ctl.ask(request)
		for _, button := range []string{"", "Details", "Show", "Hide"} {
			if ctl.press(button); strings.Contains(ctl.shownText(), password) != (button == "Show") {
				t.Errorf("%s: after %q the card shows:\n%s", name, button, ctl.shownText())
			}
		}
	}
}

func TestActionsAreSaidToRunUnaskedOnlyInASandbox(t *testing.T) {
	for _, sandboxed := range []bool{false, true} {
		ctl := newController(t, app.Options{Desktop: tool.Virtual})
		run := ctl.run
		ctl.run = nil // The view is shown before the run has begun.
		ctl.showIn(ctl.screen.Main)
		ctl.run, run.Sandboxed = run, sandboxed
		if ctl.update(); strings.Contains(ctl.shownText(), "without asking") != sandboxed {
			t.Errorf("with sandboxed %v it says:\n%s", sandboxed, ctl.shownText())
		}
	}
}

func TestRefusedSiteIsOfferedAfterItsResultWhateverThatSays(t *testing.T) {
	ctl := newController(t, app.Options{})
	ctl.screen.Do = func(f func()) { f() }
	ctl.Refused(guard.Exception{Site: "shop.test"})
	ctl.transcript.addResult(tool.Result{Text: "Not opened."}, nil)
	ctl.transcript.addResult(tool.Result{Text: "Read about shop.test."}, nil)
	if lines := ctl.transcript.lines; len(lines) != 3 || lines[1].offer == nil || lines[1].text != "shop.test is not on your list." {
		t.Errorf("the activity is %+v", lines)
	}
	ctl.transcript.current = &step{target: opensSite.Target}
	ctl.transcript.addResult(tool.Result{Text: "Not opened.", IsError: true}, nil)
	if lines := ctl.transcript.lines; len(lines) != 5 || !lines[1].offer.gone || lines[4].offer == nil || lines[4].offer.gone {
		t.Errorf("after a second refusal the activity is %+v", lines)
	}
}

func TestAllLinesOfAShortInputAreShownAndOnlyARecentZoom(t *testing.T) {
	ctl, step := newController(t, app.Options{}), typesLetter
	step.Target.Text = "one\ntwo\nthree\nfour"
	for _, age := range []time.Duration{time.Second, 3 * time.Minute} {
		frame, _ := tool.NewFrame(image.NewRGBA(image.Rect(0, 0, 9, 9)), image.Rect(0, 0, 9, 9))
		ctl.transcript.zoom, ctl.transcript.zoomed = picture.New(frame), time.Now().Add(-age)
		request := calls(step)
		request.ID = age.String()
		ctl.ask(request)
		if text := ctl.shownText(); strings.Contains(text, "Show all") || strings.Contains(text, "zoomed in") != (age == time.Second) {
			t.Errorf("with a zoom from %v ago the card shows:\n%s", age, text)
		}
	}
}
