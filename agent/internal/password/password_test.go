package password

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"chaperone/agent/tool"
)

func call(name, args string) tool.Call { return tool.Call{Name: name, Args: json.RawMessage(args)} }

var passwordField = &tool.Target{Password: true}

func TestTypingLeavesAStandInForEachPassword(t *testing.T) {
	for _, c := range []struct {
		call   tool.Call
		target *tool.Target
		want   string
	}{
		{call("browser_type", `{"text":"hunter22\n"}`), passwordField, `{"text":"{{password:1}}\n"}`},
		{call("computer_type", `{"text":"hunter22\thunter22\tother one"}`), passwordField, `{"text":"{{password:1}}\t{{password:1}}\t{{password:2}}"}`},
		{call("browser_form_input", `{"ref":"ref_1","value":1234}`), passwordField, `{"ref":"ref_1","value":"{{password:1}}"}`},
		{call("browser_key", `{"text":"ctrl+a shift+o w l 9 Return"}`), passwordField, `{"text":"ctrl+a {{password:1}} enter"}`},
		{call("browser_key", `{"text":"x"}`), passwordField, `{"text":"{{password:short}}"}`},
		{call("browser_key", `{"text":"Tab"}`), passwordField, `{"text":"Tab"}`},
		{call("browser_type", `{"text":"{{secret:shop}}"}`), passwordField, `{"text":"{{secret:shop}}"}`},
		{call("browser_type", `{"text":"Ada"}`), &tool.Target{}, `{"text":"Ada"}`},
		{call("browser_type", `{"text":"Ada"}`), nil, `{"text":"{{withheld}}"}`},
		{call("browser_type", `{"text":"hunter22`), nil, `"{{withheld}}"`},
		{call("browser_navigate", `{"url":"https://shop.example/"}`), nil, `{"url":"https://shop.example/"}`},
	} {
		if got := new(Hider).Typing(c.call, c.target); string(got.Args) != c.want {
			t.Errorf("%s %s became %s, want %s", c.call.Name, c.call.Args, got.Args, c.want)
		}
	}
}

func TestCommonWordAsAPasswordSparesPlaceholdersKeysAndSites(t *testing.T) {
	h := new(Hider)
	h.Learn("password")
	h.Learn("text")
	if got := h.Text("{{password:1}} {{secret:password}} password"); got != "{{password:1}} {{secret:password}} {{password:1}}" {
		t.Errorf("the text became %q", got)
	}
	if got := Hide(h, call("browser_find", `{"text":"text"}`)); string(got.Args) != `{"text":"{{password:2}}"}` {
		t.Errorf("the arguments became %s", got.Args)
	}
	if got := Hide(h, &tool.Frame{URL: "https://shop.example/password?p=password"}); got.URL != "https://shop.example/password?p={{password:1}}" {
		t.Errorf("the address became %s", got.URL)
	}
}

func TestAnyPasswordIsHiddenAndCanBeFilledInAgain(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune(`abXY09 "\'<&%+/{}é漢😀`)
	for range 300 {
		value := "Qz"
		for range 2 + random.IntN(30) {
			value += string(letters[random.IntN(len(letters))])
		}
		value += "7k"
		h, typed := new(Hider), tool.Call{Name: "browser_type", Args: encode(map[string]json.RawMessage{"text": encode(value + "\n")})}
		hidden := h.Typing(typed, passwordField)
		result := Hide(h, tool.Result{Text: "It says " + value + ".", Tabs: []tool.Tab{{Title: value}}})
		if string(hidden.Args) != `{"text":"{{password:1}}\n"}` || result.Text != "It says {{password:1}}." || result.Tabs[0].Title != "{{password:1}}" {
			t.Fatalf("%q is left in %s or %+v", value, hidden.Args, result)
		}
		filled, err := Fill(hidden, func(string, bool) (string, error) { return value, nil })
		if err != nil || string(filled.Args) != string(typed.Args) {
			t.Fatalf("%s came back as %s, %v", typed.Args, filled.Args, err)
		}
	}
}

func TestFillStopsAtARefusalAndLeavesTheIntent(t *testing.T) {
	refusal, asked := errors.New("no"), 0
	given := call("browser_type", `{"intent":"Enter {{password:1}}","text":"{{password:1}}\t{{password:2}}"}`)
	got, err := Fill(given, func(string, bool) (string, error) { asked++; return "", refusal })
	if !errors.Is(err, refusal) || asked != 1 || string(got.Args) != string(given.Args) {
		t.Errorf("after %d questions: %s, %v", asked, got.Args, err)
	}
	got, _ = Fill(given, func(string, bool) (string, error) { return "wren", nil })
	if !strings.Contains(string(got.Args), `"Enter {{password:1}}"`) || !strings.Contains(string(got.Args), `"wren\twren"`) {
		t.Errorf("the call became %s", got.Args)
	}
}
