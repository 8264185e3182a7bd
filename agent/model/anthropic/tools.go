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

	"chaperone/agent/model/internal/service"
	"chaperone/agent/tool"
)

const (
	computerToolset = "computer"
	browserToolset  = "browser"
)

// A toolset is a family of tools that models are trained on. Our tool's name is
// the toolset's and the member's, joined by "_".
type toolset struct {
	name    string
	members map[string][]nativeArg
	// optIn lists the members that are off unless the request turns them on.
	optIn []string
}

var toolsets = []toolset{
	{name: computerToolset, members: computerMembers},
	{name: browserToolset, members: browserMembers, optIn: browserOptIn},
}

// A nativeArg is an argument of a toolset member that our tool spells otherwise.
type nativeArg struct {
	name string
	// flat is our name for it.
	flat     string
	required bool
	// read, if set, turns the value into our arguments, in place of flat.
	read func(value json.RawMessage) (map[string]json.RawMessage, error)
}

var (
	pointArg     = nativeArg{name: "coordinate", read: pairReader("x", "y")}
	neededPoint  = nativeArg{name: "coordinate", read: pairReader("x", "y"), required: true}
	modifiersArg = nativeArg{name: "text", flat: "modifiers"}
	clickArgs    = []nativeArg{pointArg, modifiersArg}
)

// computerMembers lists every member of the computer toolset.
var computerMembers = map[string][]nativeArg{
	"screenshot": nil, "cursor_position": nil, "zoom": nil, "wait": nil,
	"type": nil, "key": nil, "hold_key": nil,
	"left_mouse_down": nil, "left_mouse_up": nil,
	"left_click": clickArgs, "right_click": clickArgs, "middle_click": clickArgs,
	"double_click": clickArgs, "triple_click": clickArgs,
	"mouse_move": {neededPoint},
	"left_click_drag": {
		{name: "start_coordinate", read: pairReader("start_x", "start_y"), required: true},
		neededPoint, modifiersArg,
	},
	"scroll": {
		{name: "scroll_direction", flat: "direction", required: true},
		{name: "scroll_amount", flat: "amount", required: true},
		pointArg, modifiersArg,
	},
}

// declare returns the request's tools. The native toolsets stand in for our
// tools where they can: models are trained on them, and the API screens
// screenshots for prompt injection only beside its own tool types.
func declare(specs []tool.Spec, native bool) []sdk.ToolUnionParam {
	var tools []sdk.ToolUnionParam
	for _, t := range toolsets {
		// The API refuses a toolset beside a tool of the same name.
		if !native || offers(specs, t.name) {
			continue
		}
		if rest := slices.DeleteFunc(slices.Clone(specs), t.covers); len(rest) < len(specs) {
			tools, specs = append(tools, t.param(specs)), rest
		}
	}
	for _, spec := range specs {
		custom := sdk.ToolParam{Name: spec.Name, InputSchema: param.Override[sdk.ToolInputSchemaParam](spec.Schema())}
		if spec.Description != "" {
			custom.Description = sdk.String(spec.Description)
		}
		tools = append(tools, sdk.ToolUnionParam{OfTool: &custom})
	}
	return tools
}

// toolsetNamed returns one with no members if there is none of that name.
func toolsetNamed(name string) toolset {
	if i := slices.IndexFunc(toolsets, func(t toolset) bool { return t.name == name }); i >= 0 {
		return toolsets[i]
	}
	return toolset{}
}

func offers(specs []tool.Spec, name string) bool {
	return slices.ContainsFunc(specs, func(s tool.Spec) bool { return s.Name == name })
}

func (t toolset) covers(spec tool.Spec) bool {
	member, prefixed := strings.CutPrefix(spec.Name, t.name+"_")
	_, known := t.members[member]
	return prefixed && known
}

// param declares the toolset with exactly the members on offer.
func (t toolset) param(specs []tool.Spec) sdk.ToolUnionParam {
	configs := map[string]json.RawMessage{}
	for member := range t.members {
		if offered := offers(specs, t.name+"_"+member); offered == slices.Contains(t.optIn, member) {
			configs[member] = fmt.Appendf(nil, `{"enabled":%t}`, offered)
		}
	}
	var computer sdk.ComputerToolset20260801Param
	var browser sdk.BrowserToolset20260801Param
	if len(configs) > 0 {
		computer.Configs = param.Override[sdk.ComputerToolsetConfigsParam](configs)
		browser.Configs = param.Override[sdk.BrowserToolsetConfigsParam](configs)
	}
	if t.name == browserToolset {
		return sdk.ToolUnionParam{OfBrowserToolset20260801: &browser}
	}
	return sdk.ToolUnionParam{OfComputerToolset20260801: &computer}
}

// readCall turns a tool_use block, and its input as it was streamed, into our call.
func readCall(block sdk.ContentBlockUnion, input []byte) tool.Call {
	call := tool.Call{ID: block.ID, Name: block.Name}
	if block.ToolsetName != "" {
		call.Name = block.ToolsetName + "_" + block.Name
	}
	args, fault := service.ReadArguments(string(input))
	if call.Fault = fault; fault != "" {
		return call
	}
	call.Args = input
	if block.ToolsetName == "" {
		return call
	}
	renamed, known := toolsetNamed(block.ToolsetName).members[block.Name]
	if !known {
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
	if absent(value) || a.read == nil && string(value) == `""` {
		if a.required {
			return errors.New("is missing")
		}
		return nil
	}
	flat := map[string]json.RawMessage{a.flat: value}
	if a.read != nil {
		var err error
		if flat, err = a.read(value); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(flat)) {
		if !absent(args[name]) {
			return fmt.Errorf("conflicts with %q; leave that out", name)
		}
		args[name] = flat[name]
	}
	return nil
}

// pairReader reads a point that is written as [x, y].
func pairReader(x, y string) func(json.RawMessage) (map[string]json.RawMessage, error) {
	return func(value json.RawMessage) (map[string]json.RawMessage, error) {
		var pair []json.RawMessage
		// A null would read as "where the pointer is", which the model did not say.
		if json.Unmarshal(service.Unquoted(value), &pair) != nil || len(pair) != 2 || slices.ContainsFunc(pair, absent) {
			return nil, fmt.Errorf("must be [x, y], not %.60s", value)
		}
		return map[string]json.RawMessage{x: pair[0], y: pair[1]}, nil
	}
}

func absent(value json.RawMessage) bool { return value == nil || string(value) == "null" }
