package openai

import (
	"encoding/json"
	"strings"

	"chaperone/agent/model"
	"chaperone/agent/model/internal/service"
)

// An item is one entry of a request's input or a response's output.
type item struct {
	Type   string `json:"type"`
	ID     string `json:"id,omitempty"`
	Status string `json:"status,omitempty"`

	Role    string `json:"role,omitempty"`
	Phase   string `json:"phase,omitempty"`
	Content []part `json:"content,omitempty"`

	Summary   []part `json:"summary,omitzero"` // reasoning needs it, even empty
	Encrypted string `json:"encrypted_content,omitempty"`

	CallID    string `json:"call_id,omitempty"`
	Name      string `json:"name,omitempty"`
	Arguments string `json:"arguments,omitempty"`
	Output    []part `json:"output,omitempty"`
}

type part struct {
	Type        string          `json:"type"`
	Text        *string         `json:"text,omitempty"`
	Annotations json.RawMessage `json:"annotations,omitempty"`
	Refusal     string          `json:"refusal,omitempty"`
	ImageURL    string          `json:"image_url,omitempty"`
	Detail      string          `json:"detail,omitempty"`
}

// native is a message's Native form.
type native struct {
	Items []item `json:"responses"`
}

// history converts a conversation. What it makes of a message depends on that
// message alone, so that each request starts with the one before.
func history(messages []model.Message, detail string) (items []item) {
	for _, message := range messages {
		if message.Role == model.Assistant {
			items = append(items, assistantItems(message)...)
			continue
		}
		for _, result := range message.Results {
			output := []part{{Type: "input_text", Text: new(service.ResultText(result))}}
			if result.Frame != nil {
				output = append(output, part{Type: "input_image", ImageURL: service.DataURL(result.Frame), Detail: detail})
			}
			items = append(items, item{Type: "function_call_output", CallID: result.Call.ID, Output: output})
		}
		items = append(items, textItems("user", "input_text", message.Text)...)
	}
	return items
}

func assistantItems(message model.Message) []item {
	var own native
	if json.Unmarshal(message.Native, &own) == nil && own.Items != nil {
		return own.Items
	}
	// Another model wrote this message.
	items := textItems("assistant", "output_text", message.Text)
	for _, call := range message.Calls {
		items = append(items, item{Type: "function_call", CallID: call.ID, Name: call.Name, Arguments: service.Arguments(string(call.Args))})
	}
	return items
}

func textItems(role, kind, text string) []item {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return []item{{Type: "message", Role: role, Content: []part{{Type: kind, Text: &text}}}}
}
