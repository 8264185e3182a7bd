package model_test

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/agent/model"
	"chaperone/agent/model/grid"
	"chaperone/internal/testkit/modeltest"
	"chaperone/internal/testkit/openaitest"
)

func chatRig(t *testing.T, options openaitest.Options, answer func(request) reply) *rig {
	r := bareRig(t)
	options.Keyless = true
	r.model = connect(modeltest.APIs[2], openaitest.New(t, options, r.noting(answer)).URL, 0)
	return r
}

func TestEveryWayOfStreamingCallsAndReasoningIsRead(t *testing.T) {
	for _, options := range []openaitest.Options{
		{Reasoning: "extra_content", IDs: "missing", Indexes: "missing", Whole: true},
		{Reasoning: "reasoning", IDs: "same", Indexes: "same", Whole: true},
		{Reasoning: "reasoning_details", Indexes: "same"},
		{IDs: "same", Indexes: "same"},
		{IDs: "missing"},
		{Repeat: true},
	} {
		t.Run(fmt.Sprint(options), func(t *testing.T) {
			turn := does(look, "", click, at(1), click, at(1), click, at(2))
			turn.Finish = "stop"
			r := chatRig(t, options, says(turn, reply{}, turn))
			r.finish()
			r.wantActed("(1,5)", "(1,5)", "(2,5)", "(1,5)", "(1,5)", "(2,5)")
		})
	}
}

func TestReplyThatEndsInAnUnknownWayRunsNothing(t *testing.T) {
	for _, api := range modeltest.APIs[1:] {
		for finish, want := range map[string]string{"error": "could not be used", "content_filter": "content filter"} {
			turn := does(click, at(1))
			turn.Finish = finish
			r := newRig(t, api, says(turn))
			if _, err := r.try(); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%s, %s: %v", api.Provider, finish, err)
			}
			r.wantActed()
		}
	}
}

func TestEachServersFormOfAnErrorIsRead(t *testing.T) {
	for body, want := range map[string]string{
		`[{"error": {"code": 400, "message": "Please pass a valid API key", "status": "INVALID_ARGUMENT"}}]`: "refused the API key",
		`{"error": "gemma does not support tools"}`:                                                          "can call tools",
		`{"object": "error", "message": "This model's maximum context length is 8192 tokens.", "code": 400}`: "context of 32,000",
		`{"error": {"message": "Function tools are not supported here. Please use /v1/responses instead."}}`: "model.provider to openai",
		`<html>Bad Request</html>`: "Its status is 400.",
	} {
		_, err := chatRig(t, openaitest.Options{}, says(reply{Fault: fault{Status: 400, Body: body}})).try()
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s reads %v", body, err)
		}
	}
}

func TestSilentlyTruncatedRequestIsNotActedOn(t *testing.T) {
	r := chatRig(t, openaitest.Options{Context: 4096, Truncate: true}, says(does(click, at(1))))
	r.earlier.System = strings.Repeat(`{"a_long":"declaration"} `, 800)
	_, err := r.try()
	wantFailure(t, err, model.Rejected, "OLLAMA_CONTEXT_LENGTH")
	r.wantActed()
}

func TestTruncationInMidRunRestartsTheConversation(t *testing.T) {
	r := chatRig(t, openaitest.Options{Context: 4096, Truncate: true}, worker(40))
	r.interfere()
	r.finish()
	// The one reply to a truncated request had two clicks.
	if len(r.acted) != 2*38 || len(r.recorded(agent.EntrySummary)) == 0 {
		t.Errorf("%d clicks arrived, after %d summaries", len(r.acted), len(r.recorded(agent.EntrySummary)))
	}
}

func TestContextThatCannotHoldTheToolsIsRefused(t *testing.T) {
	r := chatRig(t, openaitest.Options{}, says())
	r.model = limited{r.model, model.Limits{Tokens: 2048, Images: 9, Bytes: 1 << 20}}
	if _, err := r.try(); !strings.Contains(fmt.Sprint(err), "model.context") {
		t.Errorf("got %v", err)
	}
}

func TestGridIsConvertedInBothDirections(t *testing.T) {
	r := chatRig(t, openaitest.Options{}, says(
		does(click, `{"x": 500, "y": 500}`),
		does(look, ""),
		does("computer_zoom", `{"region": "[0, 250, 500, 1000]"}`),
		does(click, `{"x": "500", "y": 250.0}`, "steps", `{"steps": [{"tool": "computer_left_click", "args": {"x": 1000, "y": 0}}]}`),
		does(click, `{"x": 1001, "y": 0}`), does(click, `{"x": -1, "y": 0}`), does(click, `{"x": [1, 2]}`),
	))
	r.picture.Size = image.Pt(1280, 800)
	r.model = grid.Wrap(r.model.(model.Bounded))
	r.finish()
	r.wantActed(`{"region":[0,200,640,799]}`, "(640,200)", "(1279,0)")
	r.wantResults(1, "take a screenshot before")
	r.wantResults(2, "Took a screenshot, 1000×1000.")
	r.wantResults(4, "Clicked 'at 1, 2' at 500, 250.", "at 1000, 0.")
	r.wantResults(5, "from 0 to 1000")
	last := r.requests[len(r.requests)-1]
	if own := last.Messages[7].Calls[0].Arguments; own != `{"x": "500", "y": 250.0}` || strings.Contains(string(last.Body), "Pixels") {
		t.Errorf("the model reads its call as %s, or is told of pixels", own)
	}
}

func TestGridIsConvertedInAListOfStepsThatHasNoSurfaceOfItsOwn(t *testing.T) {
	r := chatRig(t, openaitest.Options{}, says(
		does(agent.RunStepsTool, `{"steps": [{"tool": "screenshot"}]}`),
		does(agent.RunStepsTool, `{"steps": [{"tool": "computer_left_click", "args": {"x": 500, "y": 250}}, {"tool": "left_click", "args": {"x": 1000, "y": 0}}]}`),
	))
	r.picture.Size = image.Pt(1280, 800)
	r.model = grid.Wrap(r.model.(model.Bounded))
	r.finish()
	r.wantActed("(640,200)", "(1279,0)")
	r.wantResults(2, "at 500, 250.")
}
