package card

import (
	"encoding/json"
	"image"
	"slices"
	"strconv"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

// CanMove reports whether the user can give a step another point. On their
// screen they cannot in a menu, which closes as they touch the panel.
func CanMove(step agent.Step) bool {
	if step.Spec.Surface == tool.Host && step.Target.Role == screen.RoleMenuItem {
		return false
	}
	return len(step.Target.Path) > 0 && takes(step, "x") && (len(step.Target.Path) == 1 || takes(step, "start_x"))
}

// Moved returns the step's call with the given points, which replace its Path.
func Moved(step agent.Step, path []image.Point) *tool.Call {
	return edited(step, func(args map[string]json.RawMessage) {
		set := func(prefix string, p image.Point) {
			args[prefix+"x"], args[prefix+"y"] = []byte(strconv.Itoa(p.X)), []byte(strconv.Itoa(p.Y))
		}
		delete(args, "ref")
		delete(args, "start_ref")
		if set("", path[len(path)-1]); len(path) > 1 {
			set("start_", path[0])
		}
	})
}

// TextOf returns the text that a step would type, if the user can edit it.
// They cannot for a password, since the model learns of an edit.
func TextOf(step agent.Step) (text string, ok bool) {
	ok = step.Target.Gesture == tool.Type && !step.Target.Password && json.Unmarshal(argsOf(step)[textParam(step)], &text) == nil
	return text, ok
}

// Retyped returns the step's call with another text.
func Retyped(step agent.Step, text string) *tool.Call {
	return edited(step, func(args map[string]json.RawMessage) {
		args[textParam(step)], _ = json.Marshal(text) // a string always encodes
	})
}

// WithFile returns an upload's call with the file that the user has picked.
func WithFile(step agent.Step, path string) *tool.Call {
	call := step.Call
	call.Picked = []string{path}
	return &call
}

func textParam(step agent.Step) string {
	if takes(step, "value") {
		return "value"
	}
	return "text"
}

func takes(step agent.Step, name string) bool {
	return slices.ContainsFunc(step.Spec.Params, func(p tool.Param) bool { return p.Name == name })
}

func argsOf(step agent.Step) map[string]json.RawMessage {
	args := map[string]json.RawMessage{}
	_ = json.Unmarshal(step.Call.Args, &args) // they were normalised, so they are an object
	return args
}

func edited(step agent.Step, change func(map[string]json.RawMessage)) *tool.Call {
	call, args := step.Call, argsOf(step)
	change(args)
	call.Args, _ = json.Marshal(args) // each part is JSON
	call.Find = nil
	return &call
}
