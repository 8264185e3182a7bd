package computer_test

import (
	"encoding/json"
	"strings"
	"testing"

	"chaperone/agent/tool"
	"chaperone/internal/testkit/xtest"
)

// foresee takes the later calls as names and arguments by turns.
func (s step) foresee(later ...string) []tool.Forecast {
	var calls []tool.Call
	for i := 0; i < len(later); i += 2 {
		calls = append(calls, tool.Call{Name: "computer_" + later[i], Args: json.RawMessage(later[i+1])})
	}
	return s.rig.set.Forecast(s.rig.t.Context(), s.Target, calls)
}

// playForeseen acts on a step and those after it, and returns what was forecast.
func (s step) playForeseen(later ...string) string {
	t := s.rig.t
	t.Helper()
	forecasts := s.foresee(later...)
	s.act()
	var actions []string
	for i, f := range forecasts {
		actions = append(actions, f.Target.Action)
		now := s.rig.named(later[2*i], later[2*i+1], f.Target.Name)
		equal(t, f.Target.Action+" holds", f.Fits(now.Target), true)
		equal(t, "its frame and box", f.Target.Frame == s.Frame && f.Target.Box == now.Box, true)
		now.act()
	}
	return strings.Join(actions, "; ")
}

func TestRunOfClicksTextAndTabsIsForeseen(t *testing.T) {
	t.Parallel()
	r, form := formRig(t)
	foreseen := r.named("left_click", at(form.At("Street")), "Street").playForeseen(
		"type", text("Elm Row"), "key", text("Tab"), "type", text("Leith"),
		"left_click", at(form.At("Name")), "type", text("Ada"), "left_click", at(form.At("Back")), "type", text("lost"))
	equal(t, "foreseen", foreseen, "Type 'Elm Row' into textbox 'Street'; Press Tab on textbox 'Street'; Type 'Leith' into textbox 'City'; "+
		"Click textbox 'Name'; Type 'Ada' into textbox 'Name'; Click button 'Back'")
	equal(t, "the form", form.Value("Name")+", "+form.Value("Street")+", "+form.Value("City"), "Ada, Elm Row, Leith")

	for what, later := range map[string][]string{
		"a drop-down": {"left_click", at(form.At("Size")), "left_click", at(form.At("Pay"))},
		"Enter":       {"key", text("Return"), "type", text("a")},
		"a shortcut":  {"key", text("ctrl+o"), "type", text("a")},
		"a scroll":    {"type", text("a"), "scroll", `{"direction":"down"}`},
	} {
		equal(t, "steps foreseen up to "+what, len(r.named("left_click", at(form.At("City")), "City").foresee(later...)), 1)
	}
}

func TestForecastFailsOnAnotherTarget(t *testing.T) {
	t.Parallel()
	r, form := formRig(t)
	pay := at(form.At("Pay"))
	first := r.named("left_click", at(form.At("Street")), "Street")
	forecasts := first.foresee("type", text("a"), "left_click", pay)
	if len(forecasts) != 2 {
		t.Fatalf("%d forecasts, want 2", len(forecasts))
	}
	first.act()
	equal(t, "other text", forecasts[0].Fits(r.inspect("type", text("b")).Target), false)
	form.Focus("City")
	equal(t, "another field", forecasts[0].Fits(r.inspect("type", text("a")).Target), false)
	form.Set("Pay", "Pay twice")
	equal(t, "another label", forecasts[1].Fits(r.inspect("left_click", pay).Target), false)
}

func TestRunInAWindowWithNoNamesIsBoundToTheWindowAndItsPixels(t *testing.T) {
	t.Parallel()
	r, form := plainFormRig(t)
	pay := at(form.At("Pay"))
	foreseen := r.inspect("left_click", at(form.At("Name"))).playForeseen("type", text("Ada"), "key", text("Tab"), "type", text("Elm Row"))
	equal(t, "foreseen", foreseen, "Type 'Ada'; Press Tab; Type 'Elm Row'")
	equal(t, "the second field", form.Value("Street"), "Elm Row")

	forecasts := r.inspect("type", text("a")).foresee("type", text("b"), "left_click", pay)
	if len(forecasts) != 2 {
		t.Fatalf("%d forecasts, want 2", len(forecasts))
	}
	equal(t, "the same button", forecasts[1].Fits(r.inspect("left_click", pay).Target), true)
	form.Set("Pay", "Quit")
	equal(t, "another label", forecasts[1].Fits(r.inspect("left_click", pay).Target), false)
	r.Probe(xtest.ProbeOptions{Title: "Order", Area: panelArea})
	equal(t, "another window", forecasts[0].Fits(r.inspect("type", text("b")).Target), false)
}
