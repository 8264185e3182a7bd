package browser_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/browser"
	"chaperone/browser/guard"
	"chaperone/consent"
	"chaperone/internal/testkit/browsertest"
)

func TestRodWatchesAndScriptsAPageAndABlockedRequestStaysBlocked(t *testing.T) {
	connected := options(guard.Rules{})
	connected.CDPURL = browsertest.StartOwn(t)
	for _, r := range []*rig{newRig(t), ownRig(t, connected)} {
		r.handle("forbidden", func(http.ResponseWriter, *http.Request) { r.hear("the forbidden request") })
		r.open(`<title>First</title>`)
		p, err := r.set.Page(t.Context(), "")
		must(t, err)
		p = p.Context(t.Context())
		_, err = p.EvalOnNewDocument(`window.mark = 'marked'`)
		must(t, err)
		seen := p.EachEvent(func(e *proto.NetworkRequestWillBeSent) bool { return strings.HasSuffix(e.Request.URL, "/second") })
		r.serve("second", `<script>tell(mark)</script>`)
		r.do("navigate", "url", r.url("second"))
		seen()
		r.wantHeard("marked")

		b, err := r.set.Rod(t.Context())
		must(t, err)
		must(t, proto.FetchDisable{}.Call(p))
		must(t, proto.FetchDisable{}.Call(b))
		keyEffect, err := p.Eval(`() => fetch('forbidden').then(() => 'fetched', () => 'blocked')`)
		must(t, err)
		if keyEffect.Value.Str() != "blocked" || p.Navigate(r.url("forbidden")) == nil {
			t.Errorf("through rod the request was %s, or the page opened", keyEffect.Value.Str())
		}
		r.wantHeard()
	}
}

func TestHTMLHoldsNoSecretAndNoPassword(t *testing.T) {
	r := newRig(t)
	const secret = `tea&"cake"<3`
	r.set.HideSecrets(consent.NewSecrets([]consent.Secret{{Name: "s", Value: secret}}).Scrub)
	defer r.set.HideSecrets(nil)
	r.open(`<h1>Welcome</h1><p title='tea&"cake"<3'>tea&amp;"cake"&lt;3</p><p>a <b>tea&amp;</b><i>"ca</i>ke"&lt;3 z</p>
		<input type=password value=xq7><input autocomplete=current-password value=zq9><input type=password id=p>
		<template><input type=password value=dormant></template><iframe srcdoc="<input type=password value=framed>"></iframe>
		<script>p.value = 'hunt' + 'er2'; document.body.dataset.echo = p.value</script>`)
	html, err := r.set.HTML(t.Context())
	must(t, err)
	for _, leak := range []string{"tea", "cake", "xq7", "zq9", "hunter2", "dormant", "framed"} {
		if strings.Contains(html, leak) {
			t.Errorf("the HTML holds %q:\n%s", leak, html)
		}
	}
	if !strings.Contains(html, "<h1>Welcome</h1>") || !strings.Contains(html, "a <b>{{secret:s}}</b><i></i> z") {
		t.Errorf("the HTML is:\n%s", html)
	}

	controls, err := r.set.BeginTakeOver(t.Context())
	must(t, err)
	defer controls.Close()
	html, _ = r.set.HTML(t.Context())
	if _, err := r.set.Page(t.Context(), ""); html != "" || r.set.Picture(t.Context()) != nil || err == nil {
		t.Error("the page was read during a take-over")
	}
}

type borrowed struct{ *browser.Set }

func (borrowed) Close() error { return nil }

func TestHookReadsThePageBetweenAClicksCardAndTheClick(t *testing.T) {
	r := newRig(t)
	r.open(`<p>Two teas</p><button onclick="tell('clicked')">Order</button>`)
	var read string
	run, err := agent.Start(t.Context(), agent.Config{Tools: []tool.Set{borrowed{r.set}}, Hooks: []agent.Hook{{
		BeforeToolCall: func(ctx context.Context, step agent.Step) (verdict agent.Verdict, err error) {
			if step.Hook == "" {
				results, _ := agent.RunOf(ctx).Submit(ctx, call("get_page_text")).Wait()
				read = results[0].Text
				_, err = r.set.Page(ctx, "")
			}
			return agent.Verdict{Decision: agent.Continue}, err
		},
	}}})
	must(t, err)
	defer run.Close()
	results, err := run.Submit(t.Context(), tool.Call{Name: "browser_left_click", Find: &tool.Locator{Name: "Order"}}).Wait()
	must(t, err)
	r.wantHeard("clicked")
	if !strings.Contains(read, "Two teas") || run.History()[1].Address != r.url("page") {
		t.Errorf("the hook read %q; the click: %q; history: %+v", read, results[0].Text, run.History())
	}
}
