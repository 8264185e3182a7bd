package openaitest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// chatBody is the body of POST /v1/chat/completions.
type chatBody struct {
	Model         string
	Stream        bool
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	Tools []struct {
		Type     string
		Function function
	}
	Messages []chatMessage
}

type chatMessage struct {
	Role    string
	Content json.RawMessage
	CallID  string `json:"tool_call_id"`
	Calls   []struct {
		ID, Type string
		Function struct{ Name, Arguments string }
		Extra    struct {
			Google struct {
				Signature string `json:"thought_signature"`
			}
		} `json:"extra_content"`
	} `json:"tool_calls"`
	Reasoning        string
	ReasoningContent string `json:"reasoning_content"`
	ReasoningDetails []struct {
		Type, Text, Signature, Format string
		Index                         int
	} `json:"reasoning_details"`
}

// proof returns the thinking that the message brings back, behind its field's name.
func (m chatMessage) proof() (proof string) {
	add := func(field, value string) {
		if value != "" {
			proof += field + ":" + value
		}
	}
	add("reasoning", m.Reasoning)
	add("reasoning_content", m.ReasoningContent)
	for _, d := range m.ReasoningDetails {
		add("reasoning_details", d.Text+d.Signature)
	}
	if len(m.Calls) > 0 {
		add("extra_content", m.Calls[0].Extra.Google.Signature)
	}
	return proof
}

func (b *chatBody) read(s *Server) (Request, error) {
	r := Request{Model: b.Model, past: digest("", b.Tools)}
	if !b.Stream || len(b.Messages) == 0 {
		return r, errors.New("this server wants messages, and stream on")
	}
	for _, t := range b.Tools {
		if err := r.declare(t.Type, t.Function); err != nil {
			return r, err
		}
	}
	var calls pairs
	for i, m := range b.Messages {
		err := r.addMessage(m, &calls)
		switch {
		case m.Role == "system" && i > 0, i > 0 && m.Role == "user" && b.Messages[i-1].Role == "user":
			err = errors.New("roles must alternate")
		case m.Role == "assistant" && m.proof() != s.proofAfter(r.past):
			err = errors.New("the reasoning or thought signature is missing, or it or what precedes it was changed")
		}
		if err != nil {
			return r, fmt.Errorf("messages[%d]: %w", i, err)
		}
		r.past = digest(r.past, m)
	}
	return r, calls.settled()
}

func (r *Request) addMessage(m chatMessage, calls *pairs) (err error) {
	var text string
	if plain := json.Unmarshal(m.Content, &text) == nil; !plain && m.Role != "user" {
		return fmt.Errorf("the content of a %s message must be text", m.Role)
	} else if !plain {
		return cmp.Or(calls.settled(), r.turn("user").addList(m.Content))
	}
	switch m.Role {
	case "system":
		r.System = text
	case "tool":
		turn := r.turn("user")
		turn.Results = append(turn.Results, text)
		return calls.result(m.CallID)
	case "user", "assistant":
		if err = calls.settled(); text == "" && len(m.Calls) == 0 {
			return errors.New("a message needs content or tool_calls")
		}
		turn := r.turn(m.Role)
		turn.addText(text)
		for _, c := range m.Calls {
			turn.Calls = append(turn.Calls, Call{Name: c.Function.Name, Arguments: c.Function.Arguments})
			err = cmp.Or(err, calls.call(c.ID, c.Function.Arguments))
		}
	default:
		return fmt.Errorf("invalid role %q", m.Role)
	}
	return err
}

func (m *Message) addList(content json.RawMessage) error {
	var parts []struct {
		Type, Text string
		Image      struct{ URL string } `json:"image_url"`
	}
	err := strictly(content, &parts)
	for _, p := range parts {
		if p.Type == "text" {
			m.addText(p.Text)
		} else {
			err = cmp.Or(err, m.addImage(p.Image.URL))
		}
	}
	return err
}

func (b *chatBody) stream(s *Server, e events, r Request, reply Reply) {
	delta := func(fields object) {
		e.send(object{"choices": []object{{"index": 0, "delta": fields, "finish_reason": nil}}, "usage": nil})
	}
	e.write(": PROCESSING\n\n")
	delta(object{"role": "assistant", "content": nil})
	signature := s.think(delta, r.past, reply)
	for _, piece := range pieces(reply.Text) {
		delta(object{"content": piece})
	}
	if reply.Refusal != "" {
		delta(object{"refusal": reply.Refusal})
	}
	for i, call := range reply.Calls {
		for j, fragment := range s.fragments(i, call) {
			if i+j == 0 && signature != "" {
				fragment["extra_content"] = object{"google": object{"thought_signature": signature}}
			}
			delta(object{"tool_calls": []object{fragment}})
		}
	}
	if reply.Fault.MidStream {
		if reply.Fault.Message != "" {
			e.send(object{"error": reply.Fault.detail()})
		}
		return
	}
	finish := "stop"
	if reply.CutOff {
		finish = "length"
	} else if len(reply.Calls) > 0 {
		finish = "tool_calls"
	}
	e.send(object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": cmp.Or(reply.Finish, finish)}}})
	if b.StreamOptions.IncludeUsage && !s.options.NoUsage {
		e.send(object{"choices": []object{}, "usage": object{
			"prompt_tokens": r.tokens, "completion_tokens": OutputTokens, "total_tokens": r.tokens + OutputTokens,
			"prompt_tokens_details": object{"cached_tokens": r.tokens / 2},
		}})
	}
	e.write("data: [DONE]\n\n")
}

// think sends the reply's thinking, and returns the signature for its first call.
func (s *Server) think(delta func(object), past string, reply Reply) (signature string) {
	field, proof := cmp.Or(s.options.Reasoning, "reasoning_content"), reply.Thinking
	switch {
	case reply.Thinking == "", field == "extra_content" && len(reply.Calls) == 0:
		s.sign(past, "")
		return ""
	case field == "extra_content":
		signature = digest(past, reply.Thinking)
		proof = signature
	case field == "reasoning_details":
		for _, piece := range pieces(reply.Thinking) {
			delta(object{field: []object{{"type": "reasoning.text", "text": piece, "signature": "", "format": "v1", "index": 0}}})
		}
		delta(object{field: []object{{"type": "reasoning.text", "signature": past, "index": 0}}})
		proof += past
	default:
		for _, piece := range pieces(reply.Thinking) {
			delta(object{field: piece})
		}
	}
	s.sign(past, field+":"+proof)
	return signature
}

func (s *Server) fragments(index int, call Call) (all []object) {
	if call.Flag != "" {
		rest := strings.TrimSpace(strings.TrimPrefix(call.Arguments, "{"))
		if rest != "}" {
			rest = ", " + rest
		}
		call.Arguments = fmt.Sprintf(`{"safety_decision": {"decision": "require_confirmation", "explanation": %q}%s`, call.Flag, rest)
	}
	id := map[string]string{"": s.newID("call"), "same": "call_0"}[s.options.IDs]
	parts := append(append([]string{""}, pieces(call.Arguments)...), "")
	if s.options.Whole {
		parts = []string{call.Arguments}
	}
	for i, part := range parts {
		function := object{"arguments": part}
		fragment := object{"function": function}
		if i == 0 || s.options.Repeat {
			if fragment["type"], function["name"] = "function", call.Name; id != "" {
				fragment["id"] = id
			}
		}
		if s.options.Indexes != "missing" {
			fragment["index"] = map[string]int{"": index}[s.options.Indexes]
		}
		all = append(all, fragment)
	}
	return all
}
