package anthropictest

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"hash"
)

// A wireRequest is the body of POST /v1/messages.
type wireRequest struct {
	Model     string  `json:"model"`
	MaxTokens int     `json:"max_tokens"`
	Stream    bool    `json:"stream"`
	System    content `json:"system"`
	Tools     content `json:"tools"`
	Messages  []struct {
		Role    string  `json:"role"`
		Content content `json:"content"`
	} `json:"messages"`
	Thinking struct {
		Type string `json:"type"`
	} `json:"thinking"`
	CacheControl object `json:"cache_control"`
}

// content is a list of blocks. A string is short for one text block.
type content []block

// A block is a content block or a tool's definition.
type block struct {
	blockFields
	// whole is the block without its cache marks, for signing.
	whole object
}

type blockFields struct {
	Type         string                  `json:"type"`
	Text         string                  `json:"text"`
	Thinking     string                  `json:"thinking"`
	Signature    string                  `json:"signature"`
	Data         string                  `json:"data"`
	ID           string                  `json:"id"`
	Name         string                  `json:"name"`
	Input        json.RawMessage         `json:"input"`
	ToolUseID    string                  `json:"tool_use_id"`
	ToolsetName  *string                 `json:"toolset_name"`
	IsError      bool                    `json:"is_error"`
	Content      content                 `json:"content"`
	CacheControl object                  `json:"cache_control"`
	InputSchema  object                  `json:"input_schema"`
	Configs      map[string]memberConfig `json:"configs"`
	Tabs         []wireTab               `json:"tabs"`
	StateChanges []stateChange           `json:"state_changes"`
	Source       struct {
		MediaType string `json:"media_type"`
		Data      []byte `json:"data"`
	} `json:"source"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = []byte(`[{"type":"text","text":` + string(data) + `}]`)
	}
	return json.Unmarshal(data, (*[]block)(c))
}

func (b *block) UnmarshalJSON(data []byte) error {
	if err := errors.Join(json.Unmarshal(data, &b.blockFields), json.Unmarshal(data, &b.whole)); err != nil {
		return err
	}
	delete(b.whole, "cache_control")
	if b.Content != nil {
		inner := make([]object, len(b.Content))
		for i, child := range b.Content {
			inner[i] = child.whole
		}
		b.whole["content"] = inner
	}
	return nil
}

func (b block) toolset() string {
	if b.ToolsetName == nil {
		return ""
	}
	return *b.ToolsetName
}

func (b block) isThinking() bool { return b.Type == "thinking" || b.Type == "redacted_thinking" }

// A digest sums up all that precedes a thinking block.
type digest struct{ sum hash.Hash }

func (d digest) add(role string, whole object) {
	// Keys are written in order, so the client's own order does not matter.
	_ = json.NewEncoder(d.sum).Encode(object{role: whole})
}

func (d digest) sign(thinking string) string {
	signature := sha256.Sum256(append(d.sum.Sum(nil), thinking...))
	return base64.StdEncoding.EncodeToString(signature[:])
}

// preamble sums up what comes before the messages.
func (w *wireRequest) preamble() digest {
	d := digest{sha256.New()}
	for _, b := range w.Tools {
		d.add("tools", b.whole)
	}
	for _, b := range w.System {
		d.add("system", b.whole)
	}
	return d
}

// past sums up the whole request.
func (w *wireRequest) past() digest {
	d := w.preamble()
	for _, m := range w.Messages {
		for _, b := range m.Content {
			d.add(m.Role, b.whole)
		}
	}
	return d
}
