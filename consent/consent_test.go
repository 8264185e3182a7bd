package consent_test

import (
	"fmt"
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/consent"
)

func chords(t *testing.T, text string) []tool.Chord {
	t.Helper()
	list, err := tool.ParseChords(text)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func TestDesktopRowsOfTheDefaultPolicy(t *testing.T) {
	host, virtual := tool.Spec{Surface: tool.Host}, tool.Spec{Surface: tool.Virtual}
	named := tool.Target{Name: "Bold"}
	for i, c := range []struct {
		policy consent.Policy
		step   agent.Step
		want   agent.Decision
	}{
		{consent.Policy{}, agent.Step{Spec: tool.Spec{Surface: tool.Host, LookOnly: true}}, agent.Continue},
		{consent.Policy{}, agent.Step{Spec: host, Target: named}, agent.Pause},
		{consent.Policy{}, agent.Step{Spec: virtual}, agent.Continue},
		{consent.Policy{AskOnVirtual: true}, agent.Step{Spec: virtual}, agent.Pause},
		{consent.Policy{OnlyRisky: true}, agent.Step{Spec: host, Target: named}, agent.Continue},
		{consent.Policy{OnlyRisky: true}, agent.Step{Spec: host}, agent.Pause},
		{consent.Policy{OnlyRisky: true}, agent.Step{Target: named}, agent.Pause},
	} {
		if got := c.policy.Judge(c.step, consent.Memory{}); got.Decision != c.want {
			t.Errorf("case %d: %+v, want decision %d", i, got, c.want)
		}
	}
}

func TestRefusedAndControlKeysAreSkippedOnEitherDesktop(t *testing.T) {
	policy := consent.Policy{RefusedKeys: chords(t, "alt+f4 ctrl+w delete"), ControlKeys: chords(t, "ctrl+super+f9")}
	for keys, refused := range map[string]bool{
		"W+Control": true, "F4+option": true, "ctrl+a Del": true, "ctrl+a+w": true, "x+delete": true,
		"win+ctrl+F9": true, "shift+ctrl+meta+f9": true,
		"ctrl+shift+w": false, "w": false, "ctrl+f9": false, "backspace": false,
	} {
		for _, surface := range []tool.Surface{tool.Host, tool.Virtual} {
			got := policy.Judge(agent.Step{Spec: tool.Spec{Surface: surface}, Target: tool.Target{Keys: chords(t, keys)}}, consent.Memory{})
			if (got.Decision == agent.Skip) != refused {
				t.Errorf("%s on %s: %+v", keys, surface, got)
			}
		}
	}
}

func TestUnattendedAnswers(t *testing.T) {
	about := func(c agent.Concern) agent.Request {
		return agent.Request{Kind: agent.AskCalls, Steps: []agent.Step{{Verdict: agent.Verdict{Concern: c}}}}
	}
	requests := []agent.Request{
		about(agent.Routine), about(agent.Unknown), about(agent.Risky),
		{Kind: agent.AskLimit},
		{Kind: agent.AskRetry},
		{Kind: agent.AskConsent},
	}
	for mode, want := range map[consent.Unattended]string{
		consent.Deny: "[yes no no no no no]", consent.Off: "[yes yes yes no no no]", consent.Attended: "[]", "typo": "[]",
	} {
		var got []agent.Choice
		for _, request := range requests {
			if answer, ok := mode.Answer(request); ok {
				got = append(got, answer.Choice)
			}
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%q answers %v, want %s", mode, got, want)
		}
	}
}

func TestTermsFollowTheSettings(t *testing.T) {
	for want, run := range map[string]consent.Sharing{
		"in your Chrome is sent to llm.test":          {Browser: tool.UserBrowser, Recipient: "llm.test"},
		"its own browser stays in this program":       {Browser: tool.Browser},
		"Editor has tools of its own":                 {Recipient: "Editor", Outside: true},
		"Everything on Display 2 is sent to llm.test": {Display: 2, Recipient: "llm.test"},
		"sent nowhere": {},
		"You approve each action first, unless you choose to allow a plan or a place. F12 stops it": {StopWith: "F12"},
		"The rest run without asking":                {Policy: consent.Policy{OnlyRisky: true}},
		"Every action runs without asking":           {Unattended: consent.Off},
		"Nobody is asked":                            {Unattended: consent.Deny},
		"for 7 days or until you delete them, in /r": {KeepDays: 7, RecordDir: "/r"},
		"steps, until you delete them":               {},
	} {
		if run.Browser == "" {
			run.Display = max(run.Display, 1)
		}
		if got := fmt.Sprint(run.Terms()); !strings.Contains(got, want) {
			t.Errorf("%s\nlacks %q", got, want)
		}
	}
}
