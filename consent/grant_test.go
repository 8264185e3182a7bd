package consent_test

import (
	"testing"
	"time"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/consent"
)

// covers reports whether grants answer the question that the default policy has about a target.
func covers(surface tool.Surface, target tool.Target, grants ...consent.Grant) bool {
	step := agent.Step{Spec: tool.Spec{Surface: surface}, Target: target}
	step.Verdict = consent.Policy{}.Judge(step, consent.Memory{Tainted: true})
	_, ok := consent.NewGrants("", grants...).Answer(agent.Request{Kind: agent.AskCalls, Steps: []agent.Step{step}})
	return ok
}

func work(surface tool.Surface, place string) consent.Grant {
	return consent.Grant{Kind: consent.Work, Surface: surface, Place: place}
}

func TestGrantCoversWhatIsRoutineOnItsSiteAndASavedKindNoMoreThanBefore(t *testing.T) {
	click := tool.Target{Gesture: tool.Click, Name: "Next", Site: "shop.test"}
	for name, c := range map[string]struct {
		change       func(*tool.Target)
		work, clicks bool
	}{
		"another button":     {func(t *tool.Target) { t.Name = "Back" }, true, true},
		"a link on the site": {func(t *tool.Target) { t.Effect, t.Destination = tool.FollowLink, "https://shop.test/a" }, true, true},
		"a form":             {func(t *tool.Target) { t.Effect, t.Destination = tool.SubmitForm, "https://shop.test/a" }, true, false},
		"opening the site":   {func(t *tool.Target) { *t = tool.Target{Effect: tool.Open, Destination: "https://shop.test/"} }, true, false},
		"a drag":             {func(t *tool.Target) { t.Gesture = tool.Drag }, true, false},
		"with a key held":    {func(t *tool.Target) { t.Keys = []tool.Chord{{"ctrl"}} }, true, false},
		"a warning":          {func(t *tool.Target) { t.Warnings = []string{"A newline presses Enter."} }, true, false},
		"typing":             {func(t *tool.Target) { t.Gesture, t.Role = tool.Type, "textbox" }, true, false},
		"a link elsewhere":   {func(t *tool.Target) { t.Effect, t.Destination = tool.FollowLink, "https://other.test/" }, false, false},
		"opening another":    {func(t *tool.Target) { t.Effect, t.Destination = tool.Open, "https://other.test/" }, false, false},
		"a subdomain":        {func(t *tool.Target) { t.Site = "a.shop.test" }, false, false},
		"unencrypted":        {func(t *tool.Target) { t.Insecure = true }, false, false},
		"a risky button":     {func(t *tool.Target) { t.Name = "Buy now" }, false, false},
		"no name":            {func(t *tool.Target) { t.Name = "" }, false, false},
		"a paste":            {func(t *tool.Target) { t.Pastes = true }, false, false},
		"an upload":          {func(t *tool.Target) { t.Effect = tool.Upload }, false, false},
	} {
		target, grant := click, work(tool.Browser, "shop.test")
		c.change(&target)
		whole := covers(tool.Browser, target, grant)
		if grant.Kind = "clicks"; whole != c.work || covers(tool.Browser, target, grant) != c.clicks {
			t.Errorf("%s: work covers it: %t; clicks: %t", name, whole, covers(tool.Browser, target, grant))
		}
	}
	if covers(tool.UserBrowser, click, work(tool.Browser, "shop.test")) {
		t.Error("a grant for the agent's browser covers the user's own")
	}
	link := tool.Target{Gesture: tool.Click, Name: "Bank", Site: "shop.test", Effect: tool.FollowLink, Destination: "https://bank.test/"}
	if !covers(tool.Browser, link, work(tool.Browser, "shop.test"), work(tool.Browser, "bank.test")) || covers(tool.Browser, link, work(tool.Browser, "bank.test")) {
		t.Error("a link between two sites does not take the grants for both")
	}
}

