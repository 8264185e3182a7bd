package grid

import (
	"encoding/json"
	"image"
	"slices"
	"strings"

	"chaperone/agent/model/internal/service"
	"chaperone/agent/tool"
)

// tools has each tool's Spec by its name, and by the bare one that a list of steps may use.
type tools map[string]tool.Spec

func toolsByName(specs []tool.Spec) tools {
	t := tools{}
	for _, spec := range specs {
		if _, bare, _ := strings.Cut(spec.Name, "_"); spec.Surface != "" {
			t[bare] = spec
		}
	}
	for _, spec := range specs {
		t[spec.Name] = spec
	}
	return t
}

// steps returns the list of a call whose steps each have their own surface, or nil.
func (t tools) steps(call tool.Call) (steps []tool.Call) {
	if spec := t[call.Name]; spec.Surface == "" && slices.ContainsFunc(spec.Params, func(p tool.Param) bool { return p.Kind == tool.Calls }) {
		args, _ := decode[map[string]json.RawMessage](call.Args)
		_ = json.Unmarshal(service.Unquoted(args["steps"]), &steps) // the agent refuses what is malformed
	}
	return steps
}

// surfaceOf returns where a call works. That is empty if its steps work on several surfaces.
func (t tools) surfaceOf(call tool.Call) tool.Surface {
	surface := t[call.Name].Surface
	for _, step := range t.steps(call) {
		if own := t[step.Name].Surface; surface == "" {
			surface = own
		} else if own != "" && own != surface {
			return ""
		}
	}
	return surface
}

// inPixels returns a call's arguments by the size of each surface's latest screenshot.
func (t tools) inPixels(call tool.Call, sizes map[tool.Surface]image.Point) (_ json.RawMessage, err error) {
	if surface := t[call.Name].Surface; surface != "" {
		return convert(call.Args, toPixels(sizes[surface]))
	}
	steps := t.steps(call)
	if steps == nil {
		return call.Args, nil
	}
	args, _ := decode[map[string]json.RawMessage](call.Args)
	if args["steps"], err = each(args["steps"], func(i int, step json.RawMessage) (json.RawMessage, error) {
		if surface := t[steps[i].Name].Surface; surface != "" {
			return convert(step, toPixels(sizes[surface]))
		}
		return step, nil
	}); err != nil {
		return nil, err
	}
	return json.Marshal(args)
}
