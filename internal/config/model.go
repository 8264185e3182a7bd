package config

import (
	"cmp"
	"errors"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
)

// Model names the model and where it is served.
type Model struct {
	// Provider is anthropic, openai or chat.
	Provider string
	Name     string
	// BaseURL is empty for the provider's own address.
	BaseURL string
	// KeyEnv names the environment variable that holds the key, in place of the usual one.
	KeyEnv string
	// TextOnly says that the model takes no pictures.
	TextOnly bool
	// Coordinates is pixels, grid, or empty for what the name suggests.
	Coordinates string
	// Context is how many tokens the model holds, or zero for the usual number.
	Context int
	// Effort is how hard the model thinks, or empty for the provider's choice.
	Effort string
	// Workspace is Anthropic's id of one, for a key that needs it.
	Workspace string
}

// NeedsKey reports whether the server is known to refuse a request without a key.
func (m Model) NeedsKey() bool {
	if owner, ok := m.owner(); ok && m.KeyEnv == "" {
		return owner.KeyPage != ""
	}
	return m.Provider != "chat" || m.KeyEnv != ""
}

// Local reports whether the model runs on the user's own computer or network. A
// gateway there, which speaks a provider's API or takes a key, passes requests on.
func (m Model) Local() bool {
	if owner, ok := m.owner(); ok {
		return owner.KeyPage == ""
	}
	u, err := url.Parse(m.BaseURL)
	if err != nil || m.NeedsKey() || hostedOnly.MatchString(m.Name) {
		return false
	}
	if ip, err := netip.ParseAddr(u.Hostname()); err == nil {
		return ip.IsLoopback() || ip.IsPrivate()
	}
	return localName.MatchString(u.Hostname())
}

// hostedOnly matches the models that nobody can run themselves.
var hostedOnly = regexp.MustCompile(`(?i)(^|/)(claude|gemini|grok|gpt-\d|o\d\b)`)

var localName = regexp.MustCompile(`^[^.]+$|\.(local|localhost|lan|internal|home\.arpa)$`)

// UsesGrid reports whether the model gives points on a grid from 0 to 1000
// rather than in pixels.
func (m Model) UsesGrid() bool {
	if m.Coordinates != "" {
		return m.Coordinates == "grid"
	}
	return gridModels.MatchString(m.Name)
}

// Qwen2.5-VL and UI-TARS 1.5 give pixels, unlike the versions around them.
var gridModels = regexp.MustCompile(`(?i)gemini|qwen-?(2-?vl|3)|ui-tars-\d+b`)

func (m *Model) schema() field {
	return field{key: "model", check: m.check, fields: []field{
		single("provider", &m.Provider, oneOf(providerNames()...)),
		single("name", &m.Name, modelName),
		single("base_url", &m.BaseURL, baseURL),
		single("key_env", &m.KeyEnv, variableName),
		single("text_only", &m.TextOnly, boolean),
		single("coordinates", &m.Coordinates, oneOf("pixels", "grid")),
		single("context", &m.Context, limit("token")),
		single("effort", &m.Effort, oneOf("none", "minimal", "low", "medium", "high", "xhigh", "max")),
		single("workspace", &m.Workspace, workspaceID),
	}}
}

func modelName(name string) (string, error) {
	// Other providers' names are case-sensitive.
	if lower := strings.ToLower(name); strings.HasPrefix(lower, "claude-") {
		name = lower
	}
	return name, nil
}

func workspaceID(s string) (string, error) {
	if !regexp.MustCompile(`^[\w-]*$`).MatchString(s) {
		return "", errors.New("must be a workspace's id, such as wrkspc_01AB, and not its name")
	}
	return s, nil
}

func baseURL(s string) (string, error) {
	s, err := address("https", "http")(s)
	if err == nil && strings.ContainsAny(s, "@?#") {
		return "", errors.New("must not hold a user name, a password, ? or #; give only the server and its path")
	}
	return strings.TrimRight(s, "/"), err
}

func (m *Model) check(lines map[string]int) error {
	if m.Provider != "anthropic" && lines["name"] == 0 {
		return mistakeIn([]string{"model.name"}, lines["provider"], "the provider %s needs model.name", m.Provider)
	}
	for _, p := range Presets() {
		if p.shorthand() == m.Provider {
			m.Provider, m.BaseURL = p.Provider, cmp.Or(m.BaseURL, p.BaseURL)
		}
	}
	if owner, ok := m.owner(); m.Provider == "chat" && (!ok || owner.KeyPage == "") {
		if m.BaseURL == "" {
			return mistakeIn([]string{"model.base_url"}, lines["provider"], "the provider chat needs model.base_url, such as http://localhost:11434/v1")
		}
		return nil // a model on the local network rarely has a certificate
	}
	if u, err := url.Parse(m.BaseURL); err == nil && u.Scheme == "http" && !isLoopback(u.Hostname()) {
		return mistakeIn([]string{"model.base_url"}, lines["base_url"], "model.base_url would send your key and screenshots unencrypted to %s; "+
			"use https, or http only for localhost", u.Host)
	}
	return nil
}

// Exposed returns the host of an address that is neither encrypted nor plainly local.
func (m Model) Exposed() string {
	u, err := url.Parse(m.BaseURL)
	if err != nil || u.Scheme != "http" || isLoopback(u.Hostname()) {
		return ""
	}
	if ip, err := netip.ParseAddr(u.Hostname()); err == nil && ip.IsPrivate() {
		return ""
	}
	return u.Host
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}
