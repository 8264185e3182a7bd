package config

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// A Preset is a well-known place where models are served.
type Preset struct {
	Title string
	// Provider and BaseURL are the values for the settings.
	Provider, BaseURL string
	// Models are names to offer. The first is the usual choice.
	Models []string
	// KeyPage is where a key is made. It is empty if none is needed.
	KeyPage string
	// Variable may hold the key.
	Variable string
	// Advice is what a new user must know, in whole sentences.
	Advice string
}

// Presets returns them all. The last stands for any other server.
func Presets() []Preset {
	return []Preset{
		{
			Title: "Anthropic", Provider: "anthropic", Variable: "ANTHROPIC_API_KEY", KeyPage: "https://platform.claude.com/settings/keys",
			Models: []string{"claude-sonnet-5-5", "claude-opus-5-5", "claude-haiku-5-5", "claude-fable-5-2"},
			Advice: "Anthropic bills what you use to credit that you buy there. A Claude subscription does not cover it.",
		},
		{
			Title: "OpenAI", Provider: "openai", Variable: "OPENAI_API_KEY", KeyPage: "https://platform.openai.com/api-keys",
			Models: []string{"gpt-6.2-sol", "gpt-6.2-astra", "gpt-6.1-terra", "gpt-6-luna"},
			Advice: "OpenAI bills what you use to credit that you buy there. A ChatGPT subscription does not cover it.",
		},
		{
			Title: "Gemini", Provider: "chat", BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai",
			Variable: "GEMINI_API_KEY", KeyPage: "https://aistudio.google.com/apikey",
		},
		{
			Title: "OpenRouter", Provider: "chat", BaseURL: "https://openrouter.ai/api/v1",
			Variable: "OPENROUTER_API_KEY", KeyPage: "https://openrouter.ai/keys",
			Advice: "OpenRouter passes your screenshots on to the company that serves the model.",
		},
		{
			Title: "Ollama", Provider: "chat", BaseURL: "http://localhost:11434/v1",
			Advice: "Give Ollama a context length of 32,000 or more. With its default it silently drops most of the task.",
		},
		{Title: "LM Studio", Provider: "chat", BaseURL: "http://localhost:1234/v1", Advice: "Start its server, and load the model with a context length of 32,000 or more."},
		{Title: "llama.cpp", Provider: "chat", BaseURL: "http://localhost:8080/v1", Advice: "Start llama-server with --jinja and a context of 32,000 or more."},
		{Title: "vLLM", Provider: "chat", BaseURL: "http://localhost:8000/v1", Advice: "Start it with --enable-auto-tool-choice and the model's --tool-call-parser."},
		{Title: "Another server", Provider: "chat", Advice: "Any server that speaks OpenAI's Chat Completions, with tools."},
	}
}

// Preset returns the one that the model is served by.
func (m Model) Preset() Preset {
	all := Presets()
	for _, p := range all {
		if p.Provider == m.Provider && (p.Provider != "chat" || p.BaseURL == m.BaseURL) {
			return p
		}
	}
	return all[len(all)-1]
}

// shorthand is what model.provider may say in place of Provider and BaseURL.
func (p Preset) shorthand() string {
	if p.BaseURL == "" {
		return p.Provider
	}
	return strings.ToLower(strings.ReplaceAll(p.Title, " ", ""))
}

func providerNames() []string {
	names := []string{"anthropic", "openai", "chat"}
	for _, p := range Presets() {
		if !slices.Contains(names, p.shorthand()) {
			names = append(names, p.shorthand())
		}
	}
	return names
}

// owner returns the preset whose server the model's address leads to,
// whichever API is spoken there.
func (m Model) owner() (Preset, bool) {
	here := serverOf(cmp.Or(m.BaseURL, origins[m.Provider]))
	if here == "" || here == "localhost:8000" || here == "localhost:8080" {
		return Preset{}, false // any program may listen there, the user's own gateway too
	}
	for _, p := range Presets() {
		if serverOf(cmp.Or(p.BaseURL, origins[p.Provider])) == here {
			return p, true
		}
	}
	return Preset{}, false
}

// serverOf gives one spelling for all the addresses of a server.
func serverOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	if isLoopback(host) {
		return "localhost:" + u.Port()
	}
	return host
}
