package agent_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"chaperone/agent"
	"chaperone/agent/model"
)

func TestPromptHasDateLocaleSystemAndInstructions(t *testing.T) {
	t.Setenv("LC_ALL", "de_DE.UTF-8")
	t.Setenv("LANGUAGE", "")
	synctest.Test(t, func(t *testing.T) {
		m := says()
		if _, err := (&desk{}).start(t, agent.Config{Model: m, Instructions: "Never use red."}).Wait(); err != nil {
			t.Fatal(err)
		}
		for _, want := range []string{"Today is ", "locale is de-DE", "The system is ", "Never use red."} {
			if !strings.Contains(m.requests[0].System, want) {
				t.Errorf("the prompt lacks %q:\n%s", want, m.requests[0].System)
			}
		}
	})
}

func TestRetryKeepsTheRunSoFar(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, m := &desk{}, says(asks(call("look", "a")), model.Reply{}, model.Reply{})
		run := d.start(t, agent.Config{Model: m})
		for range 2 {
			request := pending(t, run, agent.AskRetry)
			if request.Failure.Problem != model.Unreachable {
				t.Fatalf("failure: %+v", request.Failure)
			}
			run.Approve(request.ID)
		}
		if outcome, err := run.Wait(); err != nil || outcome.Answer != "done" {
			t.Fatalf("%+v, %v", outcome, err)
		}
		d.wantActed(t, "a")
		if !reflect.DeepEqual(m.requests[1].Messages, m.requests[3].Messages) {
			t.Error("the retry sent another conversation")
		}
		if sent := d.recorded(agent.EntrySent); len(sent) != 1 || sent[0].To != "provider.test" || len(sent[0].Frames) != 1 {
			t.Errorf("sent: %+v", sent)
		}
	})
}

func TestRefusedRetryFailsWithTheModelsError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		run := (&desk{}).start(t, agent.Config{Model: says(model.Reply{})})
		run.Decline(pending(t, run, agent.AskRetry).ID, "")
		if _, err := run.Wait(); !errors.As(err, new(*model.Error)) {
			t.Fatalf("got %v", err)
		}
	})
}

func TestEveryStopIsHandled(t *testing.T) {
	withCall := model.Message{Calls: asks(call("press", "a")).Message.Calls}
	for _, c := range []struct {
		replies  []model.Reply
		err      string
		thenSent string
	}{
		{replies: []model.Reply{{Stop: model.CutOff, Message: withCall}}, thenSent: "cut off"},
		{replies: []model.Reply{{Stop: model.Done, Message: withCall}}, thenSent: "cut off"},
		{replies: []model.Reply{{Stop: model.CutOff}}, thenSent: "cut off"},
		{replies: []model.Reply{{Stop: model.Unfinished, Message: model.Message{Text: "so far"}}}, thenSent: "so far"},
		{replies: []model.Reply{{Stop: model.Refused, Explanation: "policy", Message: withCall}}, err: "refused to go on: policy"},
		{replies: []model.Reply{{Stop: model.ContextFull}}, err: "too long"},
		{replies: slices.Repeat([]model.Reply{{Stop: model.Unfinished}}, 50), err: "without finishing"},
	} {
		synctest.Test(t, func(t *testing.T) {
			d, m := &desk{}, says(c.replies...)
			_, err := d.start(t, agent.Config{Model: m, Hooks: allowAll}).Wait()
			d.wantActed(t)
			if (err != nil) != (c.err != "") || err != nil && !strings.Contains(err.Error(), c.err) {
				t.Fatalf("%s ended with %v, want %q", c.replies[0].Stop, err, c.err)
			}
			sent := m.lastSent()
			if len(sent.Results) > 0 {
				sent.Text = sent.Results[0].Text
			}
			if !strings.Contains(sent.Text, c.thenSent) {
				t.Errorf("after %s the model got %q, want %q in it", c.replies[0].Stop, sent.Text, c.thenSent)
			}
		})
	}
}

func TestLimitsAskWhetherToGoOn(t *testing.T) {
	for _, cfg := range []agent.Config{
		{MaxSteps: 2},
		{MaxCost: 1, Cost: func(u model.Usage) float64 { return 0.5 * float64(u.Output) }},
	} {
		synctest.Test(t, func(t *testing.T) {
			d := &desk{}
			cfg.Model = says(slices.Repeat([]model.Reply{asks(call("look", "a"))}, 9)...)
			run := d.start(t, cfg)
			request := pending(t, run, agent.AskLimit)
			d.wantActed(t, "a", "a")
			run.Approve(request.ID)
			run.Decline(pending(t, run, agent.AskLimit).ID, "")
			wantStop(t, run, agent.Limit)
			d.wantActed(t, "a", "a", "a", "a")
		})
	}
}

func TestFollowUpOnlyAddsToTheConversation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		first, _ := (&desk{}).start(t, agent.Config{Model: says(asks(call("look", "a")))}).Wait()
		d, m := &desk{}, says()
		if _, err := d.start(t, agent.Config{Model: m, Task: "more", Instructions: "new", Earlier: first.Conversation}).Wait(); err != nil {
			t.Fatal(err)
		}
		want := append(first.Conversation.Messages, model.Message{Role: model.User, Text: "more"})
		if got := m.requests[0]; got.System != first.Conversation.System || !reflect.DeepEqual(got.Messages, want) {
			t.Errorf("the follow-up sent %+v", got)
		}
		if len(d.recorded(agent.EntrySent)) != 1 {
			t.Error("the earlier frame was sent again without an entry")
		}
	})
}

// limited answers once it has refused so many times.
type limited struct {
	replies
	refusals int
	wait     time.Duration
}

func (m *limited) Respond(ctx context.Context, request model.Request) (model.Reply, error) {
	if m.refusals--; m.refusals >= 0 {
		return model.Reply{}, &model.Error{Problem: model.RateLimited, Message: "Too many.", Passing: true, Wait: m.wait}
	}
	return m.replies.Respond(ctx, request)
}

func TestRateLimitIsWaitedOutUnaskedUntilStopOrTenMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		run := (&desk{}).start(t, agent.Config{Model: &limited{refusals: 1, wait: 6 * time.Second}})
		if synctest.Wait(); !run.Status().RetryAt.Equal(began.Add(6 * time.Second)) {
			t.Errorf("the countdown ends at %v", run.Status().RetryAt)
		}
		if outcome, err := run.Wait(); err != nil || outcome.Answer != "done" || time.Since(began) != 6*time.Second {
			t.Errorf("%+v, %v after %v", outcome, err, time.Since(began))
		}

		run, began = (&desk{}).start(t, agent.Config{Model: &limited{refusals: 1}}), time.Now()
		synctest.Wait()
		run.Abort("enough")
		if _, err := run.Wait(); !errors.As(err, new(*agent.StopError)) || time.Since(began) > 0 {
			t.Errorf("Stop gave %v after %v", err, time.Since(began))
		}

		run = (&desk{}).start(t, agent.Config{Model: &limited{refusals: 1000}})
		time.Sleep(10 * time.Minute)
		run.Decline(pending(t, run, agent.AskRetry).ID, "")
	})
}
