package config

import (
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"chaperone/agent/tool"
)

const sampleTask = `format: 1
goal: Greet
values:
  Your name: Ada # mine
steps:
  - tool: browser_type
    # the first field
    find: {name: Name}
    args: {text: "${Your name} has $${5}\n"}

  - tool: browser_left_click
    find: {role: button, name: Send}
sites: example.com
`

func taskFolder(t *testing.T, text string) Tasks {
	dir := Tasks(t.TempDir())
	if err := os.WriteFile(dir.Path("greet"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestTaskKeepsAnyTextExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "010", "no", "null", " ", "\n", "\t", "\r", "\u00a0", "“", "”", `"`, "'", `\`, "#", ": ", "- ", "{", "]", ",", "*", "é", "日", "😀", "\u202e", "\x1b"}
	for range 300 {
		text := "x"
		for range random.IntN(6) {
			text = pieces[random.IntN(len(pieces))] + text + pieces[random.IntN(len(pieces))]
		}
		want := Task{Goal: text, Sites: []string{text}, Values: []TaskValue{{"Key", text}}, Steps: []TaskStep{{
			Do: text, Tool: "browser_type", Args: map[string][]string{"text": {text}, "empty": {""}, "region": {"0", "12"}}, Find: &tool.Locator{Name: text}, Expect: &Expectation{In: text},
		}}}
		got, err := readTask(want.String())
		if err == nil {
			got.Steps[0].line = 0
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%v\n%s\nbecame\n%s", err, want, got)
		}
	}
}

func TestTaskTakesOtherValuesAsPlainText(t *testing.T) {
	task, err := taskFolder(t, "\ufeff"+strings.ReplaceAll(sampleTask, "\n", "\r\n")).Load("greet")
	if err == nil {
		task, err = task.With([]string{`your name="${Your name}=`})
	}
	if err != nil {
		t.Fatal(err)
	}
	if got, want := string(task.Filled(task.Steps[0]).Call().Args), `{"text":"\"${Your name}= has ${5}\n"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if _, err := task.With([]string{"Your nam=x"}); err == nil || !strings.Contains(err.Error(), "Your name") {
		t.Errorf("a mistyped key gave %v", err)
	}
}

func TestMistakeInATaskIsNamedWithItsLine(t *testing.T) {
	for _, c := range [][3]string{
		{"format: 1", "format: 2\nnew: x", "greet.yaml:1: format is not 1"},
		{"format: 1\n", "", "greet.yaml:1: this is no task"},
		{"${Your name}", "${Name}", "greet.yaml:6: this step uses ${Name}"},
		{"role:", "rol:", `greet.yaml:12: unknown key "rol"`},
		{"browser_left_click", "files_delete", "greet.yaml:11: this step needs a tool"},
		{"browser_left_click", "computer_left_click", "greet.yaml:11: this step needs a desktop"},
		{"sites:", "grants:", `greet.yaml:13: unknown key "grants"`},
	} {
		if _, err := taskFolder(t, strings.Replace(sampleTask, c[0], c[1], 1)).Load("greet"); err == nil || !strings.HasPrefix(err.Error(), c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
}

func TestRepairChangesOnlyItsStepAndNoTaskIsOverwritten(t *testing.T) {
	dir := taskFolder(t, sampleTask)
	task, _ := dir.Load("greet")
	if err := dir.ReplaceStep("greet", task.Steps[0], TaskStep{Do: "Wait", Tool: "browser_wait"}); err != nil {
		t.Fatal(err)
	}
	if dir.ReplaceStep("greet", task.Steps[0], task.Steps[1]) == nil || dir.Add("Greet", task) == nil || dir.Add("../up", task) == nil {
		t.Error("a changed step or another task was overwritten")
	}
	before, after := sampleTask[:strings.Index(sampleTask, "  - tool")], sampleTask[strings.Index(sampleTask, "\n  - tool: browser_left"):]
	if got, _ := os.ReadFile(dir.Path("greet")); string(got) != before+"  - do: \"Wait\"\n    tool: browser_wait\n    # the first field\n"+after {
		t.Errorf("the file is now:\n%s", got)
	}
}
