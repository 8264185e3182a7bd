package chat

import (
	"cmp"
	"encoding/json"
	"slices"

	"chaperone/agent/model/internal/service"
)

// A fragment is a piece of a call. Servers leave out its index or its ID, give
// all calls the same, or repeat the name in every piece.
type fragment struct {
	Index    int
	ID       string
	Function struct {
		Name      string
		Arguments json.RawMessage
	}
	Extra json.RawMessage `json:"extra_content"`
}

type partialCall struct {
	index               int
	id, name, arguments string
	extra               json.RawMessage
	// echo says that, unless arguments follow, this only repeats the call before.
	echo bool
}

func addFragment(calls []*partialCall, f fragment) []*partialCall {
	var current *partialCall
	for _, c := range slices.Backward(calls) {
		if c.index == f.Index {
			current = c
			break
		}
	}
	name, begins, echo := f.Function.Name, current == nil, false
	if !begins && name != "" && current.name != "" {
		begins = name != current.name || f.ID != "" && f.ID != current.id
		echo = !begins && json.Valid([]byte(current.arguments))
	}
	if begins || echo {
		current = &partialCall{index: f.Index, echo: echo}
		calls = append(calls, current)
	}
	current.id, current.name = cmp.Or(current.id, f.ID), cmp.Or(current.name, name)
	var piece string
	if json.Unmarshal(f.Function.Arguments, &piece) != nil {
		piece = string(f.Function.Arguments) // an object, where the API has a string
	}
	current.arguments += piece
	if service.Given(f.Extra) {
		current.extra = f.Extra
	}
	return calls
}

// A detail is one of OpenRouter's blocks of reasoning, which goes back with
// whatever fields it came with.
type detail map[string]json.RawMessage

// addDetail joins the pieces of a block, since its signature covers the whole text.
func addDetail(details []detail, piece detail) []detail {
	field := map[string]string{`"reasoning.text"`: "text", `"reasoning.summary"`: "summary"}[string(piece["type"])]
	if field == "" || len(details) == 0 {
		return append(details, piece)
	}
	last := details[len(details)-1]
	if string(last["type"]) != string(piece["type"]) || string(last["index"]) != string(piece["index"]) {
		return append(details, piece)
	}
	var before, added string
	_ = json.Unmarshal(last[field], &before) // either may be absent
	_ = json.Unmarshal(piece[field], &added)
	for key, value := range piece {
		if service.Given(value) && string(value) != `""` {
			last[key] = value
		}
	}
	last[field], _ = json.Marshal(before + added) // a string always encodes
	return details
}
