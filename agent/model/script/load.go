package script

import (
	"encoding/json"
	"strings"

	"chaperone/agent/tool"
	"chaperone/internal/textfile"
)

// Load reads a script of the form
//
//	{"turns": [
//	  {"say": "Opening the menu.", "calls": [{"tool": "computer_left_click", "args": {"x": 412, "y": 230}}]},
//	  {"say": "Done."}
//	]}
//
// A mistake is named with its line. Tool names and arguments are left for the
// agent to judge, as any other model's are.
func Load(path string) (*Model, error) {
	const maxMegabytes = 16
	m := new(Model)
	if err := textfile.Parse(path, maxMegabytes, m.read); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Model) read(text string) error {
	r, err := newReader(text)
	if err != nil {
		return err
	}
	start, found := r.offset(), false
	err = r.object("a script", []string{"turns"}, func(string) error {
		found = true
		return r.list(func() error {
			turn, err := readTurn(r)
			// An empty turn would end the task, which nobody means by it.
			if turn.Say != "" || len(turn.Calls) > 0 {
				m.turns = append(m.turns, turn)
			}
			return err
		})
	})
	if err == nil && !found {
		return r.mistake(start, `the script has no "turns"; write {"turns": [{"say": "Done."}]}`)
	}
	return err
}

func readTurn(r *reader) (Turn, error) {
	var turn Turn
	err := r.object("a turn", []string{"say", "calls"}, func(key string) (err error) {
		if key == "say" {
			turn.Say, err = r.string(key)
			return err
		}
		return r.list(func() error {
			call, err := readCall(r)
			turn.Calls = append(turn.Calls, call)
			return err
		})
	})
	return turn, err
}

func readCall(r *reader) (tool.Call, error) {
	var call tool.Call
	start, findAt := r.offset(), 0
	err := r.object("a call", []string{"tool", "args", "find", "find_start"}, func(key string) (err error) {
		switch key {
		case "tool":
			call.Name, err = r.string(key)
		case "find":
			findAt = r.offset()
			call.Find, err = readLocator(r)
		case "find_start":
			call.FindStart, err = readLocator(r)
		default:
			err = r.decoder.Decode(&call.Args)
		}
		return err
	})
	if call.Name = strings.TrimSpace(call.Name); err == nil && call.Name == "" {
		return call, r.mistake(start, `this call names no tool; add one, such as "tool": "computer_screenshot"`)
	}
	// The built-in tools are in lower case; an attached server's may not be.
	if lower := strings.ToLower(call.Name); strings.HasPrefix(lower, "computer_") || strings.HasPrefix(lower, "browser_") {
		call.Name = lower
	}
	if err != nil || call.Find == nil {
		return call, err
	}
	if !strings.HasPrefix(call.Name, "browser_") && !strings.HasPrefix(call.Name, "computer_") {
		return call, r.mistake(findAt, `"find" works only with browser and desktop tools, not with %.40s; remove it`, call.Name)
	}
	var args struct{ Ref *json.RawMessage }
	if json.Unmarshal(call.Args, &args) == nil && args.Ref != nil {
		return call, r.mistake(findAt, `"find" takes the place of the argument "ref"; keep only one`)
	}
	return call, nil
}

func readLocator(r *reader) (*tool.Locator, error) {
	var locator tool.Locator
	start := r.offset()
	err := r.object(`"find"`, []string{"role", "name", "in"}, func(key string) (err error) {
		*map[string]*string{"role": &locator.Role, "name": &locator.Name, "in": &locator.In}[key], err = r.string(key)
		return err
	})
	locator.Role = strings.TrimSpace(locator.Role)
	if err == nil && locator.Role == "" && strings.TrimSpace(locator.Name) == "" {
		err = r.mistake(start, `"find" names no element; write it as {"role": "button", "name": "Send"}`)
	}
	return &locator, err
}
