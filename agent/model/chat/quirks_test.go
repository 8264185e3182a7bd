package chat

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestRequestSuitsItsServer(t *testing.T) {
	for _, c := range []struct{ host, model, has, lacks string }{
		{"localhost", "qwen3", `"additionalProperties":false`, "max_tokens"},
		{"generativelanguage.googleapis.com", "gemini-3-flash", `{"properties":{"$schema":{"items":{"type":"object"}}}}`, "additionalProperties"},
		{"api.mistral.ai", "Pixtral-large", `"role":"tool","content":""},{"role":"assistant"`, "cache_control"},
		{"openrouter.ai", "anthropic/claude-sonnet-5.5", `"max_tokens":16000,"cache_control":{"type":"ephemeral"}`, `"assistant"`},
		{"openrouter.ai", "openai/gpt-6", `"max_tokens":16000`, "cache_control"},
	} {
		r := request{Model: c.model, Messages: []message{{Role: "tool"}, {Role: "user"}}, Tools: make([]declaration, 1)}
		r.Tools[0].Function.Parameters = []byte(`{"$schema":"x","additionalProperties":false,"properties":{"$schema":{"items":{"type":"object","additionalProperties":true}}}}`)
		r.suit(c.host)
		if sent, _ := json.Marshal(r); !strings.Contains(string(sent), c.has) || strings.Contains(string(sent), c.lacks) {
			t.Errorf("%s gets %s", c.model, sent)
		}
	}
}
