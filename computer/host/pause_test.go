package host

import (
	"testing"
	"testing/synctest"
	"time"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/consent"
)

func TestUsersInputPausesOnlyWhatRunsUnaskedOnTheirScreen(t *testing.T) {
	for name, c := range map[string]struct {
		surface tool.Surface
		gesture tool.Gesture
		by      string
		after   time.Duration
		pauses  bool
	}{
		"granted":              {tool.Host, tool.Click, consent.ByGrant, 2 * time.Second, true},
		"by a rule":            {tool.Host, tool.Type, "policy", 2 * time.Second, true},
		"approved":             {tool.Host, tool.Click, agent.ByUser, 2 * time.Second, false},
		"a look":               {tool.Host, "", "policy", 2 * time.Second, false},
		"in the browser":       {tool.Browser, tool.Click, consent.ByGrant, 2 * time.Second, false},
		"just after an answer": {tool.Host, tool.Click, consent.ByGrant, time.Second, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			var p PauseOnInput
			for _, e := range []agent.Event{
				{Status: agent.Status{Pending: &agent.Request{}}},
				{Entry: &agent.Entry{Kind: agent.EntryTarget, Target: &tool.Target{Gesture: c.gesture}}},
				{Entry: &agent.Entry{Kind: agent.EntryVerdict, Fate: agent.Allowed, By: c.by}},
			} {
				e.Status.Surface = c.surface
				p.Follow(e)
			}
			if time.Sleep(c.after); p.shouldPause() != c.pauses || p.shouldPause() {
				t.Errorf("%s: want one pause: %t", name, c.pauses)
			}
		})
	}
}
