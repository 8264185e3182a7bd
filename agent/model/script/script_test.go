package script_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"chaperone/agent/model"
	"chaperone/agent/model/script"
	"chaperone/agent/tool"
)

func load(t *testing.T, text string) (*script.Model, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "script.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return script.Load(path)
}

// play fails every call, and returns the replies up to the first answer.
func play(t *testing.T, m *script.Model) []string {
	t.Helper()
	var replies []string
	var streamed string
	req := model.Request{Messages: []model.Message{{Role: model.User, Text: "go"}}, OnText: func(s string) { streamed += s }}
	for {
		streamed = ""
		reply, err := m.Respond(t.Context(), req)
		if err != nil || streamed != reply.Message.Text {
			t.Fatalf("got %v, and %q streamed for %q", err, streamed, reply.Message.Text)
		}
		line, answer := reply.Message.Text, model.Message{Role: model.User}
		for _, call := range reply.Message.Calls {
			line += fmt.Sprintf(" %s=%s%s", call.ID, call.Name, call.Args)
			answer.Results = append(answer.Results, model.Result{Call: call, Result: tool.Result{IsError: true}})
		}
		replies = append(replies, line)
		if reply.Stop != model.ToolUse {
			return replies
		}
		req.Messages = append(req.Messages, reply.Message, answer)
	}
}

func TestScriptGoesOnAfterFailuresAndEndsWhenTurnsRunOut(t *testing.T) {
	a := tool.Call{ID: "same", Name: "a"}
	m := script.New(script.Turn{Say: "One.", Calls: []tool.Call{a, a}}, script.Turn{Calls: []tool.Call{a}})
	want := []string{"One. script_1_1=a script_1_2=a", " script_2_1=a", "The script has ended."}
	for range 2 { // a second conversation starts from the top
		if got := play(t, m); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if info := m.Info(); info != (model.Info{Name: "script"}) {
		t.Errorf("got %+v", info)
	}
}

func TestCancelledRunGetsNoTurn(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := script.New().Respond(ctx, model.Request{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestScriptsWorkAsPeopleTypeThem(t *testing.T) {
	want := []string{`Hi. script_1_1=computer_key{"any":"thing"}`, "Done."}
	for _, text := range []string{
		`{"turns": [{"say": "Hi.", "calls": [{"tool": "computer_key", "args": {"any":"thing"}}]}, {"say": "Done."}]}`,
		"\ufeff{\"Turns \":\r\n" + `[{"CALLS": {"Args": {"any":"thing"}, "Tool": " Computer_Key"}, "Say": "Hi."},
			{}, {"say": "Done.", "calls": null}]}`,
	} {
		m, err := load(t, text)
		if err != nil {
			t.Fatal(err)
		}
		if got := play(t, m); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBrowserCallMayNameItsElement(t *testing.T) {
	m, err := load(t, `{"turns": [{"calls": [
		{"find": {"role": "textbox", "name": "Name"}, "tool": "browser_type", "args": {"text": "Ada", "ref": null}}]}]}`)
	if err != nil {
		t.Fatal(err)
	}
	reply, err := m.Respond(t.Context(), model.Request{})
	if err != nil {
		t.Fatal(err)
	}
	if find := reply.Message.Calls[0].Find; find == nil || *find != (tool.Locator{Role: "textbox", Name: "Name"}) {
		t.Errorf("got %+v", find)
	}
}

func TestMistakeIsNamedWithItsLineAndCause(t *testing.T) {
	turns := func(s string) string { return "{\"turns\": [\n" + s + "\n]}" }
	for _, c := range []struct{ text, want string }{
		{"", ":1: the file is empty"},
		{"{}", `:1: the script has no "turns"`},
		{"\n[]", `:2: a script must be an object in { }, with "turns"`},
		{turns(`{"cals": []}`), `:2: unknown key "cals" in a turn; did you mean "calls"?`},
		{turns(`{"calls": [{"tool": "a", "x": 1}]}`), `:2: unknown key "x" in a call; use one of tool, args`},
		{turns("{\"say\": \"a\",\n\"Say\": \"b\"}"), `:3: the key "say" is already set on line 2`},
		{turns(`{"say": 5}`), `:2: "say" must be text`},
		{turns(`"hello"`), ":2: a turn must be an object"},
		{turns("{\"calls\": [\n{\"args\": {}}]}"), ":3: this call names no tool"},
		{turns(`{"calls": {"tool": "propose_plan",` + "\n" + `"find": {"name": "a"}}}`), `:3: "find" works only with browser and desktop tools`},
		{turns(`{"calls": {"tool": "browser_type", "find": {"name": "a"}, "args": {"ref": "ref_1"}}}`), `:2: "find" takes the place of`},
		{turns(`{"calls": {"tool": "browser_type", "find": {}}}`), `:2: "find" names no element`},
		{turns(`{"calls": {"tool": "browser_type", "find": "Send"}}`), `:2: "find" must be an object`},
		{turns(`{"calls": {"tool": "browser_type", "find": {"nmae": "a"}}}`), `:2: unknown key "nmae" in "find"; did you mean "name"?`},
		{turns(`{"say": "a"},`), ":3: this is not valid JSON: remove the comma"},
		{turns("{}\n{}"), ":3: this is not valid JSON: a comma is missing"},
		{turns(`// first`), ":2: this is not valid JSON: remove the comment"},
		{turns(`{“say”: "a"}`), ":2: this is not valid JSON: use straight double quotes"},
		{turns(`{"say": "C:\Users"}`), ":2: this is not valid JSON: write a backslash"},
		{turns(`{"say": "a}`), ":2: this is not valid JSON: close the quote"},
		{"{\"turns\": [\n{}", ":2: this is not valid JSON: the file ends too early"},
		{turns(strings.Repeat("[", 100_000)), ":2: this is not valid JSON: this is nested far deeper"},
		{strings.Repeat(" ", 16<<20+1), ": the file is larger than 16 MB"},
	} {
		if _, err := load(t, c.text); err == nil || !strings.HasPrefix(err.Error(), "script.json"+c.want) {
			t.Errorf("%.60q\n got %v\nwant script.json%s", c.text, err, c.want)
		}
	}
}
