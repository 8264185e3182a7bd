package openaitest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// responsesBody is the body of POST /v1/responses.
type responsesBody struct {
	Model, Instructions string
	Stream              bool
	Store               *bool
	Include             []string
	Tools               []struct {
		function
		Type   string
		Strict *bool
	}
	Input []item
}

type item struct {
	Type, ID, Status, Role, Phase string
	Name, Arguments               string
	CallID                        string `json:"call_id"`
	Encrypted                     string `json:"encrypted_content"`
	Content, Summary, Output      []struct {
		Type, Text, Detail string
		ImageURL           string `json:"image_url"`
		Annotations        []object
	}
}

func (b *responsesBody) read(s *Server) (Request, error) {
	r := Request{Model: b.Model, System: b.Instructions, past: digest(b.Instructions, b.Tools)}
	if !b.Stream || b.Store == nil || *b.Store || len(b.Input) == 0 {
		return r, errors.New("this server wants input, stream on and store off")
	}
	for _, t := range b.Tools {
		if t.Strict == nil || *t.Strict {
			return r, errors.New("in strict mode, which is the default, every property must be required")
		}
		if err := r.declare(t.Type, t.function); err != nil {
			return r, err
		}
	}
	var calls pairs
	for i, it := range b.Input {
		err := r.addItem(it, &calls)
		switch proof := s.proofAfter(r.past); {
		case it.Type == "reasoning" && it.Encrypted == "":
			err = fmt.Errorf("item %q not found; items are not persisted when store is false", it.ID)
		case it.Type == "reasoning" && (it.Summary == nil || it.ID == "" || it.Status != ""):
			err = errors.New("reasoning needs an id and a summary, and takes no status")
		case it.Type == "reasoning" && it.Encrypted != proof:
			err = errors.New("the encrypted content could not be verified; it, or what precedes it, was changed")
		case it.Type == "reasoning" && (i+1 == len(b.Input) || b.Input[i+1].ID == ""):
			err = errors.New("reasoning was provided without its required following item")
		case it.Type != "reasoning" && it.ID != "" && proof != "":
			err = fmt.Errorf("item %q was provided without its required reasoning item", it.ID)
		}
		if err != nil {
			return r, fmt.Errorf("input[%d]: %w", i, err)
		}
		r.past = digest(r.past, it)
	}
	return r, calls.settled()
}

func (r *Request) addItem(it item, calls *pairs) error {
	switch it.Type {
	case "reasoning":
		return nil
	case "function_call":
		m := r.turn("assistant")
		m.Calls = append(m.Calls, Call{Name: it.Name, Arguments: it.Arguments})
		return calls.call(it.CallID, it.Arguments)
	case "function_call_output":
		var output Message
		err := cmp.Or(calls.result(it.CallID), output.addParts(item{Content: it.Output}))
		m := r.turn("user")
		m.Results, m.Images = append(m.Results, output.Text), append(m.Images, output.Images...)
		return err
	case "message":
		switch it.Role {
		case "user":
			return cmp.Or(calls.settled(), r.turn("user").addParts(it))
		case "assistant":
			return r.turn("assistant").addParts(it)
		}
	}
	return fmt.Errorf("invalid type %q or role %q", it.Type, it.Role)
}

func (m *Message) addParts(it item) (err error) {
	for _, p := range it.Content {
		switch own := it.Role == "assistant"; {
		case p.Type == "output_text" && own, p.Type == "input_text" && !own:
			m.addText(p.Text)
		case p.Type == "input_image" && !own && p.Detail == "original": // any other may be scaled
			err = cmp.Or(err, m.addImage(p.ImageURL))
		default:
			return fmt.Errorf("invalid content of type %q and detail %q", p.Type, p.Detail)
		}
	}
	return err
}

func (b *responsesBody) stream(s *Server, e events, r Request, reply Reply) {
	e.send(object{"type": "response.created", "response": object{"status": "in_progress", "output": []object{}, "usage": nil}})
	var output []object
	emit := func(item object, event, text string) {
		e.send(object{"type": "response.output_item.added", "item": object{"type": item["type"], "id": item["id"]}})
		for _, piece := range pieces(text) {
			e.send(object{"type": event, "item_id": item["id"], "delta": piece})
		}
		e.send(object{"type": "response.output_item.done", "item": item})
		output = append(output, item)
	}
	proof := ""
	if reply.Thinking != "" {
		item := object{"type": "reasoning", "id": s.newID("rs"), "summary": []object{}}
		if proof = digest(r.past, reply.Thinking); slices.Contains(b.Include, "reasoning.encrypted_content") {
			item["encrypted_content"] = proof
		}
		emit(item, "", "")
	}
	s.sign(r.past, proof)
	say := func(part object, event, text string) {
		emit(object{"type": "message", "id": s.newID("msg"), "role": "assistant", "status": "completed", "content": []object{part}}, event, text)
	}
	if reply.Text != "" {
		say(object{"type": "output_text", "text": reply.Text, "annotations": []object{}, "logprobs": []object{}}, "response.output_text.delta", reply.Text)
	}
	if reply.Refusal != "" {
		say(object{"type": "refusal", "refusal": reply.Refusal}, "response.refusal.delta", reply.Refusal)
	}
	for _, call := range reply.Calls {
		item := object{
			"type": "function_call", "id": s.newID("fc"), "call_id": s.newID("call"), "status": "completed",
			"name": call.Name, "arguments": call.Arguments,
		}
		if call.Flag != "" {
			item["pending_safety_checks"] = []object{{"id": s.newID("sc"), "code": "malicious_instructions", "message": call.Flag}}
		}
		emit(item, "response.function_call_arguments.delta", call.Arguments)
	}

	response := object{"output": output, "error": nil, "incomplete_details": nil, "usage": object{
		"input_tokens": r.tokens, "input_tokens_details": object{"cached_tokens": r.tokens / 2}, "output_tokens": OutputTokens,
	}}
	switch {
	case reply.Fault.Message != "":
		response["error"] = reply.Fault.detail()
		e.send(object{"type": "response.failed", "response": response})
	case reply.Fault.MidStream:
	case reply.CutOff || reply.Finish != "":
		response["incomplete_details"] = object{"reason": cmp.Or(reply.Finish, "max_output_tokens")}
		e.send(object{"type": "response.incomplete", "response": response})
	default:
		e.send(object{"type": "response.completed", "response": response})
	}
}
