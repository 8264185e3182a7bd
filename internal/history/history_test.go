package history_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/agent/journal"
	"chaperone/agent/model"
	"chaperone/agent/tool"
	"chaperone/internal/history"
)

const (
	released = history.Runs("testdata/format1")
	sample   = "20261201-090000-sample"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// variant copies the sample into a folder of runs, with its journal changed.
func variant(t *testing.T, runs history.Runs, id string, change func(string) string) *history.Run {
	must(t, os.CopyFS(runs.Dir(id), os.DirFS(released.Dir(sample))))
	path := filepath.Join(runs.Dir(id), "journal.jsonl")
	data, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, []byte(change(string(data))), 0o600))
	return runs.Open(id)
}

func TestFormatOneOpensWhole(t *testing.T) {
	run := released.Open(sample)
	var text strings.Builder
	must(t, run.Describe(&text))
	wantIn(t, text.String(), "Order coffee", "claude-sonnet-5-5", "Yes to the consent, from the user", "Allowed by a rule: it only looks",
		"sent to api.anthropic.com", "The server is overloaded.", `Corrected by the user, from {"ref":"ref_1","text":"Aba"}`, "Open the menu again",
		"Declined by the user: No newsletter", "The user took over", "Added by the user: Go on.", "The name is in.",
		"Allowed by a grant: clicks on shop.example", "finished: It is ordered.")
	if got := fmt.Sprint(len(run.Steps), run.Usage, run.Steps[0].Thinking, run.Terms.Title); got != "4 {111 22 33 44}The shop may be open.Let the agent use your Chrome?" {
		t.Errorf("got %s", got)
	}
	picture, err := run.Load(run.Sent[0].Frame).Decode()
	if summary, _ := released.Summary(sample); err != nil || picture.Bounds().Dx() != 64 || summary != run.Summary {
		t.Errorf("%v, and the summary %+v", err, summary)
	}
}

func TestRecordCutAtAnyByteOpensAndExports(t *testing.T) {
	runs, outcomes := history.Runs(t.TempDir()), map[string]bool{}
	for at := 0; at < 6000; at += 37 {
		run := variant(t, runs, fmt.Sprint(sample, at), func(s string) string { return s[:min(at, len(s)-1)] })
		var out strings.Builder
		must(t, errors.Join(run.Export(&out, history.HTML), run.Export(&out, history.JSON), run.Describe(&out)))
		if summary, _ := runs.Summary(run.ID); run.Outcome != history.CutOff || summary != run.Summary {
			t.Fatalf("cut at %d: %+v, and in the list %+v", at, run.Summary, summary)
		}
		for _, step := range run.Steps {
			outcomes[string(step.Outcome)] = true
		}
	}
	if !outcomes["outcome unknown"] || !outcomes["stopped"] {
		t.Errorf("the steps' outcomes were %v", outcomes)
	}
}

func TestDamageAndANewerFormatAreToldAndLoseNothingBefore(t *testing.T) {
	runs := history.Runs(t.TempDir())
	damaged := variant(t, runs, sample+"1", func(s string) string { return strings.Replace(s, `{"kind":"take_over"`, "\x00", 1) })
	newer := variant(t, runs, sample+"2", func(s string) string { return strings.Replace(s, `"format":1`, `"format":2`, 1) })
	unknown := variant(t, runs, sample+"3", func(s string) string { return strings.Replace(s, `"take_over"`, `"later","more":[1]`, 1) })
	wantIn(t, fmt.Sprintln(damaged.Outcome, len(damaged.Steps), damaged.Text), "damaged 3 ", "journal.jsonl:27")
	wantIn(t, newer.Text, "a newer Chaperone")
	wantIn(t, string(unknown.Outcome), "finished")
}

func TestRunsAreFoundByNameAndByWords(t *testing.T) {
	runs := history.Runs(t.TempDir())
	variant(t, runs, "20261201-090000-zzzz", func(s string) string { return s })
	variant(t, runs, "20261201-090000-aaaa", strings.NewReplacer("09:00:00Z", "09:00:00.5Z", "Order coffee", "Čaj").Replace)
	for name, want := range map[string]string{"last": "aaaa", " ZZZZ": "zzzz", "2026": "", "..": "", "": ""} {
		if id, err := runs.Resolve(name); !strings.HasSuffix(id, want) || (want == "") != errors.Is(err, history.ErrNoRun) {
			t.Errorf("%q is %q, %v", name, id, err)
		}
	}
	for query, want := range map[string]int{"čaj receipt": 1, "SHOP.example": 2, "tea": 0} {
		if ids, err := runs.Search(t.Context(), query); err != nil || len(ids) != want {
			t.Errorf("%q finds %v, %v", query, ids, err)
		}
	}
}

