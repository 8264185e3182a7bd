package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"chaperone/agent/model"
	"chaperone/agent/model/chat"
	"chaperone/internal/config"
)

// With less than leastContext tokens the tools leave no room for a page.
const leastContext, goodContext = 10_000, 32_000

const contextRemedy = "Give it 32,000 or more: in Ollama's settings or with OLLAMA_CONTEXT_LENGTH, with -c for llama-server, or as you load it in LM Studio."

// examined returns a model's settings with what its server says of it, and what the user should know of that.
func examined(ctx context.Context, m config.Model, key string) (_ config.Model, note string, _ error) {
	server, ok := adapterFor(m, key).(*chat.Model)
	if !ok || !m.Local() {
		return m, "", nil
	}
	can := server.Abilities(ctx)
	var notes []string
	switch {
	case can.NoTools:
		return m, "", &model.Error{Problem: model.Rejected, Message: m.Name + " cannot call tools, so it can do no task.", Remedy: "Choose a model that can."}
	case can.Context > 0 && can.Context < leastContext:
		return m, "", &model.Error{
			Problem: model.Rejected, Remedy: contextRemedy + " Then try again.",
			Message: fmt.Sprintf("%s runs with a context of %d tokens, which the tools alone would nearly fill.", m.Name, can.Context),
		}
	case can.Context > 0 && can.Context < goodContext:
		notes = append(notes, fmt.Sprintf("%s runs with a context of %d tokens, so it will often have to sum up and start afresh. %s", m.Name, can.Context, contextRemedy))
	}
	if can.Context > 0 {
		m.Context = min(cmp.Or(m.Context, can.Context), can.Context)
	}
	if can.NoPictures && !m.TextOnly {
		m.TextOnly, notes = true, append(notes, m.Name+" cannot see pictures, so it works by the names of controls alone. Your cards still have their screenshots.")
	}
	return m, strings.Join(notes, " "), nil
}

// Examine implements [model.Examined].
func (p *provider) Examine(ctx context.Context) (note string, err error) {
	p.settings, note, err = examined(ctx, p.given, p.key)
	p.use(p.key)
	return note, err
}

// A LocalServer is one that runs on this computer, with the names of its models.
type LocalServer struct {
	config.Preset
	Names []string
}

// LocalServers returns those that run on this computer now, and have a model. It looks
// at the usual addresses, or else at those in CHAPERONE_LOCAL_SERVERS.
func LocalServers(ctx context.Context) (running []LocalServer) {
	presets := config.Presets()
	if addresses, set := os.LookupEnv("CHAPERONE_LOCAL_SERVERS"); set {
		presets = nil
		for address := range strings.FieldsSeq(addresses) {
			presets = append(presets, config.Preset{Title: "A model server", Provider: "chat", BaseURL: address})
		}
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	all := make([]LocalServer, len(presets))
	var asking sync.WaitGroup
	for i, preset := range presets {
		if m := (config.Model{Provider: preset.Provider, BaseURL: preset.BaseURL}); m.BaseURL != "" && m.Local() {
			asking.Go(func() {
				names, _ := adapterFor(m, "").Models(ctx) // one that does not answer is not running
				all[i] = LocalServer{preset, names}
			})
		}
	}
	asking.Wait()
	for _, server := range all {
		if len(server.Names) > 0 {
			running = append(running, server)
		}
	}
	return running
}

// UseLocalModel saves a model of a local server in the settings, unless no task could
// work with it. It returns what the user should know of it.
func (a *App) UseLocalModel(ctx context.Context, server config.Preset, name string) (note string, err error) {
	if _, note, err = examined(ctx, config.Model{Provider: server.Provider, BaseURL: server.BaseURL, Name: name}, ""); err != nil {
		return "", err
	}
	path, err := a.SettingsPath()
	if err != nil {
		return "", err
	}
	set := func(key, value string) config.Change {
		return config.Change{Path: []string{"model", key}, Value: value}
	}
	return note, config.Save(path, set("provider", server.Provider), set("base_url", server.BaseURL), set("name", name), set("key_env", ""))
}
