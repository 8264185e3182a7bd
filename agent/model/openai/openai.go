// Package openai is the adapter for OpenAI's models, through the Responses API.
// It asks OpenAI to store nothing, and so sends the whole conversation each time.
package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"strings"
	"time"

	"chaperone/agent/model"
	"chaperone/agent/model/internal/service"
)

const endpoint = "/responses"

// Options configures a Model. Nothing is read from the environment, except the
// usual proxy variables.
type Options struct {
	// Name is the model's ID, such as "gpt-6.2-sol".
	Name   string
	APIKey string
	// BaseURL defaults to https://api.openai.com/v1.
	BaseURL string
	// Effort, if set, is how hard the model thinks, such as low or high.
	Effort string
	// Timeout is the longest silence to wait out. It defaults to five minutes,
	// as nothing is sent while the model reasons.
	Timeout time.Duration
}

// A Model is one of OpenAI's models. It is safe for concurrent use.
type Model struct {
	service service.Service
	effort  string
}

// New returns a model. It sends nothing; Respond reports any fault in the options.
func New(options Options) *Model {
	return &Model{service.Service{
		API: "OpenAI's Responses API", Console: "platform.openai.com", Variable: "OPENAI_API_KEY",
		Model:   options.Name,
		BaseURL: service.Base(cmp.Or(options.BaseURL, "https://api.openai.com"), endpoint),
		Key:     strings.TrimSpace(options.APIKey),
		Timeout: cmp.Or(max(options.Timeout, 0), 5*time.Minute),
	}.HomedAt("api.openai.com"), options.Effort}
}

// Info returns the model's name and the host of its base URL.
func (m *Model) Info() model.Info {
	return model.Info{Name: m.service.Model, Recipient: m.service.Host()}
}

// Limits returns what even the older models take.
func (m *Model) Limits() model.Limits {
	return model.Limits{Tokens: 128_000, Images: 100, Bytes: 32_000_000}
}

// Models returns the names of the server's models.
func (m *Model) Models(ctx context.Context) ([]string, error) {
	return m.service.Models(ctx, "/models", m.service.Bearer())
}

type request struct {
	Model        string     `json:"model"`
	Instructions string     `json:"instructions,omitempty"`
	Tools        []function `json:"tools,omitempty"`
	Input        []item     `json:"input"`
	Include      []string   `json:"include,omitempty"`
	Stream       bool       `json:"stream"`
	Reasoning    struct {
		Effort string `json:"effort"`
	} `json:"reasoning,omitzero"`
	// Store defaults to true, which keeps every screenshot for 30 days.
	Store bool `json:"store"`
}

type function struct {
	Type        string          `json:"type"`
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters"`
	// Strict would make every argument required.
	Strict bool `json:"strict"`
}

// Respond streams the model's next message. A failure before the reply begins
// is retried twice, within a few seconds; OnText never gets a piece twice.
func (m *Model) Respond(ctx context.Context, req model.Request) (model.Reply, error) {
	const firstReasoning, firstOriginal = 500, 504
	generation, detail := m.service.Generation(versioned), "high"
	if generation >= firstOriginal {
		detail = "original" // any scaling would shift every coordinate
	}
	out := request{Model: m.service.Model, Instructions: req.System, Input: history(req.Messages, detail), Stream: true}
	out.Reasoning.Effort = m.effort
	if generation == 0 || generation >= firstReasoning {
		out.Include = []string{"reasoning.encrypted_content"}
	}
	for _, spec := range req.Tools {
		out.Tools = append(out.Tools, function{Type: "function", Name: spec.Name, Description: spec.Description, Parameters: spec.Schema()})
	}
	body, err := json.Marshal(out)
	if err != nil {
		return model.Reply{}, err
	}
	return m.service.Stream(ctx, endpoint, body, &draft{onText: req.OnText, used: service.UsedIDs(req.Messages)})
}

var versioned = regexp.MustCompile(`gpt-(\d\d?)(?:\.(\d\d?))?`)
