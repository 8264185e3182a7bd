package chat

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"

	"chaperone/agent/model/internal/service"
)

// Abilities are what a server says of its model. What it does not say is zero.
type Abilities struct {
	// Context is how many tokens it has been loaded with.
	Context int
	// NoPictures and NoTools say that it is known to take none.
	NoPictures, NoTools bool
}

// Abilities asks llama.cpp, Ollama or LM Studio, each in its own way, as the API
// has none. That loads the model. Any other server gives the zero value.
func (m *Model) Abilities(ctx context.Context) Abilities {
	for _, ask := range []func(context.Context) (Abilities, bool){m.askLlamaCpp, m.askOllama, m.askLMStudio} {
		if abilities, ok := ask(ctx); ok {
			return abilities
		}
	}
	return Abilities{}
}

func (m *Model) askLlamaCpp(ctx context.Context) (Abilities, bool) {
	props, err := service.Ask[struct {
		Settings struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Modalities *struct{ Vision bool }
	}](ctx, m.service, "/props?model="+url.QueryEscape(m.service.Model), nil)
	return Abilities{Context: props.Settings.Context, NoPictures: props.Modalities != nil && !props.Modalities.Vision}, err == nil && props.Settings.Context > 0
}

func (m *Model) askOllama(ctx context.Context) (a Abilities, ok bool) {
	named, _ := json.Marshal(map[string]string{"model": m.service.Model}) // strings always encode
	shown, err := service.Ask[struct{ Capabilities []string }](ctx, m.service, "/api/show", named)
	if err != nil || shown.Capabilities == nil {
		return a, false
	}
	a.NoPictures, a.NoTools = !slices.Contains(shown.Capabilities, "vision"), !slices.Contains(shown.Capabilities, "tools")
	// It settles on a context only as it loads a model, which a request with no prompt does.
	_, _ = service.Ask[struct{}](ctx, m.service, "/api/generate", named)
	running, _ := service.Ask[struct {
		Models []struct {
			Name    string
			Context int `json:"context_length"`
		}
	}](ctx, m.service, "/api/ps", nil)
	for _, loaded := range running.Models {
		if loaded.Name == m.service.Model || loaded.Name == m.service.Model+":latest" {
			a.Context = loaded.Context
		}
	}
	return a, true
}

func (m *Model) askLMStudio(ctx context.Context) (Abilities, bool) {
	about, err := service.Ask[struct {
		Type    string
		Context int `json:"loaded_context_length"`
	}](ctx, m.service, "/api/v0/models/"+url.PathEscape(m.service.Model), nil)
	return Abilities{Context: about.Context, NoPictures: about.Type == "llm"}, err == nil && about.Type != ""
}
