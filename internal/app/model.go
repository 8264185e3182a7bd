package app

import (
	"context"
	"strings"

	"chaperone/agent/model"
	"chaperone/agent/model/anthropic"
	"chaperone/internal/config"
)

// Key returns the API key for a model. It may wait a moment for the keyring.
func (a *App) Key(m config.Model) (string, bool) {
	if key, ok := a.enteredKey(m); ok {
		return key, true
	}
	return config.LoadKey(m)
}

func (a *App) enteredKey(m config.Model) (string, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	key, ok := a.keys[keyHolder(m)]
	return key, ok
}

// keyHolder keeps of a model only what a key belongs to.
func keyHolder(m config.Model) config.Model {
	return config.Model{Provider: m.Provider, BaseURL: strings.TrimRight(m.BaseURL, "/")}
}

// SetKey uses a key until the program ends, and saves it in the keyring. An
// error means only that it was not saved.
func (a *App) SetKey(m config.Model, key string) error {
	key = strings.TrimSpace(key)
	a.mu.Lock()
	if a.keys == nil {
		a.keys = map[config.Model]string{}
	}
	a.keys[keyHolder(m)] = key
	a.mu.Unlock()
	return config.SaveKey(m, key)
}

// provider is the model of the settings, with the key that is current at each
// request, so that Retry uses a key that the user has just corrected.
type provider struct {
	app      *App
	settings config.Model

	key     string
	adapter model.Model
}

func (a *App) newProvider(settings config.Model) (*provider, error) {
	if settings.Provider != "anthropic" {
		return nil, Usagef("this version works only with model.provider anthropic, not %q", settings.Provider)
	}
	p := &provider{app: a, settings: settings}
	key, ok := a.Key(settings)
	if !ok {
		return nil, Usagef("there is no API key; enter one in Chaperone's window or set ANTHROPIC_API_KEY, or try `chaperone demo`, which needs none")
	}
	p.use(key)
	return p, nil
}

func (p *provider) use(key string) {
	p.key = key
	p.adapter = anthropic.New(anthropic.Options{Name: p.settings.Name, BaseURL: p.settings.BaseURL, APIKey: key})
}

func (p *provider) Info() model.Info { return p.adapter.Info() }

func (p *provider) Respond(ctx context.Context, request model.Request) (model.Reply, error) {
	if key, ok := p.app.enteredKey(p.settings); ok && key != p.key {
		p.use(key)
	}
	return p.adapter.Respond(ctx, request)
}

// costOf returns the pricing of the model, or nil if its price is unknown.
func costOf(settings config.Settings) func(model.Usage) float64 {
	price, ok := settings.PriceOf(settings.Model.Name)
	if !ok {
		return nil
	}
	return func(u model.Usage) float64 {
		return (float64(u.Input)*price.Input + float64(u.CacheWrite)*price.CacheWrite +
			float64(u.CacheRead)*price.CacheRead + float64(u.Output)*price.Output) / 1e6
	}
}

// Priced reports whether the cost of the session's runs is known.
func (s *Session) Priced() bool {
	_, served := s.model.(*provider)
	return served && costOf(s.Settings) != nil
}

// TryModel tests the connection with one tiny request. An empty key stands for
// the stored one.
func (a *App) TryModel(ctx context.Context, m config.Model, key string) error {
	if key == "" {
		key, _ = a.Key(m)
	}
	_, err := anthropic.New(anthropic.Options{Name: m.Name, BaseURL: m.BaseURL, APIKey: key}).Respond(ctx, model.Request{
		Messages: []model.Message{{Role: model.User, Text: "Say OK."}},
	})
	return err
}

// ListModels returns the names of the server's models. An empty key stands for
// the stored one.
func (a *App) ListModels(_ context.Context, m config.Model, _ string) ([]string, error) {
	return m.Preset().Models, nil
}
