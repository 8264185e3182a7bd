package modeltest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"chaperone/internal/testkit/anthropictest"
	"chaperone/internal/testkit/openaitest"
)

func fromAnthropic(in anthropictest.Request) Request {
	out := Request{Index: in.Index, Model: in.Model, System: in.System, Tools: slices.Concat(in.Tools, in.Members), Body: in.Body}
	for _, m := range in.Messages {
		message, images := openaitest.Message{Role: m.Role, Text: m.Text}, m.Images
		for _, call := range m.Calls {
			message.Calls = append(message.Calls, Call{Name: strings.TrimPrefix(call.Toolset+"_"+call.Name, "_"), Arguments: call.Input})
		}
		for _, result := range m.Results {
			if result.IsError {
				result.Text = "Error. " + result.Text
			}
			message.Results, images = append(message.Results, result.Text), append(images, result.Images...)
		}
		for _, picture := range images {
			message.Images = append(message.Images, picture.Size)
		}
		out.Messages = append(out.Messages, message)
	}
	return out
}

func toAnthropic(in Reply) anthropictest.Reply {
	f := in.Fault
	out := anthropictest.Reply{Thinking: in.Thinking, Text: in.Text, Explanation: in.Refusal, Fault: anthropictest.Fault{
		Status: f.Status, Message: f.Message, RetryAfter: f.RetryAfter, Stall: f.Stall, Cut: f.Cut, MidStream: f.MidStream,
	}}
	switch {
	case f == openaitest.NoCredit:
		out.Fault = anthropictest.NoCredit
	case f == openaitest.TooLong:
		out.Fault.Message = "prompt is too long: 200001 tokens > 200000 maximum"
	case f.MidStream && f.Message != "":
		out.Fault.Type = "api_error"
	case in.CutOff:
		out.Stop = "max_tokens"
	case in.Refusal != "":
		out.Stop = "refusal"
	}
	out.Fault.Brief = out.Fault != anthropictest.Fault{} // the other servers ask again on a retry too
	for _, call := range in.Calls {
		out.Calls = append(out.Calls, native(call))
	}
	return out
}

// native writes a call as a member of Anthropic's toolsets takes it.
func native(call Call) anthropictest.Call {
	toolset, member, _ := strings.Cut(call.Name, "_")
	if toolset != "computer" && toolset != "browser" || member == "read_window" {
		return anthropictest.Tool(call.Name, call.Arguments)
	}
	var args map[string]json.RawMessage
	if json.Unmarshal([]byte(call.Arguments), &args) == nil {
		if ref := args["ref"]; ref != nil && member != "type" {
			args["target"] = fmt.Appendf(nil, `{"type": "ref", "ref": %s}`, ref)
			delete(args, "ref")
		}
		if x, y := args["x"], args["y"]; x != nil {
			args["coordinate"] = fmt.Appendf(nil, "[%s, %s]", x, y)
			delete(args, "x")
			delete(args, "y")
		}
		input, _ := json.Marshal(args) // it was decoded just now
		call.Arguments = string(input)
	}
	return anthropictest.Call{Toolset: toolset, Name: member, Input: cmp.Or(call.Arguments, "{}")}
}