func TestScriptHasWhatWasDoneByNameAndRefusesWhatHasNone(t *testing.T) {
	script, err := released.Open(sample).Script()
	must(t, err)
	var calls []string
	for _, turn := range script.Turns {
		data, err := json.Marshal(turn.Calls)
		must(t, err)
		calls = append(calls, string(data))
	}
	if want := []string{
		`[{"tool":"browser_navigate","args":{"url":"https://shop.example/"}}]`,
		`[{"tool":"browser_screenshot","args":{}}]`,
		`[{"tool":"browser_type","args":{"text":"Ada"},"find":{"role":"textbox","name":"Name"}}]`,
		`[{"tool":"ask_user","args":{"question":"You took over here. Do the same again, then hand back.","take_over":true}}]`,
		`[{"tool":"browser_left_click","args":{},"find":{"role":"link","name":"Receipt"}}]`,
	}; !slices.Equal(calls, want) {
		t.Errorf("the turns are:\n%s", strings.Join(calls, "\n"))
	}
	for cause, change := range map[string][]string{
		"step 4 (Click link 'Receipt') has a target with no name": {`"name":"Receipt"`, `"name":""`},
		"is neither in the browser":                               {"browser_type", "computer_type"},
		"only a finished run":                                     {`"fate":"finished"`, `"fate":"failed"`},
	} {
		_, err := variant(t, history.Runs(t.TempDir()), sample, strings.NewReplacer(change...).Replace).Script()
		wantIn(t, fmt.Sprint(err), cause)
	}
}

func TestFramePostedForAStepCountsAsSent(t *testing.T) {
	run := variant(t, history.Runs(t.TempDir()), sample, strings.NewReplacer(`"to":"api.anthropic.com"`, `"step":1,"to":"log.example"`).Replace)
	wantIn(t, run.SentTo(run.Steps[0].Result.Frame), "sent to log.example")
}

func TestLiveStepIsUnderWayOnlyOnceItHasItsVerdict(t *testing.T) {
	runs := t.TempDir()
	record := journal.New(runs)
	defer record.Close()
	shownAfter := func(entries ...agent.Entry) string {
		for _, e := range entries {
			must(t, record.Append(e))
		}
		var text strings.Builder
		must(t, history.Runs(runs).Open(filepath.Base(record.Dir())).Describe(&text))
		return text.String()
	}
	wantIn(t, shownAfter(agent.Entry{Kind: agent.EntryRun}, agent.Entry{Kind: agent.EntryCall, Step: 1, Call: &tool.Call{Name: "pay"}}),
		"Waiting for its verdict: Use pay.", "No verdict yet")
	wantIn(t, shownAfter(agent.Entry{Kind: agent.EntryVerdict, Step: 1, Fate: agent.Allowed, By: agent.ByUser}),
		"Under way: Use pay.", "Allowed by the user")
}

// An instruction or a take-over that comes with the answer has the run ask again.
func TestReplayThatIsAskedPastItsEndAnswersAgain(t *testing.T) {
	replay := history.NewReplay(history.Script{Turns: make([]history.Turn, 1)}, sample)
	talk := []model.Message{{Role: model.User}, {Role: model.Assistant}, {Role: model.Assistant}, {Role: model.User, Text: "The user adds: Stop."}}
	if reply, err := replay.Respond(t.Context(), model.Request{Messages: talk}); err != nil || reply.Stop != model.Done {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestReplaySaysWhyAStepHadNoTarget(t *testing.T) {
	script := history.Script{Turns: []history.Turn{{Calls: []history.ScriptCall{{Call: tool.Call{Name: "gone"}}}}}}
	run, err := agent.Start(t.Context(), agent.Config{Task: "Replay", Model: history.NewReplay(script, sample)})
	must(t, err)
	defer run.Close()
	_, err = run.Wait()
	wantIn(t, fmt.Sprint(err), "the replay stopped at its start. There is no such tool")
}

func TestStoppedExportOfAGIFLeavesNoFile(t *testing.T) {
	run, folder := released.Open(sample), t.TempDir()
	run.Progress = func(percent int) error {
		if percent > 0 {
			return context.Canceled
		}
		return nil
	}
	err := run.ExportTo(filepath.Join(folder, "run.gif"), history.GIF)
	if left, _ := os.ReadDir(folder); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("got %v, and %v is left", err, left)
	}
}
