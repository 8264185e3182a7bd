package model_test

import (
	"context"
	"fmt"
	"image"
	"reflect"
	"slices"
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/agent/model"
	"chaperone/agent/tool"
	"chaperone/internal/testkit/modeltest"
	"chaperone/internal/testkit/openaitest"
)

func wantsNotes(text string) bool { return strings.Contains(text, "Write the notes") }

// worker makes five calls a turn. Its notes hold none of the user's words.
func worker(turns int) func(request) reply {
	turn := 0
	return func(req request) reply {
		switch {
		case wantsNotes(req.Last().Text):
			return reply{Thinking: "What matters?", Text: fmt.Sprintf("I have had %d turns.", turn)}
		case turn == turns:
			return done
		}
		turn++
		if turn == 2 {
			return does("ask_user", `{"question": "Which list?"}`, look, "{}", look, "{}", look, "{}", click, at(7777))
		}
		return does(look, "{}", click, at(turn), "read", fmt.Sprintf(`{"x": %d}`, turn%7*20), click, at(turn), look, "{}")
	}
}

// interfere has the user add an instruction, answer a question and decline a call.
func (r *rig) interfere() (words []string) {
	r.user = func(request agent.Request) agent.Answer {
		switch {
		case request.Kind == agent.AskQuestion:
			return agent.Answer{Text: "The green list."}
		case request.Kind != agent.AskCalls:
			r.t.Errorf("the user was asked %+v %v", request, request.Failure)
			return agent.Answer{Choice: agent.No}
		case strings.Contains(request.Steps[0].Target.Action, "7777"):
			r.run.Tell("Keep the oldest entry.")
			return agent.Answer{Choice: agent.No, Text: "Never that button."}
		}
		return agent.Answer{}
	}
	return []string{task, "The green list.", "Keep the oldest entry.", "7777", "Never that button."}
}

func TestFiveHundredStepsStayWithinLimitsAndKeepTheUsersWords(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		limits := model.Limits{Tokens: 16_000, Images: 20, Bytes: 100_000}
		r := newRig(t, api, worker(100))
		r.model = limited{r.model, limits}
		words := r.interfere()
		r.earlier = r.finish().Conversation
		if steps := r.run.Status().Steps; steps != 500 || len(r.acted) != 2*99 {
			t.Errorf("%d steps, and %d clicks arrived", steps, len(r.acted))
		}

		restarts := 0
		for i, req := range r.requests[1:] {
			if len(req.Images()) > limits.Images || len(req.Body) > limits.Bytes {
				t.Errorf("request %d has %d pictures and %d bytes", req.Index, len(req.Images()), len(req.Body))
			}
			if before := r.requests[i].Messages; !wantsNotes(r.requests[i].Last().Text) {
				if !reflect.DeepEqual(req.Messages[:len(before)], before) {
					t.Fatalf("request %d does not start with the one before, so the cache is lost", req.Index)
				}
				continue
			}
			restarts++
			for _, want := range words {
				if !strings.Contains(req.Messages[0].Text, want) {
					t.Errorf("request %d lacks %q: %s", req.Index, want, req.Messages[0].Text)
				}
			}
			if own := req.Messages[1]; own.Role != "assistant" || !strings.Contains(own.Text, "I have had") {
				t.Errorf("request %d lacks the notes: %+v", req.Index, own)
			}
		}
		if restarts < 5 || restarts > 34 || len(r.recorded(agent.EntrySummary)) != restarts {
			t.Errorf("%d restarts, and %d in the record", restarts, len(r.recorded(agent.EntrySummary)))
		}
		if kept := strings.Join(r.finish().Conversation.Kept, "\n"); !strings.Contains(kept, words[4]) {
			t.Errorf("a follow-up keeps only %q", kept)
		}
	})
}

