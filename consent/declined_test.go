package consent_test

import (
	"testing"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/consent"
)

func TestNoHoldsForItsAddressUntilAYes(t *testing.T) {
	hook := consent.Policy{OnlyRisky: true}.Hook(consent.Memory{Sites: []string{"here.test"}})
	answer := func(target tool.Target, fate agent.Fate) {
		target.Frame = &tool.Frame{URL: "https://here.test/app#/inbox"}
		step := inBrowser(target)
		step.Verdict.Decision = agent.Pause
		if err := hook.StepEnd(t.Context(), agent.Report{Step: step, Fate: fate}); err != nil {
			t.Fatal(err)
		}
	}
	want := func(verdict string, targets ...tool.Target) {
		t.Helper()
		for _, target := range targets {
			if got, _ := hook.BeforeToolCall(t.Context(), inBrowser(target)); word(got) != verdict {
				t.Errorf("%s: %+v, want %s", target.Destination, got, verdict)
			}
		}
	}
	answer(link("https://here.test/item?id=7&do=drop#list"), agent.Declined)
	answer(link("https://here.test/app#/empty-bin"), agent.Declined)
	answer(tool.Target{Effect: tool.SubmitForm, Destination: "https://here.test/order"}, agent.Declined)
	want("risky", link("https://here.test/item?do=drop&id=7"), opens("http://here.test/Item/?id=7&x=1&do=drop"),
		opens("https://here.test/app#/empty-bin"), opens("https://here.test/order?item=3"))
	want("run", opens("https://here.test/item?id=7"), opens("https://here.test/item?id=8&do=drop"), opens("https://here.test/app"),
		opens("https://here.test/app#/sent"), opens("https://here.test/orders"), tool.Target{Effect: tool.Revisit, Destination: "https://here.test/order"})
	answer(opens("https://here.test/order"), agent.Allowed)
	want("run", opens("https://here.test/order"))
	want("risky", opens("https://here.test/item?id=7&do=drop"))
}
