package script

import (
	"encoding/json"
	"testing"
)

func FuzzScriptsLoadOnlyIfTheyAreJSON(f *testing.F) {
	for _, seed := range []string{
		`{"turns": [{"say": "Hi", "calls": [{"tool": "a", "args": {"x": [1]}, "find": {"role": "button", "name": "Go"}}]}, {"say": "Done."}]}`,
		`{"turns": [{"calls": [{"tool": 1}]},]}`, `{"turns": null}`, `{"turns": []} {}`, `[[[[`, ``, `{"turns": [{"say": "\ud800"}]}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m := new(Model)
		if m.read(text) != nil {
			return
		}
		if !json.Valid([]byte(text)) {
			t.Errorf("%q loads", text)
		}
		for _, turn := range m.turns {
			for _, call := range turn.Calls {
				if call.Name == "" || len(call.Args) > 0 && !json.Valid(call.Args) {
					t.Errorf("%q gives the call %+v", text, call)
				}
			}
		}
	})
}
