// Package anthropic is the adapter for Claude models, through Anthropic's
// Messages API.
package anthropic

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"regexp"
	"strings"
	"time"

	"chaperone/agent/model"
	"chaperone/agent/model/internal/service"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
)

// Options configures a Model. Nothing is read from the environment, except the
// usual proxy variables.
type Options struct {
	// Name is the model's ID, such as "claude-sonnet-5-5".
	Name   string
	APIKey string
	// BaseURL defaults to https://api.anthropic.com.
	BaseURL string
	// Effort, if set, is how hard the model thinks, such as low or high.
	Effort string
	// Workspace is the id that some keys need beside them.
	Workspace string
	// Timeout is the longest silence to wait out, before a reply or within
	// one. It defaults to 90 seconds.
	Timeout time.Duration
}

// A Model is one Claude model. It is safe for concurrent use.
type Model struct {
	service  service.Service
	messages sdk.MessageService
	effort   string
	// header goes with every request.
	header http.Header
}

// New returns a model. It sends nothing; Respond reports any fault in the options.
func New(options Options) *Model {
	// The SDK adds /v1 itself, and other products teach people to include it.
	base := strings.TrimRight(cmp.Or(options.BaseURL, "https://api.anthropic.com"), "/")
	m := &Model{service: service.Service{
		API: "the Anthropic API", Console: "platform.claude.com", Variable: "ANTHROPIC_API_KEY",
		Model:   options.Name,
		BaseURL: strings.TrimSuffix(base, "/v1") + "/",
		Key:     strings.TrimSpace(options.APIKey),
		Timeout: cmp.Or(max(options.Timeout, 0), 90*time.Second),
	}.HomedAt("api.anthropic.com"), effort: options.Effort, header: http.Header{}}
	if options.Workspace != "" {
		m.header.Set("Anthropic-Workspace-Id", options.Workspace)
	}
	m.messages = sdk.NewClient(
		option.WithoutEnvironmentDefaults(),
		option.WithoutOpenTelemetry(),
		option.WithBaseURL(m.service.BaseURL),
		option.WithAPIKey(m.service.Key),
		option.WithMaxRetries(service.MaxRetries),
		option.WithHTTPClient(service.Client),
	).Messages
	return m
}

// Info returns the model's name and the host of its base URL.
func (m *Model) Info() model.Info {
	return model.Info{Name: m.service.Model, Recipient: m.service.Host()}
}

// Limits returns what every Claude model takes. Some take more, but each step
// pays for all that came before it.
func (m *Model) Limits() model.Limits {
	return model.Limits{Tokens: 200_000, Images: 100, Bytes: 32_000_000}
}

// Models returns the names of the server's models.
func (m *Model) Models(ctx context.Context) ([]string, error) {
	header := http.Header{"X-Api-Key": {m.service.Key}, "Anthropic-Version": {"2023-06-01"}}
	maps.Copy(header, m.header)
	return m.service.Models(ctx, "v1/models?limit=1000", header)
}

// Respond streams the model's next message. A failure before the reply begins
// is retried twice, within a few seconds; OnText never gets a piece twice.
func (m *Model) Respond(ctx context.Context, req model.Request) (model.Reply, error) {
	if err := m.service.Check(); err != nil {
		return model.Reply{}, err
	}
	ctx, watchdog := m.service.Watch(ctx)
	defer watchdog.Close()
	stream := m.messages.NewStreaming(ctx, m.params(req), m.through(watchdog))
	defer stream.Close()

	reply, err := readReply(stream, req.OnText)
	if err != nil {
		return model.Reply{}, watchdog.Explain(translate(err))
	}
	return reply, nil
}

func (m *Model) params(req model.Request) sdk.MessageNewParams {
	const firstAdaptive, firstToolset = 406, 408
	generation := m.service.Generation(versioned)
	params := sdk.MessageNewParams{
		Model:     m.service.Model,
		MaxTokens: 8192,
		Tools:     declare(req.Tools, generation >= firstToolset),
		Messages:  history(req.Messages),
	}
	params.OutputConfig.Effort = sdk.OutputConfigEffort(m.effort)
	if !blank(req.System) {
		// Tools come before the system prompt, so this one mark caches both.
		params.System = []sdk.TextBlockParam{{Text: req.System, CacheControl: sdk.NewCacheControlEphemeralParam()}}
	}
	if generation >= firstAdaptive {
		params.MaxTokens = 32_000 // thinking counts towards it
		params.Thinking.OfAdaptive = &sdk.ThinkingConfigAdaptiveParam{Display: sdk.ThinkingConfigAdaptiveDisplaySummarized}
	}
	return params
}

// A name of any other form gets only what all models have.
var versioned = regexp.MustCompile(`claude-[a-z]+-(\d\d?)(?:[-.](\d\d?))?\b`)

// blank reports text that the API would refuse as empty.
func blank(text string) bool { return strings.TrimSpace(text) == "" }

// through sends the SDK's attempts through a watchdog, and keeps its retries short.
func (m *Model) through(watchdog *service.Watchdog) option.RequestOption {
	return option.WithMiddleware(func(req *http.Request, send option.MiddlewareNext) (*http.Response, error) {
		maps.Copy(req.Header, m.header)
		res, err := watchdog.Attempt(req, send)
		if err != nil {
			return res, err
		}
		// The SDK would sleep for as long as either header says.
		res.Header.Del("Retry-After-Ms")
		if service.Final(res) {
			res.Header.Set("X-Should-Retry", "false")
		}
		return res, nil
	})
}

// translate turns the SDK's form of a refusal into ours.
func translate(err error) error {
	if e, ok := errors.AsType[*sdk.Error](err); ok {
		return &service.Refusal{Status: e.StatusCode, Type: string(e.Type()), Code: string(e.ErrorCode()), Message: e.Message}
	}
	return err
}