func TestGrantForAnApplicationCoversWhatAskRiskyDoes(t *testing.T) {
	read := tool.Context{Measured: time.Now()}
	keys := func(text string) func(*tool.Target) {
		return func(target *tool.Target) {
			*target = tool.Target{App: target.App, Gesture: tool.Press, Keys: chords(t, text), Context: read}
		}
	}
	click := func(role, name string) func(*tool.Target) {
		return func(t *tool.Target) { t.Gesture, t.Role, t.Name = tool.Click, role, name }
	}
	for name, c := range map[string]struct {
		change  func(*tool.Target)
		covered bool
	}{
		"text":                  {func(*tool.Target) {}, true},
		"cells and Enter":       {func(t *tool.Target) { t.Role, t.Name, t.Text, t.Keys = "cell", "B2", "1\n2\n", []tool.Chord{{"enter"}} }, true},
		"moving about":          {keys("ctrl+Home Down F2 Escape"), true},
		"Save As":               {keys("ctrl+shift+s"), true},
		"its menu item":         {click("menu item", "Save As..."), true},
		"its dialog":            {func(t *tool.Target) { t.Program = "Soffice" }, true},
		"saving":                {keys("ctrl+s"), false},
		"a Save button":         {click("button", "Speichern"), false},
		"Enter for Save":        {func(t *tool.Target) { t.Submit = "Save" }, false},
		"a menu":                {keys("ctrl+a Menu"), true},
		"an unseen menu's item": {keys("ctrl+a Menu d"), false},
		"an unseen Save button": {keys("ctrl+shift+s Return"), false},
		"sending by key":        {keys("ctrl+Return"), false},
		"another application":   {keys("alt+Tab"), false},
		"the desktop's own key": {keys("super"), false},
		"a secret":              {func(t *tool.Target) { t.Text = "{{secret:pin}}" }, false},
		"a password":            {func(t *tool.Target) { t.Password = true }, false},
		"a click in a terminal": {func(t *tool.Target) { t.Shell, t.Gesture = true, tool.Click }, false},
		"an unknown element":    {func(t *tool.Target) { t.Role = "" }, false},
	} {
		target := tool.Target{Gesture: tool.Type, Role: "textbox", App: "Calc", Text: "hello"}
		c.change(&target)
		everywhere := consent.Policy{OnlyRisky: true}.Judge(agent.Step{Spec: tool.Spec{Surface: tool.Host}, Target: target}, consent.Memory{}).Decision == agent.Continue
		if granted := covers(tool.Host, target, work(tool.Host, "Calc")); granted != c.covered || everywhere != c.covered || covers(tool.Host, target, work(tool.Host, "Mail")) {
			t.Errorf("%s: the grant covers it: %t; ask: risky: %t", name, granted, everywhere)
		}
	}
}

func TestOnlyAPlanNamesItsPlacesLoosely(t *testing.T) {
	for _, c := range []struct {
		surface     tool.Surface
		named, real string
		covered     bool
	}{
		{tool.Host, "Calc", "Libreoffice Calc", true},
		{tool.Host, "Thunar File Manager", "Thunar", true},
		{tool.Host, "Calc", "Calculator", false},
		{tool.Host, "LibreOffice Calc", "Libreoffice Writer", false},
		{tool.Browser, "shop.test", "www.shop.test", true},
		{tool.Browser, "shop.test", "pay.shop.test", false},
		{tool.Browser, "shop.test", "shop.test:8443", false},
	} {
		target, grant := tool.Target{Gesture: tool.Click, Name: "Next", App: c.real, Site: c.real}, work(c.surface, c.named)
		exact := covers(c.surface, target, grant)
		if grant.Planned = true; exact || covers(c.surface, target, grant) != c.covered {
			t.Errorf("%s for %s: a grant covers it: %t; a plan: %t", c.named, c.real, exact, !c.covered)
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
