package chat

import (
	"cmp"
	"encoding/json"
	"io"
	"strings"

	"chaperone/agent/model"
	"chaperone/agent/model/internal/service"
)

type chunk struct {
	Error   json.RawMessage
	Usage   *usage
	Choices []struct {
		Finish string `json:"finish_reason"`
		Delta  struct {
			Content, Refusal, Reasoning string
			ReasoningContent            string          `json:"reasoning_content"`
			ReasoningDetails            []detail        `json:"reasoning_details"`
			Calls                       []fragment      `json:"tool_calls"`
			Extra                       json.RawMessage `json:"extra_content"`
		}
	}
}

type usage struct {
	Prompt     int64                `json:"prompt_tokens"`
	Completion int64                `json:"completion_tokens"`
	Total      int64                `json:"total_tokens"`
	Details    service.InputDetails `json:"prompt_tokens_details"`
}

type draft struct {
	onText func(string)
	used   service.IDs

	text, refusal, reasoning, reasoningContent strings.Builder

	details []detail
	extra   json.RawMessage
	calls   []*partialCall
	usage   usage
	finish  string
	// chosen says that a choice has arrived, and done that the end mark has.
	chosen, done bool
}

func (d *draft) Add(data []byte) (last bool, err error) {
	if d.done = string(data) == "[DONE]"; d.done {
		return true, nil
	}
	var c chunk
	if err := json.Unmarshal(data, &c); service.Given(c.Error) {
		return true, service.ReadRefusal(0, c.Error)
	} else if err != nil {
		return true, service.Unusable(err)
	}
	if c.Usage != nil {
		d.usage = *c.Usage
	}
	if len(c.Choices) == 0 {
		return false, nil
	}
	delta := c.Choices[0].Delta
	d.chosen, d.finish = true, cmp.Or(c.Choices[0].Finish, d.finish)
	d.text.WriteString(delta.Content)
	d.refusal.WriteString(delta.Refusal)
	d.reasoning.WriteString(delta.Reasoning)
	d.reasoningContent.WriteString(delta.ReasoningContent)
	if service.Given(delta.Extra) {
		d.extra = delta.Extra
	}
	for _, piece := range delta.ReasoningDetails {
		d.details = addDetail(d.details, piece)
	}
	for _, piece := range delta.Calls {
		d.calls = addFragment(d.calls, piece)
	}
	if d.onText != nil && delta.Content != "" {
		d.onText(delta.Content)
	}
	return false, nil
}

func (d *draft) Finish() (model.Reply, error) {
	if d.finish == "" && (!d.done || !d.chosen) {
		return model.Reply{}, io.ErrUnexpectedEOF
	}
	u := d.usage
	// Gemini counts thinking only in the total.
	reply := model.Reply{Stop: model.Done, Usage: u.Details.Usage(u.Prompt, max(u.Completion, u.Total-u.Prompt))}
	switch finish := strings.ToLower(d.finish); {
	case d.refusal.Len() > 0:
		reply.Stop, reply.Explanation = model.Refused, d.refusal.String()
	case finish == "length", strings.Contains(finish, "malformed"):
		reply.Stop = model.CutOff
	case strings.Contains(finish, "content_filter"), strings.Contains(finish, "safety"):
		reply.Stop, reply.Explanation = model.Refused, service.Filtered
	case finish == "", finish == "tool_calls", finish == "function_call", finish == "end_turn",
		strings.HasPrefix(finish, "stop"), strings.HasPrefix(finish, "eos"):
	default:
		return model.Reply{}, service.UnknownStop(d.finish)
	}

	var err error
	reply.Message, err = d.assemble(reply.Stop)
	switch {
	case reply.Stop != model.Done:
	case len(reply.Message.Calls) > 0: // many servers say "stop" all the same
		reply.Stop = model.ToolUse
	case strings.TrimSpace(reply.Message.Text) == "":
		reply.Stop = model.Unfinished
	}
	return reply, err
}

func (d *draft) assemble(stop model.Stop) (out model.Message, err error) {
	own := message{
		Role: "assistant", Content: textContent(d.text.String()), Extra: d.extra,
		Reasoning: d.reasoning.String(), ReasoningContent: d.reasoningContent.String(), ReasoningDetails: d.details,
	}
	out = model.Message{Role: model.Assistant, Text: d.text.String(), Thinking: cmp.Or(own.Reasoning, own.ReasoningContent)}
	for _, partial := range d.calls {
		if partial.echo && partial.arguments == "" {
			continue
		}
		read := d.used.ReadCall(partial.id, partial.name, partial.arguments)
		if stop == model.CutOff {
			read.Fault = service.CutOff
		}
		back := newCall(read.ID, read.Name, partial.arguments)
		back.Extra = partial.extra
		out.Calls, own.Calls = append(out.Calls, read), append(own.Calls, back)
	}
	out.Native, err = json.Marshal(native{&own, d.usage.Prompt})
	return out, err
}
