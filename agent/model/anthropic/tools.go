package anthropic

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"chaperone/agent/tool"
)

const computerToolset = "computer"

// A nativeArg is an argument of a toolset member that our tool spells otherwise.
type nativeArg struct {
	name string
	// flat is our name for it, or the two names of a point.
	flat     []string
	required bool
}

var (
	pointArg     = nativeArg{name: "coordinate", flat: []string{"x", "y"}}
	neededPoint  = nativeArg{name: "coordinate", flat: []string{"x", "y"}, required: true}
	modifiersArg = nativeArg{name: "text", flat: []string{"modifiers"}}
	clickArgs    = []nativeArg{pointArg, modifiersArg}
)

// computerMembers lists every member of the computer toolset. Our tool's name
// is the member's, after "computer_".
var computerMembers = map[string][]nativeArg{
	"screenshot": nil, "cursor_position": nil, "zoom": nil, "wait": nil,
	"type": nil, "key": nil, "hold_key": nil,
	"left_mouse_down": nil, "left_mouse_up": nil,
	"left_click": clickArgs, "right_click": clickArgs, "middle_click": clickArgs,
	"double_click": clickArgs, "triple_click": clickArgs,
	"mouse_move": {neededPoint},
	"left_click_drag": {
		{name: "start_coordinate", flat: []string{"start_x", "start_y"}, required: true},
		neededPoint, modifiersArg,
	},
	"scroll": {
		{name: "scroll_direction", flat: []string{"direction"}, required: true},
		{name: "scroll_amount", flat: []string{"amount"}, required: true},
		pointArg, modifiersArg,
	},
}

// declare returns the request's tools. The native toolset stands in for our
// desktop tools where it can: models are trained on it, and only with it does
// the API screen screenshots for prompt injection.
func declare(specs []tool.Spec, native bool) []sdk.ToolUnionParam {
	// The API refuses the toolset beside a tool of the same name.
	native = native && !slices.ContainsFunc(specs, func(s tool.Spec) bool { return s.Name == computerToolset })
	unoffered := maps.Clone(computerMembers)
	var tools []sdk.ToolUnionParam
	for _, spec := range specs {
		member, prefixed := strings.CutPrefix(spec.Name, computerToolset+"_")
		if _, known := computerMembers[member]; native && prefixed && known {
			delete(unoffered, member)
			continue
		}
		custom := sdk.ToolParam{Name: spec.Name, InputSchema: param.Override[sdk.ToolInputSchemaParam](spec.Schema())}
		if spec.Description != "" {
			custom.Description = sdk.String(spec.Description)
		}
		tools = append(tools, sdk.ToolUnionParam{OfTool: &custom})
	}
	if len(unoffered) == len(computerMembers) {
		return tools
	}
	var toolset sdk.ComputerToolset20260801Param
	if len(unoffered) > 0 {
		configs := map[string]json.RawMessage{}
		for member := range unoffered {
			configs[member] = json.RawMessage(`{"enabled":false}`)
		}
		toolset.Configs = param.Override[sdk.ComputerToolsetConfigsParam](configs)
	}
	return slices.Insert(tools, 0, sdk.ToolUnionParam{OfComputerToolset20260801: &toolset})
}

// readCall turns a tool_use block, and its input as it was streamed, into our call.
func readCall(block sdk.ContentBlockUnion, input []byte) tool.Call {
	call := tool.Call{ID: block.ID, Name: block.Name}
	if block.ToolsetName != "" {
		call.Name = block.ToolsetName + "_" + block.Name
	}
	var args map[string]json.RawMessage
	if json.Unmarshal(input, &args) != nil || args == nil {
		call.Fault = fmt.Sprintf("the arguments are not a JSON object: %.200q; send the call again", input)
		return call
	}
	call.Args = input
	if block.ToolsetName == "" {
		return call
	}
	renamed, known := computerMembers[block.Name]
	if block.ToolsetName != computerToolset || !known {
		call.Fault = fmt.Sprintf("there is no tool %.40q in a toolset %.40q; use only the tools on offer", block.Name, block.ToolsetName)
		return call
	}
	for _, arg := range renamed {
		if err := arg.flatten(args); err != nil {
			call.Fault = fmt.Sprintf("the argument %q of %s %v", arg.name, block.Name, err)
			return call
		}
	}
	call.Args, _ = json.Marshal(args) // it was decoded from JSON just now
	return call
}

// flatten moves the argument to our names. Values are left for Spec.Normalize
// to judge, and so are arguments that the member does not have.
func (a nativeArg) flatten(args map[string]json.RawMessage) error {
	value := args[a.name]
	delete(args, a.name)
	if absent(value) || len(a.flat) == 1 && string(value) == `""` {
		if a.required {
			return errors.New("is missing")
		}
		return nil
	}
	parts := []json.RawMessage{value}
	if len(a.flat) == 2 {
		var ok bool
		if parts, ok = readPair(value); !ok {
			return fmt.Errorf("must be [x, y], not %.60s", value)
		}
	}
	for i, name := range a.flat {
		if !absent(args[name]) {
			return fmt.Errorf("conflicts with %q; leave that out", name)
		}
		args[name] = parts[i]
	}
	return nil
}

func readPair(value json.RawMessage) ([]json.RawMessage, bool) {
	var quoted string
	if json.Unmarshal(value, &quoted) == nil {
		value = json.RawMessage(quoted)
	}
	var pair []json.RawMessage
	// A null would read as "where the pointer is", which the model did not say.
	ok := json.Unmarshal(value, &pair) == nil && len(pair) == 2 && !slices.ContainsFunc(pair, absent)
	return pair, ok
}

func absent(value json.RawMessage) bool { return value == nil || string(value) == "null" }
