package chat

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

var mistralModels = regexp.MustCompile(`(?i)(mis|mix|pix|devs|magis|minis|codes)tral`)

// suit changes what some servers refuse, or bill dearly.
func (r *request) suit(host string) {
	name := strings.ToLower(r.Model)
	if strings.Contains(name, "gemini") {
		for i := range r.Tools {
			r.Tools[i].Function.Parameters = withoutKeywords(r.Tools[i].Function.Parameters, false)
		}
	}
	// Mistral refuses a user's message right after a tool's, and that is where a screenshot goes.
	for i := 1; i < len(r.Messages) && mistralModels.MatchString(name); i++ {
		if r.Messages[i-1].Role == "tool" && r.Messages[i].Role == "user" {
			r.Messages = slices.Insert(r.Messages, i, message{Role: "assistant", Content: textContent("I have the results.")})
		}
	}
	if host != "openrouter.ai" {
		return
	}
	// It checks the credit against the longest reply that could come, and caches Claude's prompt only when asked.
	if r.MaxTokens = 16_000; strings.Contains(name, "claude") {
		r.CacheControl = json.RawMessage(`{"type":"ephemeral"}`)
	}
}

// withoutKeywords takes those that Gemini may refuse out of a schema. names says that its keys are those of arguments.
func withoutKeywords(schema json.RawMessage, names bool) json.RawMessage {
	var list []json.RawMessage
	var object map[string]json.RawMessage
	switch {
	case json.Unmarshal(schema, &list) == nil && list != nil:
		for i := range list {
			list[i] = withoutKeywords(list[i], false)
		}
		schema, _ = json.Marshal(list) // it was decoded just now
	case json.Unmarshal(schema, &object) == nil && object != nil:
		for key, value := range object {
			if object[key] = withoutKeywords(value, !names && key == "properties"); !names && (key == "additionalProperties" || key == "$schema") {
				delete(object, key)
			}
		}
		schema, _ = json.Marshal(object)
	}
	return schema
}
