package password

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"chaperone/agent/tool"
)

var (
	standIn     = regexp.MustCompile(`\{\{password:(?:\d+|short)\}\}`)
	placeholder = regexp.MustCompile(`(?i)\{\{\s*(?:(?:secret|password)\s*:[^{}]*|withheld)\}\}`)
	// boundary matches what is no part of a password: a placeholder, or a key that leaves the field.
	boundary = regexp.MustCompile(placeholder.String() + `|[\t\r\n]`)
	// inAddress matches the password in a URL such as https://ada:word@example.com.
	inAddress = regexp.MustCompile(`://[^/?#@:"\s]*:([^/?#@"\s]+)@`)
	// jsonString matches a string, and the colon that follows if it is a key.
	jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"(?:\s*:)?`)
)

// is knows a tool by its name on any surface, and by the bare one that a script may use.
func is(name, bare string) bool { return name == bare || strings.HasSuffix(name, "_"+bare) }

// isScript reports whether a tool takes a list of calls.
func isScript(name string) bool { return is(name, "run_script") || name == "run_steps" }

// Types reports whether a call may enter a password.
func Types(call tool.Call) bool {
	return is(call.Name, "type") || is(call.Name, "key") || is(call.Name, "form_input")
}

// aimingParams are the arguments of such a call that never hold what it enters.
// Any other may, as a model can mistake the name.
var aimingParams = []string{"ref", "tab_id", "intent", "repeat", "duration"}

// outside changes the parts of a text that lie between a pattern's matches.
func outside(pattern *regexp.Regexp, text string, change func(string) string) string {
	var out strings.Builder
	done := 0
	for _, at := range append(pattern.FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		if at[0] > done {
			out.WriteString(change(text[done:at[0]]))
		}
		out.WriteString(text[at[0]:at[1]])
		done = at[1]
	}
	return out.String()
}

// eachField changes the parts of a typed text that each go to one field.
func eachField(text string, change func(string) string) string {
	return outside(boundary, text, change)
}

// eachWord writes chords as a call has them, with each series of characters changed.
func eachWord(chords []tool.Chord, change func(string) string) string {
	var words []string
	typed := ""
	for i, chord := range chords {
		character := chord.Character()
		if typed += character; character == "" {
			words = append(words, strings.Join(chord, "+"))
		} else if i+1 == len(chords) || chords[i+1].Character() == "" {
			words, typed = append(words, change(typed)), ""
		}
	}
	return strings.Join(words, " ")
}

// spell writes a text as the keys that type it.
func spell(text string) string {
	var keys []string
	for _, r := range text {
		key := cmp.Or(map[rune]string{' ': "space", '+': "plus"}[r], string(unicode.ToLower(r)))
		if unicode.IsUpper(r) {
			key = "shift+" + key
		}
		keys = append(keys, key)
	}
	return strings.Join(keys, " ")
}

func encode[T string | []tool.Call | map[string]json.RawMessage](value T) json.RawMessage {
	data, _ := json.Marshal(value) // it was decoded from JSON, or is a string
	return data
}

// retyped returns a call with every text that it would enter changed.
func retyped(call tool.Call, change func(string) string) tool.Call {
	if !Types(call) && !isScript(call.Name) || len(call.Args) == 0 {
		return call
	}
	var args map[string]json.RawMessage
	if json.Unmarshal(call.Args, &args) != nil {
		call.Args = encode(withheld)
		return call
	}
	changed := false
	for name, value := range args {
		var text string
		var calls []tool.Call
		switch {
		case Types(call) && !slices.Contains(aimingParams, name):
			if json.Unmarshal(value, &text) != nil {
				text = string(value) // such as a PIN, given as a number
			}
			if other := retype(call.Name, text, change); other != text {
				args[name], changed = encode(other), true
			}
		case isScript(call.Name) && json.Unmarshal(value, &calls) == nil:
			for i := range calls {
				calls[i] = retyped(calls[i], change)
			}
			args[name], changed = encode(calls), true
		case isScript(call.Name) && name == "steps": // such as a list that came as a string
			args[name], changed = encode(withheld), true
		}
	}
	if changed {
		call.Args = encode(args)
	}
	return call
}

func retype(name, text string, change func(string) string) string {
	if !is(name, "key") {
		return eachField(text, change)
	}
	chords, err := tool.ParseChords(text)
	switch {
	case placeholder.MatchString(text):
		return text
	case err != nil:
		return eachField(text, change)
	}
	typed := false
	other := eachWord(chords, func(word string) string {
		typed = true
		return change(word)
	})
	if !typed {
		return text
	}
	return other
}

// eachString changes the strings that are values in JSON.
func eachString(data json.RawMessage, change func(string) string) json.RawMessage {
	if len(data) == 0 {
		return data
	}
	return jsonString.ReplaceAllFunc(data, func(quoted []byte) []byte {
		var text string
		if json.Unmarshal(quoted, &text) != nil {
			return quoted
		}
		if other := change(text); other != text {
			return encode(other)
		}
		return quoted
	})
}

// Fill returns a call with passwords in place of its stand-ins. Ask is told
// whether a stand-in means the same password wherever it stands.
func Fill(call tool.Call, ask func(standIn string, lasting bool) (string, error)) (_ tool.Call, err error) {
	var args map[string]json.RawMessage
	if !standIn.Match(call.Args) || isScript(call.Name) || json.Unmarshal(call.Args, &args) != nil {
		return call, nil
	}
	for name, value := range args {
		if name == "intent" {
			continue
		}
		args[name] = eachString(value, func(text string) string {
			return standIn.ReplaceAllStringFunc(text, func(found string) (value string) {
				if err == nil {
					value, err = ask(found, found != short)
				}
				if is(call.Name, "key") {
					return spell(value)
				}
				return value
			})
		})
	}
	if err == nil {
		call.Args = encode(args)
	}
	return call, err
}
