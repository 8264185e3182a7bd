package consent_test

import (
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/browser/guard"
	"chaperone/consent"
)

func inBrowser(target tool.Target) agent.Step {
	return agent.Step{Spec: tool.Spec{Surface: tool.Browser}, Target: target}
}

func opens(address string) tool.Target { return tool.Target{Effect: tool.Open, Destination: address} }

func link(address string) tool.Target {
	return tool.Target{Effect: tool.FollowLink, Role: "link", Name: "More", Site: "here.test", Destination: address}
}

// word puts a verdict in a word; "doubt" is a question that --confirm deny skips.
func word(v agent.Verdict) string {
	if v.Decision == agent.Pause {
		return map[agent.Concern]string{agent.Routine: "ask", agent.Unknown: "doubt", agent.Risky: "risky"}[v.Concern]
	}
	return map[agent.Decision]string{agent.Continue: "run", agent.Skip: "skip"}[v.Decision]
}

func TestBrowserRowsOfTheDefaultPolicy(t *testing.T) {
	withRules := func(rules guard.Rules) consent.Policy {
		urls, err := guard.New(rules)
		if err != nil {
			t.Fatal(err)
		}
		return consent.Policy{URLs: urls, RefusedKeys: chords(t, "delete")}
	}
	open, listed := withRules(guard.Rules{AllowPrivate: []string{"localhost:3000"}}), withRules(guard.Rules{Allowed: []string{"example.com"}})
	lax := open
	lax.OnlyRisky = true
	fresh, tainted := consent.Memory{}, consent.Memory{Tainted: true, Sites: []string{"seen.test"}}
	private := opens("http://localhost:3000/")
	private.Private = true

	for name, c := range map[string]struct {
		policy consent.Policy
		memory consent.Memory
		target tool.Target
		want   string
	}{
		"a click":                    {open, fresh, tool.Target{Role: "button", Name: "Next"}, "ask"},
		"a click, only risky":        {lax, tainted, tool.Target{Role: "button", Name: "Next"}, "run"},
		"unnamed, only risky":        {lax, fresh, tool.Target{}, "ask"},
		"Delete is only a key here":  {open, fresh, tool.Target{Name: "Note", Keys: chords(t, "delete")}, "ask"},
		"back":                       {open, tainted, tool.Target{Effect: tool.Revisit}, "run"},
		"a first site":               {open, fresh, opens("https://new.test/"), "run"},
		"a new site, tainted":        {open, tainted, opens("https://new.test/"), "doubt"},
		"a known site, tainted":      {open, tainted, opens("https://seen.test/x"), "run"},
		"its subdomain, tainted":     {open, tainted, opens("https://secret.seen.test/"), "doubt"},
		"a link away, only risky":    {lax, tainted, link("https://new.test/"), "doubt"},
		"a link within, only risky":  {lax, tainted, link("https://here.test/b"), "run"},
		"a script link":              {listed, tainted, link("javascript:void(0)"), "ask"},
		"on the list, tainted":       {listed, tainted, opens("https://www.example.com/"), "run"},
		"off the list":               {listed, fresh, opens("https://example.com.other.test/"), "skip"},
		"a link off the list":        {listed, fresh, link("https://other.test/"), "skip"},
		"a file":                     {open, fresh, opens("file:///etc/hosts"), "skip"},
		"private, not admitted":      {open, fresh, opens("http://localhost:3001/"), "skip"},
		"private, admitted":          {open, fresh, private, "ask"},
		"private, the second time":   {open, fresh.After(private, tool.Result{Untrusted: true}), private, "run"},
		"private, after its decline": {open, fresh.After(private, tool.Result{IsError: true}), private, "ask"},
		"after a screenshot":         {open, fresh.After(tool.Target{}, tool.Result{Frame: &tool.Frame{}}), opens("https://new.test/"), "doubt"},
		"after a link within it":     {open, tainted.After(link("https://here.test/b"), tool.Result{}), opens("https://here.test/c"), "doubt"},
		"a form sent again":          {lax, fresh, tool.Target{Effect: tool.Resend}, "risky"},
		"a risky option":             {lax, fresh, tool.Target{Name: "Actions", Labels: []string{"Delete all"}}, "risky"},
		"an upload":                  {lax, fresh, tool.Target{Effect: tool.Upload, Name: "Photo"}, "risky"},
		"a script":                   {lax, fresh, tool.Target{Effect: tool.RunScript}, "risky"},
		"typing a password":          {lax, fresh, tool.Target{Password: true, Gesture: tool.Type, Name: "PIN"}, "risky"},
		"clicking its field":         {lax, fresh, tool.Target{Password: true, Gesture: tool.Click, Name: "PIN"}, "run"},
		"Enter that pays":            {lax, fresh, tool.Target{Role: "textbox", Name: "Card", Submit: "Pay now"}, "risky"},
		"a field that says send":     {lax, fresh, tool.Target{Role: "textbox", Name: "Send a message"}, "run"},
	} {
		if got := c.policy.Judge(inBrowser(c.target), c.memory); word(got) != c.want {
			t.Errorf("%s: %+v, want %s", name, got, c.want)
		}
	}

	if reason := listed.Judge(inBrowser(opens("https://other.test/")), fresh).Reason; !strings.Contains(reason, "other.test") || !strings.Contains(reason, "example.com") {
		t.Errorf("the refusal %q should name the host and the allowed ones", reason)
	}
}

func TestTheUsersTabsAreAskedForAndNeverClosed(t *testing.T) {
	for want, targets := range map[string][]tool.Target{
		"run":   {{Effect: tool.SwitchTab}, {Effect: tool.CloseTab}},
		"doubt": {{Effect: tool.SwitchTab, Foreign: true}},
		"skip":  {{Effect: tool.CloseTab, Foreign: true}},
	} {
		for _, target := range targets {
			step := agent.Step{Spec: tool.Spec{Surface: tool.UserBrowser, LookOnly: true}, Target: target}
			if got := (consent.Policy{}).Judge(step, consent.Memory{}); word(got) != want {
				t.Errorf("%+v: %+v, want %s", target, got, want)
			}
		}
	}
}

func TestRiskyWords(t *testing.T) {
	policy := consent.Policy{OnlyRisky: true, RiskyWords: []string{"launch*", " ", "*"}}
	for name, want := range map[string]string{
		"Place order": "purchase", "PAY €12": "purchase", "Zahlungspflichtig bestellen": "purchase", "今すぐ購入する": "purchase",
		"Ｂｕｙ": "purchase", "ПОДЕЛИТЬСЯ": "publishing", "De\u200blete": "deleting", "Loschen": "deleting", "삭제하기": "deleting",
		"Close my account": "account", "J’accepte": "terms", "Submit": "sending", "Launch codes": "your risky words", "إرسال": "sending",
		"Add to cart": "", "Next": "", "Payroll": "", "Postal code": "", "Order history": "", "Facebook": "", "Search": "", "検索": "",
	} {
		got := policy.Judge(inBrowser(tool.Target{Role: "button", Name: name}), consent.Memory{})
		if (got.Concern == agent.Risky) != (want != "") || !strings.Contains(got.Reason, want) {
			t.Errorf("%q: %+v, want %q", name, got, want)
		}
	}
}
