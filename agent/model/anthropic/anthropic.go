// Package anthropic is the adapter for Claude models, through Anthropic's
// Messages API.
package anthropic

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"chaperone/agent/model"
)

// Options configures a Model. Nothing is read from the environment, except the
// usual proxy variables.
type Options struct {
	// Name is the model's ID, such as "claude-sonnet-5-5".
	Name   string
	APIKey string
	// BaseURL defaults to https://api.anthropic.com.
	BaseURL string
	// Timeout is the longest silence to wait out, before a reply or within
	// one. It defaults to 90 seconds.
	Timeout time.Duration
}

// A Model is one Claude model. It is safe for concurrent use.
type Model struct {
	options  Options
	host     string
	messages sdk.MessageService
}

// New returns a model. It sends nothing; Respond reports any fault in the options.
func New(options Options) *Model {
	options.APIKey = strings.TrimSpace(options.APIKey)
	options.Timeout = cmp.Or(max(options.Timeout, 0), 90*time.Second)
	// The SDK adds /v1 itself, and other products teach people to include it.
	options.BaseURL = strings.TrimRight(cmp.Or(options.BaseURL, "https://api.anthropic.com"), "/")
	options.BaseURL = strings.TrimSuffix(options.BaseURL, "/v1") + "/"

	m := &Model{options: options}
	if u, err := url.Parse(options.BaseURL); err == nil {
		m.host = u.Host
	}
	m.messages = sdk.NewClient(
		option.WithoutEnvironmentDefaults(),
		option.WithoutOpenTelemetry(),
		option.WithBaseURL(options.BaseURL),
		option.WithAPIKey(options.APIKey),
		option.WithMaxRetries(maxRetries),
		option.WithHTTPClient(&http.Client{
			// A redirect would take the key and the frames to a host that the
			// user never agreed to.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}),
	).Messages
	return m
}

// Info returns the model's name and the host of its base URL.
func (m *Model) Info() model.Info {
	return model.Info{Name: m.options.Name, Recipient: m.host}
}

// Respond streams the model's next message. A failure before the reply begins
// is retried twice, within a few seconds; OnText never gets a piece twice.
func (m *Model) Respond(ctx context.Context, req model.Request) (model.Reply, error) {
	if err := m.checkOptions(); err != nil {
		return model.Reply{}, err
	}
	watched, link := watch(ctx, m.options.Timeout)
	defer link.close()
	stream := m.messages.NewStreaming(watched, m.params(req), option.WithMiddleware(link.attempt))
	defer stream.Close()

	reply, err := readReply(stream, req.OnText)
	switch {
	case err == nil:
		return reply, nil
	case ctx.Err() != nil:
		return model.Reply{}, ctx.Err()
	case watched.Err() != nil:
		err = context.Cause(watched)
	}
	return model.Reply{}, m.explain(err, link.response)
}

func (m *Model) params(req model.Request) sdk.MessageNewParams {
	const firstAdaptive, firstToolset = 406, 408
	generation := generationOf(m.options.Name)
	params := sdk.MessageNewParams{
		Model:     m.options.Name,
		MaxTokens: 8192,
		Tools:     declare(req.Tools, generation >= firstToolset),
		Messages:  history(req.Messages),
	}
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

var versioned = regexp.MustCompile(`claude-[a-z]+-(\d\d?)(?:[-.](\d\d?))?\b`)

// generationOf returns 505 for claude-sonnet-5-5, so that a new model needs no
// new code. A name of any other form gives 0, and gets only what all models have.
func generationOf(name string) int {
	match := versioned.FindStringSubmatch(name)
	if match == nil {
		return 0
	}
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])
	return 100*major + minor
}

// blank reports text that the API would refuse as empty.
func blank(text string) bool { return strings.TrimSpace(text) == "" }
