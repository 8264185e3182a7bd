package consent_test

import (
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/consent"
)

var secrets = consent.NewSecrets([]consent.Secret{
	{Name: "shop", Sites: []string{"shop.test", "*.pay.test"}, Apps: []string{"mousepad"}, Value: "s3cret!"},
	{Name: "locked", Sites: []string{"shop.test"}},
})

func TestSecretIsRevealedOnlyWhereItBelongs(t *testing.T) {
	on := func(site string) agent.Step { return inBrowser(tool.Target{Gesture: tool.Type, Site: site}) }
	in := func(app string, shell bool) agent.Step {
		return agent.Step{Spec: tool.Spec{Surface: tool.Host}, Target: tool.Target{Gesture: tool.Type, App: app, Shell: shell, Site: "shop.test"}}
	}
	const name = "{{secret:shop}}"
	for _, c := range []struct {
		step       agent.Step
		text, want string
	}{
		{on("shop.test"), "<" + name + ">", "<s3cret!>"},
		{on("www.shop.test"), "{{ Secret : SHOP }}\n", "s3cret!\n"},
		{on("a.b.pay.test"), name, "s3cret!"},
		{in("Mousepad", false), name, "s3cret!"},
		{on("other.test"), "{{plain}}", "{{plain}}"},
		{on("a.shop.test"), name, "may be typed only in"},
		{on("shop.test:8443"), name, "may be typed only in"},
		{on("notpay.test"), name, "may be typed only in"},
		{on("shop.test.other.test"), name, "may be typed only in"},
		{in("Firefox", false), name, "may be typed only in"},
		{in("Mousepad", true), name, "terminal"},
		{on("shop.test"), "a\t" + name, "another field"},
		{on("shop.test"), "{{secret:other}}", "no secret named"},
		{on("shop.test"), "{{secret:locked}}", "keyring"},
		{inBrowser(tool.Target{Gesture: tool.Type, Site: "shop.test", Insecure: true}), name, "unencrypted"},
		{inBrowser(tool.Target{Effect: tool.RunScript, Site: "shop.test"}), name, "only be typed into a field"},
	} {
		got, err := secrets.Reveal(c.step, c.text)
		if err == nil && got != c.want || err != nil && (got != "" || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%q in %q: %q, %v; want %q", c.text, c.step.Target.Place(), got, err, c.want)
		}
	}
}

func TestSecretAlwaysAsksAndIsRefusedElsewhere(t *testing.T) {
	policy := consent.Policy{OnlyRisky: true, Secrets: secrets}
	typing := tool.Target{Gesture: tool.Type, Name: "Code", Site: "shop.test", Text: "{{secret:shop}}"}
	if got := policy.Judge(inBrowser(typing), consent.Memory{}); got.Decision != agent.Pause || got.Concern != agent.Risky {
		t.Errorf("on its site: %+v", got)
	}
	typing.Site = "other.test"
	for _, target := range []tool.Target{typing, opens("https://shop.test/?p=%7B%7Bsecret:shop%7D%7D")} {
		step := inBrowser(target)
		step.Call.Args = []byte(`{"url": "` + target.Destination + `"}`)
		if got := policy.Judge(step, consent.Memory{}); got.Decision != agent.Skip {
			t.Errorf("%+v: %+v", target, got)
		}
	}
}

func TestSecretIsCheckedBeforeItIsStored(t *testing.T) {
	clean, err := consent.Secret{Name: " shop ", Sites: []string{"https://Shop.test./login", "*.bücher.test"}, Apps: []string{" ", " Mousepad"}}.Clean()
	if want := "shop.test, *.xn--bcher-kva.test, Mousepad"; err != nil || clean.Name != "shop" || clean.Places() != want {
		t.Errorf("%+v, %v; want %s", clean, err, want)
	}
	for _, bad := range []consent.Secret{
		{Name: "a}}", Apps: []string{"x"}},
		{Apps: []string{"x"}},
		{Name: "a"},
		{Name: "a", Apps: []string{" "}},
		{Name: "a", Sites: []string{"*"}},
		{Name: "a", Sites: []string{"*.com"}},
		{Name: "a", Sites: []string{"shop.test@other.test"}},
	} {
		if _, err := bad.Clean(); err == nil {
			t.Errorf("%+v was taken", bad)
		}
	}
	for value, good := range map[string]bool{"1234": true, "pass word": true, "123": false, "  1  ": false, "one\ntwo": false, "\xff2345": false, strings.Repeat("x", 1001): false} {
		if err := (consent.Secret{Value: value}).CheckValue(); (err == nil) != good {
			t.Errorf("%.20q: %v", value, err)
		}
	}
}

func TestSecretThatIsPartOfItsOwnSiteLeavesTheSiteUsable(t *testing.T) {
	secrets := consent.NewSecrets([]consent.Secret{{Name: "user", Value: "Admin", Sites: []string{"admin.example.com"}}})
	if site, text := secrets.Scrub("admin.example.com"), secrets.Scrub("Hello, Admin"); site != "admin.example.com" || text != "Hello, {{secret:user}}" {
		t.Errorf("scrubbed to %q and %q", site, text)
	}
	step := agent.Step{
		Call: tool.Call{Args: []byte(`{"url": "example.com/admin"}`)}, Spec: tool.Spec{Surface: tool.Browser},
		Target: tool.Target{Effect: tool.Open, Destination: secrets.Scrub("https://example.com/admin")},
	}
	if verdict := (consent.Policy{Secrets: secrets}).Judge(step, consent.Memory{}); verdict.Decision == agent.Skip {
		t.Errorf("the verdict is %+v", verdict)
	}
}
