package consent

import (
	"path/filepath"
	"testing"

	"chaperone/agent"
	"chaperone/agent/tool"
)

func TestGrantFileCanOnlyTakeFromALiveRun(t *testing.T) {
	file := GrantFile(filepath.Join(t.TempDir(), "grants.json"))
	clickOn := func(site string) (agent.Request, Grant) {
		request := agent.Request{Kind: agent.AskCalls, Steps: []agent.Step{{
			Spec: tool.Spec{Surface: tool.Browser}, Target: tool.Target{Gesture: tool.Click, Name: "Next", Site: site}, Verdict: agent.Verdict{Decision: agent.Pause},
		}}}
		grant, _ := NewGrants("").Offer(request)
		grant.Always = true
		if err := file.change(nil, []Grant{grant}); err != nil {
			t.Fatal(err)
		}
		return request, grant
	}
	early, grant := clickOn("a.test")
	saved, _ := file.Load()
	book := NewGrants(file, saved...)
	late, _ := clickOn("b.test")
	covers := func(request agent.Request) bool {
		_, ok := book.Answer(request)
		return ok
	}
	if !covers(early) || covers(late) {
		t.Errorf("the grant from before the run holds: %t; the one written since: %t", covers(early), covers(late))
	}
	if err := file.Revoke(grant); err != nil || covers(early) {
		t.Errorf("the revoked grant holds: %v", err)
	}
}
