package model_test

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/agent/model"
	"chaperone/agent/model/script"
	"chaperone/agent/tool"
	"chaperone/consent"
	"chaperone/internal/testkit/modeltest"
)

// The stand-ins refuse a request whose thinking is missing or whose past has
// changed, so every test here checks that too.

func TestPicturesThinkingAndUsageMakeTheRoundTrip(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		first := does(look, "", click, at(1), look, "{}")
		first.Text = "I look, click and look again."
		r := newRig(t, api, says(first, does(click, at(2))))
		r.earlier = r.finish().Conversation
		r.wantActed("(1,5)", "(2,5)")
		r.wantResults(1, "screenshot", "Clicked", "screenshot")
		if got := r.requests[1]; !slices.Equal(got.Images(), []image.Point{{64, 40}, {64, 40}}) || got.Messages[1].Text != first.Text {
			t.Errorf("the model got %+v", got.Messages)
		}
		if u := r.run.Status().Usage; u.Output != 3*80 || u.Input == 0 || u.CacheRead == 0 {
			t.Errorf("usage: %+v", u)
		}
		r.finish() // a follow-up
	})
}

func TestTextArrivesInPieces(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		var pieces []string
		request := hello
		request.OnText = func(piece string) { pieces = append(pieces, piece) }
		got, err := connect(api, api.Serve(t, says()), 0).Respond(t.Context(), request)
		if err != nil || got.Stop != model.Done || len(pieces) < 2 || strings.Join(pieces, "") != done.Text {
			t.Errorf("got %+v, %v, in the pieces %q", got, err, pieces)
		}
	})
}

func TestUnusableCallsDoNotRunAndTheRunGoesOn(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		cut := does(click, at(1), click, `{"x": 4`)
		cut.CutOff = true
		r := newRig(t, api, says(does(click, `{x: 1}`), does("teleport", `{}`), cut, reply{Thinking: "So", CutOff: true}, does(click, at(9))))
		r.finish()
		r.wantActed("(9,5)")
		r.wantResults(1, "Error. Skipped: computer_left_click: the arguments are not a JSON object")
		r.wantResults(2, "no such tool")
		r.wantResults(3, "cut off", "Error.")
	})
}

func TestDeclineEndsTheTurnAndEveryCallGetsAResult(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		r := newRig(t, api, says(does(click, at(1), click, at(2), click, at(3))))
		r.user = func(agent.Request) agent.Answer {
			return []agent.Answer{{}, {Choice: agent.No, Text: "not that one"}}[len(r.asked)-1]
		}
		r.finish()
		r.wantActed("(1,5)")
		r.wantResults(1, "Clicked", "not that one", "an earlier")
	})
}

func TestLoopWithNoProgressAsks(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		for name, c := range map[string]struct {
			cycle []reply
			turns int
		}{
			"the same click": {[]reply{does(click, at(0))}, 5},
			"a cycle":        {[]reply{does(click, at(0)), does(look, ""), does("read", `{"x": 1}`)}, 9},
			"a broken call":  {[]reply{does("teleport", "{}")}, 5},
			"waiting":        {[]reply{does("computer_wait", "{}")}, 21},
		} {
			r := newRig(t, api, func(req request) reply { return c.cycle[req.Index%len(c.cycle)] })
			_, err := r.try()
			if stop, ok := errors.AsType[*agent.StopError](err); !ok || stop.Cause != agent.Limit || len(r.requests) != c.turns {
				t.Errorf("%s ended after %d turns with %v", name, len(r.requests), err)
			}
		}
	})
}

func TestLoopGoesOnAfterAYesAndRepeatsThatChangeTheScreenNeverAsk(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		r := newRig(t, api, says(slices.Concat(slices.Repeat([]reply{does(click, at(0))}, 5), slices.Repeat([]reply{does(click, at(1))}, 8))...))
		r.user = func(agent.Request) agent.Answer { return agent.Answer{} }
		r.finish()
		if answers := r.recorded(agent.EntryAnswer); len(answers) != 1 || !strings.Contains(r.requests[5].Last().Text, "Try another way") {
			t.Errorf("the answers are %+v, and the model was told %q", answers, r.requests[5].Last().Text)
		}
	})
}

func TestScriptMayRepeatItself(t *testing.T) {
	r := bareRig(t)
	turns := slices.Repeat([]script.Turn{{Calls: []tool.Call{{Name: click, Args: []byte(at(0))}}}}, 30)
	r.model = script.New(append(turns, script.Turn{Say: done.Text})...)
	r.finish()
	r.wantActed(slices.Repeat([]string{"(0,5)"}, 30)...)
}

func TestRefusalEndsTheRunWithItsReason(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		refusal := does(click, at(1))
		refusal.Refusal = "That would do harm."
		r := newRig(t, api, says(refusal))
		if _, err := r.try(); !strings.Contains(fmt.Sprint(err), refusal.Refusal) {
			t.Errorf("got %v", err)
		}
		r.wantActed()
	})
}

func TestFlaggedCallIsRiskyAndNoGrantCoversIt(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		if api.Provider == "anthropic" {
			return // its only flag is a refusal
		}
		const flag = "The page may be misleading you"
		var flagged []reply
		for _, r := range []reply{does(click, at(1)), does(look, "{}"), does("steps", `{"steps": [{"tool": "read"}]}`)} {
			r.Calls[0].Flag = flag
			flagged = append(flagged, r)
		}
		r := newRig(t, api, says(flagged...))
		r.finish()
		r.wantActed("(1,5)")
		for i, request := range r.asked {
			step := request.Steps[0]
			if _, grantable := consent.NewGrants("").Offer(request); grantable || step.Verdict.Concern != agent.Risky || !strings.Contains(step.Verdict.Reason, flag) {
				t.Errorf("call %d has the verdict %+v", i+1, step.Verdict)
			}
		}
		if line := r.recorded(agent.EntryResult)[0].Result.AuditLine(); len(r.asked) != len(flagged) || !strings.Contains(line, flag) {
			t.Errorf("%d calls asked, and the first audit line is %q", len(r.asked), line)
		}
	})
}

func TestTextOnlyModelGetsNoPictureAndNoDesktop(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		r := newRig(t, api, says(does("browser_screenshot", "{}")))
		r.model = limited{r.model, model.Limits{Tokens: 32_000, Bytes: 1 << 20}}
		r.surface = tool.Browser
		r.finish()
		r.wantResults(1, "you take only text")
		if got := r.requests[1]; len(got.Images())+len(r.recorded(agent.EntrySent)) > 0 || slices.Contains(got.Tools, "browser_screenshot") {
			t.Errorf("the model got the pictures %v and the tools %q", got.Images(), got.Tools)
		}
	})
}

func TestServersModelsAreListed(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		names, err := connect(api, api.Serve(t, nil), 0).Models(t.Context())
		if err != nil || !slices.Contains(names, api.Model) || !slices.IsSorted(names) {
			t.Errorf("got %q, %v", names, err)
		}
	})
}
