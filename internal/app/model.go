package app

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"strings"

	"chaperone/agent"
	"chaperone/agent/model"
	"chaperone/agent/model/anthropic"
	"chaperone/agent/model/chat"
	"chaperone/agent/model/grid"
	"chaperone/agent/model/openai"
	"chaperone/agent/tool"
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

// An adapter speaks one provider's API.
type adapter interface {
	model.Bounded
	Models(context.Context) ([]string, error)
}

func adapterFor(m config.Model, key string) adapter {
	if key == "" && m.Provider != "chat" && !m.NeedsKey() {
		key = "not-needed" // a local server that speaks their API
	}
	switch m.Provider {
	case "anthropic":
		return anthropic.New(anthropic.Options{Name: m.Name, BaseURL: m.BaseURL, APIKey: key, Effort: m.Effort, Workspace: m.Workspace})
	case "openai":
		return openai.New(openai.Options{Name: m.Name, BaseURL: m.BaseURL, APIKey: key, Effort: m.Effort})
	}
	return chat.New(chat.Options{Name: m.Name, BaseURL: m.BaseURL, APIKey: key, Effort: m.Effort})
}

// provider is the model of the settings, with the key that is current at each
// request, so that Retry uses a key that the user has just corrected.
type provider struct {
	app *App
	// given are the user's settings, and settings those with what the server has said.
	given, settings config.Model

	key     string
	adapter model.Bounded
}

func (a *App) newProvider(settings config.Model) (*provider, error) {
	key, ok := a.Key(settings)
	if !ok && settings.NeedsKey() {
		return nil, Usagef("%w, or try `chaperone demo`, which needs none", NoKeyError(settings))
	}
	p := &provider{app: a, given: settings, settings: settings}
	p.use(key)
	return p, nil
}

// NoKeyError says that a model lacks its key, and how to give it one.
func NoKeyError(m config.Model) error {
	remedy := "name the variable that holds it in model.key_env"
	if variable := m.KeyVariable(); variable != "" {
		remedy = "set " + variable
	}
	return fmt.Errorf("there is no API key for %s; enter one in Chaperone's window or %s", cmp.Or(m.UnknownHost(), m.Preset().Title), remedy)
}

func (p *provider) use(key string) {
	p.key, p.adapter = key, adapterFor(p.settings, key)
	if p.settings.UsesGrid() && !p.settings.TextOnly {
		p.adapter = grid.Wrap(p.adapter)
	}
}

func (p *provider) Info() model.Info { return p.adapter.Info() }

func (p *provider) Limits() model.Limits {
	const hostedContext = 128_000
	limits := p.adapter.Limits()
	if p.settings.Provider == "chat" && p.settings.NeedsKey() {
		limits.Tokens = hostedContext
	}
	limits.Tokens = cmp.Or(p.settings.Context, limits.Tokens)
	if p.settings.TextOnly {
		limits.Images = 0
	}
	return limits
}

func (p *provider) Respond(ctx context.Context, request model.Request) (model.Reply, error) {
	if key, ok := p.app.enteredKey(p.settings); ok && key != p.key {
		p.use(key)
	}
	return p.adapter.Respond(ctx, request)
}

// TryModel tests the connection with one tiny request, which has a tool and,
// unless the model takes only text, a picture. An empty key stands for the
// stored one.
func (a *App) TryModel(ctx context.Context, m config.Model, key string) error {
	if strings.TrimSpace(m.Name) == "" {
		return &model.Error{Problem: model.Rejected, Message: "No model is named.", Remedy: "Choose one, or type its name."}
	}
	m, _, err := examined(ctx, m, a.keyOr(m, key))
	if err != nil {
		return err
	}
	request := model.Request{
		Tools: []tool.Spec{{Name: "confirm", Description: "Confirm that the connection works."}},
		// Pictures travel in results. The user speaks last because Gemini wants a
		// signature on every call since they did.
		Messages: []model.Message{{Role: model.User, Text: "This is a test of the connection."}},
	}
	if !m.TextOnly {
		area := image.Rect(0, 0, 64, 64)
		frame, err := tool.NewFrame(image.NewGray(area), area)
		if err != nil {
			return err
		}
		call := tool.Call{ID: "test00001", Name: "confirm"}
		request.Messages = append(request.Messages,
			model.Message{Role: model.Assistant, Calls: []tool.Call{call}},
			model.Message{Role: model.User, Results: []model.Result{{Call: call, Result: tool.Result{Text: "Here is a picture.", Frame: frame}}}},
			model.Message{Role: model.Assistant, Text: "I have the picture."})
	}
	request.Messages = append(request.Messages, model.Message{Role: model.User, Text: "Call the tool confirm now."})
	reply, err := adapterFor(m, a.keyOr(m, key)).Respond(ctx, request)
	if err == nil && len(reply.Message.Calls) == 0 {
		return &model.Error{
			Problem: model.Rejected, Message: m.Name + " answered, but did not call the tool that it was asked to.",
			Remedy: "Choose a model that can call tools, and start its server with them on.",
		}
	}
	return err
}

// ListModels returns the names of the server's models. An empty key stands for
// the stored one.
func (a *App) ListModels(ctx context.Context, m config.Model, key string) ([]string, error) {
	return adapterFor(m, a.keyOr(m, key)).Models(ctx)
}

func (a *App) keyOr(m config.Model, key string) string {
	if key = strings.TrimSpace(key); key == "" {
		key, _ = a.Key(m)
	}
	return key
}

// Priced reports whether the session's runs cost money.
func (s *Session) Priced() bool {
	_, served := s.model.(*provider)
	price, _ := s.Settings().ModelPrice()
	return served && !price.Free()
}

func (s *Session) limitCost(cfg *agent.Config) {
	if !s.Priced() {
		return
	}
	price, known := s.Settings().ModelPrice()
	cfg.MaxCost, cfg.CostErrsHigh = s.Settings().Limits.MaxCost, !known
	cfg.Cost = func(u model.Usage) float64 { return price.Of(u.Input, u.CacheWrite, u.CacheRead, u.Output) }
}

func (s *Session) noteUnknownPrice() {
	if price, known := s.Settings().ModelPrice(); !known && s.Settings().Limits.MaxCost > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("The price of %s is not known, so its cost is estimated high, at $%g for a million tokens in "+
			"and $%g out. You can give its real price in the settings.", s.Settings().Model.Name, price.Input, price.Output))
	}
}
