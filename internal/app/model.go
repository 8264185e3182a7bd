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
	m.Name = ""
	a.mu.Lock()
	defer a.mu.Unlock()
	key, ok := a.keys[m]
	return key, ok
}

// SetKey uses a key until the program ends, and saves it in the keyring. An
// error means only that it was not saved.
func (a *App) SetKey(m config.Model, key string) error {
	m.Name, key = "", strings.TrimSpace(key)
	a.mu.Lock()
	if a.keys == nil {
		a.keys = map[config.Model]string{}
	}
	a.keys[m] = key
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

// costOf returns the pricing of a model, or nil if its price is unknown.
func costOf(name string) func(model.Usage) float64 {
	price, ok := config.PriceOf(name)
	if !ok {
		return nil
	}
	return func(u model.Usage) float64 {
		return (float64(u.Input)*price.Input + float64(u.CacheWrite)*price.CacheWrite +
			float64(u.CacheRead)*price.CacheRead + float64(u.Output)*price.Output) / 1e6
	}
}