func TestLongTextsStayWithinTheContext(t *testing.T) {
	r, turn := bareRig(t), 0
	server := openaitest.New(t, openaitest.Options{Keyless: true, Context: 32_000}, func(req request) reply {
		if turn++; turn > 30 || wantsNotes(req.Last().Text) {
			return done
		}
		return does("read", fmt.Sprintf(`{"x": %d}`, 1500+turn))
	})
	r.model = connect(modeltest.APIs[2], server.URL, 0)
	if r.finish(); len(server.Rejections()) > 0 || len(r.recorded(agent.EntrySummary)) == 0 {
		t.Errorf("rejections: %q", server.Rejections())
	}
}

func TestServerWithLessRoomThanStatedIsLearnt(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		work, refused := worker(20), 0
		r := newRig(t, api, func(req request) reply {
			if len(req.Images()) > 12 {
				refused++
				return reply{Fault: openaitest.TooLong}
			}
			return work(req)
		})
		r.interfere()
		r.finish()
		if first := r.requests[len(r.requests)-1].Messages[0].Text; refused != 1 || !strings.Contains(first, "Never that button.") {
			t.Errorf("%d requests were refused, and the last starts with %q", refused, first)
		}
	})
}

func TestServerThatTakesNoResultIsReportedAtLast(t *testing.T) {
	r := newRig(t, modeltest.APIs[2], func(req request) reply {
		if len(req.Images()) > 0 {
			return reply{Fault: fault{Status: 413}}
		}
		return does(click, at(req.Index+1), look, "{}")
	})
	_, err := r.try()
	wantFailure(t, err, model.Rejected, "too large")
}

func TestHugeTurnIsCutToFitAndTheRecordHasItWhole(t *testing.T) {
	r := bareRig(t)
	huge := does(slices.Concat(slices.Repeat([]string{look, "{}"}, 60), []string{"read", `{"x": 50000}`, "read", `{"x": 1}`})...)
	server := openaitest.New(t, openaitest.Options{Keyless: true, Context: 32_000}, r.noting(says(huge)))
	r.model = connect(modeltest.APIs[2], server.URL, 0)
	r.finish()
	got := r.requests[1].Last()
	if page := got.Results[60]; len(got.Images) != 10 || !strings.Contains(page, "left out") || !strings.HasSuffix(page, "</page>") || strings.ContainsRune(page, '\uFFFD') {
		t.Errorf("the model got %d pictures, and %d bytes of the page", len(got.Images), len(page))
	}
	if len(r.recorded(agent.EntryResult)[60].Result.Text) < 400_000 || len(r.recorded(agent.EntrySent)[0].Frames) != 10 {
		t.Error("the record does not say what was read and what was sent")
	}
}

// weigher holds requests against an adapter's own limits without sending them,
// which at their real size would take minutes.
type weigher struct {
	model.Bounded
	t     *testing.T
	turns int
}

func (w *weigher) Respond(_ context.Context, req model.Request) (model.Reply, error) {
	var sum model.Limits
	for _, message := range req.Messages {
		for _, result := range message.Results {
			if frame := result.Frame; frame != nil {
				sum = model.Limits{Tokens: sum.Tokens + 49*29, Images: sum.Images + 1, Bytes: sum.Bytes + len(frame.JPEG)*4/3}
			}
		}
	}
	if limits := w.Limits(); sum.Tokens > limits.Tokens*4/5 || sum.Images > limits.Images || sum.Bytes > limits.Bytes {
		w.t.Errorf("a request has %+v", sum)
	}
	if wantsNotes(req.Messages[len(req.Messages)-1].Text) || w.turns == 250 {
		return model.Reply{Stop: model.Done, Message: model.Message{Text: done.Text}}, nil
	}
	w.turns++
	return model.Reply{Stop: model.ToolUse, Message: model.Message{Calls: []tool.Call{{Name: click, Args: []byte(at(1))}, {Name: look}}}}, nil
}

func TestFiveHundredStepsWithFullSizeFramesFitEachAdaptersLimits(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		for _, size := range []int{100_000, 900_000} {
			r := bareRig(t)
			r.picture = &tool.Frame{Size: image.Pt(1366, 800), JPEG: make([]byte, size)}
			r.model = &weigher{Bounded: connect(api, "http://unused.invalid", 0), t: t}
			r.finish()
		}
	})
}
