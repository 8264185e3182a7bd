package openai

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"chaperone/agent/model"
	"chaperone/agent/model/internal/service"
)

// An output is an item as it arrives.
type output struct {
	item
	SafetyChecks []struct{ Code, Message string } `json:"pending_safety_checks"`
}

type response struct {
	Error      json.RawMessage
	Incomplete struct{ Reason string } `json:"incomplete_details"`
	Output     []output
	Usage      struct {
		Input   int64                `json:"input_tokens"`
		Output  int64                `json:"output_tokens"`
		Details service.InputDetails `json:"input_tokens_details"`
	}
}

type draft struct {
	onText func(string)
	used   service.IDs
	// outputs are as their "done" events gave them: before that, the encrypted
	// reasoning may be incomplete.
	outputs []output
	// final is nil until the response has ended.
	final *response
}

func (d *draft) Add(data []byte) (last bool, err error) {
	var kind struct{ Type string }
	if err := json.Unmarshal(data, &kind); err != nil {
		return false, service.Unusable(err)
	}
	var event struct {
		Delta    string
		Item     output
		Response response
	}
	err = json.Unmarshal(data, &event)
	switch kind.Type {
	case "response.output_text.delta":
		if d.onText != nil && event.Delta != "" {
			d.onText(event.Delta)
		}
	case "response.output_item.done":
		d.outputs = append(d.outputs, event.Item)
	case "response.completed":
		d.final = &event.Response
	case "response.incomplete":
		d.final = &event.Response
		d.final.Incomplete.Reason = cmp.Or(d.final.Incomplete.Reason, "unknown")
	case "response.failed":
		return true, service.ReadRefusal(0, event.Response.Error)
	case "error":
		return true, service.ReadRefusal(0, data)
	default:
		return false, nil
	}
	if err != nil {
		return true, service.Unusable(err)
	}
	return d.final != nil, nil
}

func (d *draft) Finish() (model.Reply, error) {
	if d.final == nil {
		return model.Reply{}, io.ErrUnexpectedEOF
	}
	if len(d.outputs) == 0 {
		d.outputs = d.final.Output
	}
	usage := d.final.Usage
	reply := model.Reply{Stop: model.Done, Usage: usage.Details.Usage(usage.Input, usage.Output)}
	switch reason := d.final.Incomplete.Reason; reason {
	case "":
	case "max_output_tokens":
		reply.Stop = model.CutOff
	case "content_filter":
		reply.Stop, reply.Explanation = model.Refused, service.Filtered
	default:
		return model.Reply{}, service.UnknownStop(reason)
	}
	var err error
	reply.Message.Native, err = json.Marshal(native{replayable(d.read(&reply))})
	return reply, err
}

// read fills in the reply, and returns its items.
func (d *draft) read(reply *model.Reply) []item {
	message := &reply.Message
	message.Role = model.Assistant
	items := []item{}
	var texts, thoughts, flags []string
	for _, out := range d.outputs {
		for _, check := range out.SafetyChecks {
			flags = append(flags, cmp.Or(check.Message, check.Code, "a safety check is pending"))
		}
		switch out.Type {
		case "reasoning":
			thoughts = append(thoughts, textsOf(slices.Concat(out.Summary, out.Content))...)
			out.Summary, out.Status = append([]part{}, out.Summary...), ""
		case "message":
			texts = append(texts, textsOf(out.Content)...)
			if i := slices.IndexFunc(out.Content, func(p part) bool { return p.Type == "refusal" }); i >= 0 {
				reply.Stop, reply.Explanation = model.Refused, out.Content[i].Refusal
			}
		case "function_call":
			call := d.used.ReadCall(out.CallID, out.Name, out.Arguments)
			if reply.Stop == model.CutOff || out.Status == "incomplete" {
				call.Fault = service.CutOff
			}
			message.Calls = append(message.Calls, call)
			out.CallID, out.Name, out.Arguments = call.ID, call.Name, service.Arguments(out.Arguments)
		default:
			continue // of a tool that was not declared, so nothing could answer it
		}
		items = append(items, out.item)
	}
	message.Text, message.Thinking = strings.Join(texts, "\n\n"), strings.Join(thoughts, "\n\n")

	flag := strings.Join(flags, " ")
	for i := range message.Calls {
		message.Calls[i].Flag = cmp.Or(flag, message.Calls[i].Flag)
	}
	switch {
	case flag != "" && len(message.Calls) == 0:
		reply.Stop, reply.Explanation = model.Refused, flag
	case reply.Stop != model.Done:
	case len(message.Calls) > 0:
		reply.Stop = model.ToolUse
	case len(texts) == 0 || items[len(items)-1].Phase == "commentary":
		reply.Stop = model.Unfinished
	}
	return items
}

// replayable leaves out what the API would refuse: reasoning that nothing
// follows, and reasoning that it would have to look up.
func replayable(items []item) []item {
	for len(items) > 0 && items[len(items)-1].Type == "reasoning" {
		items = items[:len(items)-1]
	}
	unreadable := func(it item) bool { return it.Type == "reasoning" && it.Encrypted == "" }
	if !slices.ContainsFunc(items, unreadable) {
		return items
	}
	items = slices.DeleteFunc(items, func(it item) bool { return it.Type == "reasoning" })
	for i := range items {
		items[i].ID = "" // it would tie the item to that reasoning
	}
	return items
}

func textsOf(parts []part) (texts []string) {
	for _, p := range parts {
		if p.Text != nil && strings.TrimSpace(*p.Text) != "" {
			texts = append(texts, *p.Text)
		}
	}
	return texts
}
