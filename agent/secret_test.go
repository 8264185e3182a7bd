package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"chaperone/agent"
	"chaperone/agent/tool"
)

const canary, standIn = "c4nary-value", "{{secret:pin}}"

// pin is one secret, for the field named pin.
type pin struct{}

func (pin) Guide() string            { return "There is " + standIn + "." }
func (pin) Scrub(text string) string { return strings.ReplaceAll(text, canary, standIn) }

func (pin) Reveal(step agent.Step, text string) (string, error) {
	if step.Target.Name != "pin" && strings.Contains(text, standIn) {
		return "", errors.New("not there")
	}
	return strings.ReplaceAll(text, standIn, canary), nil
}

func TestSecretReachesItsFieldAndNothingElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var seen strings.Builder
		watcher := agent.Hook{ToolCallResult: func(_ context.Context, step agent.Step, result tool.Result) error {
			fmt.Fprint(&seen, step, result)
			return nil
		}}
		f, m := &form{}, says(asks(fill("pin", standIn), fill("other", standIn)), asks(fill("last", "x")))
		run := f.start(t, agent.Config{Model: m, Task: "My PIN is " + canary, Secrets: pin{}, Hooks: []agent.Hook{watcher}})
		run.Approve(card(t, run, "pin", "other").ID)
		last := card(t, run, "last")
		run.Tell("It was " + canary)
		run.Decline(last.ID, "not "+canary)
		if _, err := run.Wait(); err != nil {
			t.Fatal(err)
		}
		want(t, "typed", f.typed, []string{"pin=" + canary})
		record, _ := json.Marshal(f.entries)
		sent := m.requests[len(m.requests)-1]
		wantIn(t, sent.System, pin{}.Guide())
		for where, text := range map[string]string{"record": string(record), "request": fmt.Sprint(sent.Messages), "hook": seen.String()} {
			wantIn(t, text, "The field shows "+standIn)
			if strings.Contains(text, canary) {
				t.Errorf("the value is in the %s: %s", where, text)
			}
		}
	})
}

// ownWords are the fields that hold the program's own words, which code decides by.
var ownWords = []string{"Frame.ID", "Tab.ID", "Call.ID", "Call.Name", "Call.Picked", "Entry.By", "Target.Direction", "Target.Keys"}

// fillStrings puts the canary in every string that a value can hold, but for ownWords.
func fillStrings(t *testing.T, v reflect.Value) (filled int) {
	switch {
	case v.Type() == reflect.TypeFor[string]():
		v.SetString("a " + canary)
		return 1
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		v.SetBytes([]byte(`{"text": "` + canary + `"}`))
		return 1
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return fillStrings(t, v.Elem())
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		return fillStrings(t, v.Index(0))
	case v.Kind() == reflect.Map || v.Kind() == reflect.Array:
		t.Fatalf("scrub.Fields does not go into a %s", v.Type())
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && !slices.Contains(ownWords, v.Type().Name()+"."+field.Name) {
				filled += fillStrings(t, value)
			}
		}
	}
	return filled
}

func TestSecretIsScrubbedFromEveryStringField(t *testing.T) {
	entry := agent.Entry{Kind: agent.EntryNote} // it holds a Call, a Target and a Result
	filled := fillStrings(t, reflect.ValueOf(&entry).Elem())
	d := &desk{}
	run := d.start(t, agent.Config{Secrets: pin{}})
	if err := run.Record(entry); err != nil {
		t.Fatal(err)
	}
	recorded := reflect.ValueOf(d.recorded(agent.EntryNote)[0])
	if left, hidden := count(recorded, canary), count(recorded, standIn); left > 0 || hidden != filled || filled < 30 {
		t.Errorf("of %d fields, %d have the secret and %d its placeholder", filled, left, hidden)
	}
	if count(reflect.ValueOf(entry), canary) != filled {
		t.Error("the given entry was changed, though a tool set still needs its Target as measured")
	}
}

// count returns how often a text stands in a value, in fields that JSON leaves out too.
func count(v reflect.Value, text string) (found int) {
	switch v.Kind() {
	case reflect.String:
		return strings.Count(v.String(), text)
	case reflect.Pointer:
		return count(v.Elem(), text)
	case reflect.Struct:
		for _, value := range v.Fields() {
			found += count(value, text)
		}
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return strings.Count(string(v.Bytes()), text)
		}
		for _, item := range v.Seq2() {
			found += count(item, text)
		}
	}
	return found
}
