package app

import (
	"testing"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/consent"
)

func TestGrantFileCanOnlyTakeFromALiveRun(t *testing.T) {
	t.Setenv("CHAPERONE_HOME", t.TempDir())
	clickOn := func(site string) (agent.Request, consent.Grant) {
		request := agent.Request{Kind: agent.AskCalls, Steps: []agent.Step{{
			Spec: tool.Spec{Surface: tool.Browser}, Target: tool.Target{Gesture: tool.Click, Name: "Next", Site: site}, Verdict: agent.Verdict{Decision: agent.Pause},
		}}}
		grant, _ := GrantOffer(request)
		grant.Always = true
		if err := changeGrants(nil, []consent.Grant{grant}); err != nil {
			t.Fatal(err)
		}
		return request, grant
	}
	early, grant := clickOn("a.test")
	saved, _ := Grants()
	book := &grantBook{grants: saved}
	late, _ := clickOn("b.test")
	covers := func(request agent.Request) bool {
		_, ok := book.answer(request)
		return ok
	}
	if !covers(early) || covers(late) {
		t.Errorf("the grant from before the run holds: %t; the one written since: %t", covers(early), covers(late))
	}
	if err := Revoke(grant); err != nil || covers(early) {
		t.Errorf("the revoked grant holds: %v", err)
	}
}
