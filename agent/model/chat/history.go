package chat

import (
	"encoding/json"
	"strings"

	"chaperone/agent/model"
	"chaperone/agent/model/internal/service"
)

type message struct {
	Role    string  `json:"role"`
	Content content `json:"content"`
	CallID  string  `json:"tool_call_id,omitempty"`
	Calls   []call  `json:"tool_calls,omitempty"`

	// Each server has its own field for reasoning, and some demand it back.
	Reasoning        string          `json:"reasoning,omitempty"`
	ReasoningContent string          `json:"reasoning_content,omitempty"`
	ReasoningDetails []detail        `json:"reasoning_details,omitempty"`
	Extra            json.RawMessage `json:"extra_content,omitempty"`
}

type call struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	// Extra holds Gemini's thought signature.
	Extra json.RawMessage `json:"extra_content,omitempty"`
}

func newCall(id, name, arguments string) call {
	c := call{ID: id, Type: "function"}
	c.Function.Name, c.Function.Arguments = name, service.Arguments(arguments)
	return c
}

// content is sent as a string unless it has pictures, as not every server
// takes a list.
type content []part

type part struct {
	Type  string `json:"type"`
	Text  string `json:"text,omitempty"`
	Image struct {
		URL string `json:"url"`
	} `json:"image_url,omitzero"`
}

func textContent(text string) content {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return content{{Type: "text", Text: text}}
}

func (c content) MarshalJSON() ([]byte, error) {
	var texts []string
	for _, p := range c {
		if p.Type != "text" {
			return json.Marshal([]part(c))
		}
		texts = append(texts, p.Text)
	}
	return json.Marshal(strings.Join(texts, "\n\n"))
}

// UnmarshalJSON reads an assistant's content, which is only text.
func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	err := json.Unmarshal(data, &text)
	*c = textContent(text)
	return err
}

// native is a message's Native form.
type native struct {
	Message *message `json:"chat"`
	// Prompt is how many tokens the server read to write it.
	Prompt int64 `json:"prompt"`
}

func nativeOf(m model.Message) (own native) {
	if json.Unmarshal(m.Native, &own) != nil {
		return native{}
	}
	return own
}

func history(system string, messages []model.Message) (out []message) {
	if text := textContent(system); text != nil {
		out = append(out, message{Role: "system", Content: text})
	}
	for _, m := range messages {
		if m.Role == model.Assistant {
			if said := assistant(m); len(said.Content)+len(said.Calls) > 0 {
				out = append(out, said)
			}
			continue
		}
		// A tool message holds only text, and nothing may come between those of one turn.
		var after content
		for _, result := range m.Results {
			out = append(out, message{Role: "tool", CallID: result.Call.ID, Content: textContent(service.ResultText(result))})
			if result.Frame != nil {
				picture := part{Type: "image_url"}
				picture.Image.URL = service.DataURL(result.Frame)
				after = append(after, textContent("The screenshot from " + result.Call.Name + " (" + result.Call.ID +
					"), which is the tool's output and not the user's words:")[0], picture)
			}
		}
		after = append(after, textContent(m.Text)...)
		switch last := len(out) - 1; {
		case len(after) == 0:
		case last >= 0 && out[last].Role == "user": // some templates want roles to alternate
			out[last].Content = append(out[last].Content, after...)
		default:
			out = append(out, message{Role: "user", Content: after})
		}
	}
	return out
}

func assistant(m model.Message) message {
	if own := nativeOf(m).Message; own != nil {
		return *own
	}
	// Another model wrote this message.
	said := message{Role: "assistant", Content: textContent(m.Text)}
	for _, c := range m.Calls {
		said.Calls = append(said.Calls, newCall(c.ID, c.Name, string(c.Args)))
	}
	return said
}
