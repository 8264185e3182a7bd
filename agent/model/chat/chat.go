// Package chat is the adapter for any server that speaks Chat Completions, such
// as Ollama, llama.cpp, LM Studio, vLLM, OpenRouter and Gemini.
package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"time"

	"chaperone/agent/model"
	"chaperone/agent/model/internal/service"
)

const endpoint = "/chat/completions"

// Options configures a Model. Nothing is read from the environment, except the
// usual proxy variables.
type Options struct {
	Name string
	// BaseURL is required, as in http://localhost:11434/v1.
	BaseURL string
	// APIKey is empty for a server that needs none.
	APIKey string
	// Effort, if set, is how hard the model thinks, such as low or high.
	Effort string
	// Timeout is the longest silence to wait out. It defaults to five minutes,
	// as a local server first has to load the model.
	Timeout time.Duration
}

// A Model is one model on one server. It is safe for concurrent use.
type Model struct {
	service service.Service
	effort  string
}

// New returns a model. It sends nothing; Respond reports any fault in the options.
func New(options Options) *Model {
	return &Model{service.Service{
		API: "a Chat Completions server", Keyless: true,
		Model:   options.Name,
		BaseURL: service.Base(options.BaseURL, endpoint),
		Key:     strings.TrimSpace(options.APIKey),
		Timeout: cmp.Or(max(options.Timeout, 0), 5*time.Minute),
	}, options.Effort}
}

// Info returns the model's name and the host of its base URL.
func (m *Model) Info() model.Info {
	return model.Info{Name: m.service.Model, Recipient: m.service.Host()}
}

// Limits suits a local model. See [Model.Abilities] for the real ones.
func (m *Model) Limits() model.Limits {
	return model.Limits{Tokens: 32_000, Images: 50, Bytes: 20_000_000}
}

// Models returns the names of the server's models.
func (m *Model) Models(ctx context.Context) ([]string, error) {
	return m.service.Models(ctx, "/models", m.service.Bearer())
}

// A request mostly has no output limit: servers disagree on its name, and some refuse
// one that is larger than what is left of the context.
type request struct {
	Model         string        `json:"model"`
	Tools         []declaration `json:"tools,omitempty"`
	Messages      []message     `json:"messages"`
	Stream        bool          `json:"stream"`
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	Effort       string          `json:"reasoning_effort,omitempty"`
	MaxTokens    int             `json:"max_tokens,omitempty"`
	CacheControl json.RawMessage `json:"cache_control,omitempty"`
}

type declaration struct {
	Type     string `json:"type"`
	Function struct {
		Name        string          `json:"name"`
		Description string          `json:"description,omitempty"`
		Parameters  json.RawMessage `json:"parameters"`
	} `json:"function"`
}

// Respond streams the model's next message. A failure before the reply begins
// is retried twice, within a few seconds; OnText never gets a piece twice.
func (m *Model) Respond(ctx context.Context, req model.Request) (model.Reply, error) {
	out := request{Model: m.service.Model, Messages: history(req.System, req.Messages), Stream: true, Effort: m.effort}
	out.StreamOptions.IncludeUsage = true
	for _, spec := range req.Tools {
		d := declaration{Type: "function"}
		d.Function.Name, d.Function.Description, d.Function.Parameters = spec.Name, spec.Description, spec.Schema()
		out.Tools = append(out.Tools, d)
	}
	out.suit(m.service.Host())
	body, err := json.Marshal(out)
	if err != nil {
		return model.Reply{}, err
	}
	d := &draft{onText: req.OnText, used: service.UsedIDs(req.Messages)}
	reply, err := m.service.Stream(ctx, endpoint, body, d)
	if err == nil && m.truncated(req, d.usage.Prompt) {
		return model.Reply{Usage: reply.Usage}, m.truncation(d.usage.Prompt)
	}
	return reply, err
}
