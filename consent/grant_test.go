package consent_test

import (
	"testing"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/consent"
)

func judged(surface tool.Surface, target tool.Target) agent.Step {
	step := agent.Step{Spec: tool.Spec{Surface: surface}, Target: target}
	step.Verdict = consent.Policy{}.Judge(step, consent.Memory{})
	return step
}

func TestGrantCoversOnlyItsKindInItsPlace(t *testing.T) {
	click := tool.Target{Gesture: tool.Click, Name: "Next", Site: "shop.test"}
	grant, ok := consent.GrantFor(judged(tool.Browser, click))
	if !ok || grant.String() != "clicks on shop.test, for this run" {
		t.Fatalf("the grant is %q, %t", grant, ok)
	}
	for name, c := range map[string]struct {
		change  func(*tool.Target)
		covered bool
	}{
		"another button":     {func(t *tool.Target) { t.Name = "Back" }, true},
		"a link on the site": {func(t *tool.Target) { t.Effect, t.Destination = tool.FollowLink, "https://shop.test/a" }, true},
		"a link elsewhere":   {func(t *tool.Target) { t.Effect, t.Destination = tool.FollowLink, "https://other.test/" }, false},
		"a form":             {func(t *tool.Target) { t.Effect, t.Destination = tool.SubmitForm, "https://shop.test/a" }, false},
		"a subdomain":        {func(t *tool.Target) { t.Site = "a.shop.test" }, false},
		"unencrypted":        {func(t *tool.Target) { t.Insecure = true }, false},
		"a risky button":     {func(t *tool.Target) { t.Name = "Buy now" }, false},
		"no name":            {func(t *tool.Target) { t.Name = "" }, false},
		"a drag":             {func(t *tool.Target) { t.Gesture = tool.Drag }, false},
		"with a key held":    {func(t *tool.Target) { t.Keys = []tool.Chord{{"ctrl"}} }, false},
		"a paste":            {func(t *tool.Target) { t.Pastes = true }, false},
		"a warning":          {func(t *tool.Target) { t.Warnings = []string{"It opens an application."} }, false},
		"typing":             {func(t *tool.Target) { t.Gesture, t.Role = tool.Type, "textbox" }, false},
	} {
		target := click
		c.change(&target)
		if got := grant.Covers(judged(tool.Browser, target)); got != c.covered {
			t.Errorf("%s: covered is %t", name, got)
		}
	}
	if grant.Covers(judged(tool.UserBrowser, click)) {
		t.Error("a grant for the agent's browser covers the user's own")
	}
}

func TestNoGrantForATerminalAPasswordOrAKeyThatWorksAButton(t *testing.T) {
	typing := tool.Target{Gesture: tool.Type, Role: "textbox", App: "Mousepad", Text: "hello"}
	for name, c := range map[string]struct {
		change  func(*tool.Target)
		offered bool
	}{
		"text":                  {func(*tool.Target) {}, true},
		"backspace":             {func(t *tool.Target) { t.Gesture, t.Keys = tool.Press, []tool.Chord{{"backspace"}} }, true},
		"enter":                 {func(t *tool.Target) { t.Gesture, t.Keys = tool.Press, []tool.Chord{{"enter"}} }, false},
		"a new line":            {func(t *tool.Target) { t.Text = "a\n" }, false},
		"a tab":                 {func(t *tool.Target) { t.Text = "a\tb" }, false},
		"a secret":              {func(t *tool.Target) { t.Text = "{{secret:pin}}" }, false},
		"a password":            {func(t *tool.Target) { t.Password = true }, false},
		"a terminal":            {func(t *tool.Target) { t.Shell = true }, false},
		"a click in a terminal": {func(t *tool.Target) { t.Shell, t.Gesture = true, tool.Click }, false},
		"a space on a button":   {func(t *tool.Target) { t.Role, t.Name, t.Text = "button", "OK", " " }, false},
		"an unknown element":    {func(t *tool.Target) { t.Role = "" }, false},
		"no application":        {func(t *tool.Target) { t.App = "" }, false},
	} {
		target := typing
		c.change(&target)
		if grant, got := consent.GrantFor(judged(tool.Host, target)); got != c.offered {
			t.Errorf("%s: the offer is %q, %t", name, grant, got)
		}
	}
}

func TestTerminalAlwaysAsksOnTheUsersScreen(t *testing.T) {
	for gesture, want := range map[tool.Gesture]agent.Concern{tool.Type: agent.Risky, tool.Press: agent.Risky, tool.Click: agent.Unknown} {
		step := agent.Step{Spec: tool.Spec{Surface: tool.Host}, Target: tool.Target{Gesture: gesture, Name: "Terminal", Shell: true}}
		if got := (consent.Policy{OnlyRisky: true}).Judge(step, consent.Memory{}); got.Decision != agent.Pause || got.Concern != want {
			t.Errorf("%s: %+v", gesture, got)
		}
	}
}
