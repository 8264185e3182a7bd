package tool

import (
	"encoding/json"
	"slices"
)

// A Spec declares a tool. Every tool also takes an optional "intent".
type Spec struct {
	Name        string
	Description string
	Params      []Param
	Surface     Surface
	// LookOnly marks a tool that changes nothing.
	LookOnly bool
	// Unconfined marks a tool of a separate desktop that has no sandbox.
	Unconfined bool
	// InputSchema, if set, is a JSON Schema from elsewhere, in place of Params and
	// "intent". Whoever wrote it checks the arguments against it.
	InputSchema json.RawMessage
}

// A Param declares one argument.
type Param struct {
	Name        string
	Description string
	Kind        Kind
	Required    bool
	// Enum lists the values that a String may have, in lower case.
	Enum []string
	// Min and Max bound a number's value, a String's characters or a list's
	// length. They apply when Max is above zero.
	Min, Max float64
}

// A Kind is the type of an argument.
type Kind string

// The kinds of argument.
const (
	String   Kind = "string"
	Integer  Kind = "integer"
	Number   Kind = "number"
	Boolean  Kind = "boolean"
	Integers Kind = "integers"
	Strings  Kind = "strings"
	// Calls is a list of {"tool", "args"}. The agent does not pass a tool with
	// such an argument to its Set: it takes each of the calls along the path.
	Calls Kind = "calls"
)

var intentParam = Param{
	Name:        "intent",
	Description: "Why, in a sentence for the user.",
	Kind:        String,
	Max:         2000,
}

func (s Spec) params() []Param {
	return append(slices.Clip(s.Params), intentParam)
}

type schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Minimum     *float64          `json:"minimum,omitempty"`
	Maximum     *float64          `json:"maximum,omitempty"`
	Items       *schema           `json:"items,omitempty"`
	Properties  map[string]schema `json:"properties,omitempty"`
	Required    []string          `json:"required,omitempty"`
	Additional  *bool             `json:"additionalProperties,omitempty"`
}

// Schema returns the JSON Schema of the tool's arguments.
func (s Spec) Schema() json.RawMessage {
	if s.InputSchema != nil {
		return s.InputSchema
	}
	object := schema{Type: "object", Properties: map[string]schema{}, Additional: new(false)}
	for _, p := range s.params() {
		object.Properties[p.Name] = p.schema()
		if p.Required {
			object.Required = append(object.Required, p.Name)
		}
	}
	data, _ := json.Marshal(object) // strings and finite numbers always encode
	return data
}

func (p Param) schema() schema {
	out := schema{Type: string(p.Kind), Description: p.Description, Enum: p.Enum}
	switch p.Kind {
	case Integers:
		out.Type, out.Items = "array", &schema{Type: string(Integer)}
	case Strings:
		out.Type, out.Items = "array", &schema{Type: string(String)}
	case Calls:
		out.Type, out.Items = "array", &schema{
			Type: "object", Required: []string{"tool"},
			Properties: map[string]schema{"tool": {Type: string(String)}, "args": {Type: "object"}, "find": {
				Type: "object", Description: "In place of a ref: {name, role}.",
			}},
		}
	case Integer, Number:
		if p.Max > 0 {
			out.Minimum, out.Maximum = &p.Min, &p.Max
		}
	}
	return out
}
