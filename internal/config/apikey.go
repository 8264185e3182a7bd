package config

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"chaperone/internal/blocking"

	"github.com/zalando/go-keyring"
)

const (
	keyringService = "Chaperone"
	loadPatience   = 3 * time.Second
	// Saving may open the keyring's own prompt for a password.
	savePatience = time.Minute
)

// origins gives each provider's own address.
var origins = map[string]string{"anthropic": "https://api.anthropic.com", "openai": "https://api.openai.com"}

// KeyVariable names the environment variable that may hold the model's key, if
// one may. Unless the user has named one, a known server gets its own, whichever
// API is spoken, and the provider's goes only to a gateway on this computer:
// many other companies say to give their address for Anthropic's or OpenAI's.
func (m Model) KeyVariable() string {
	switch owner, known := m.owner(); {
	case m.KeyEnv != "":
		return m.KeyEnv
	case known:
		return owner.Variable
	case m.UnknownHost() != "":
		return ""
	}
	return m.Preset().Variable
}

// UnknownHost returns the host of an address that is neither a known server's nor this computer's.
func (m Model) UnknownHost() string {
	host := serverOf(m.BaseURL)
	if _, known := m.owner(); known || strings.HasPrefix(host, "localhost:") {
		return ""
	}
	return host
}

var variablePattern = regexp.MustCompile(`^[A-Za-z_]\w{0,63}$`)

// variableName also takes $NAME, ${NAME} and %NAME%. Its error leaves the value out, which may be the key itself.
func variableName(name string) (string, error) {
	if name = strings.Trim(name, "${}%"); !variablePattern.MatchString(name) {
		return "", errors.New("must be the name of the environment variable that holds the key, such as GATEWAY_API_KEY, and not the key")
	}
	return name, nil
}

// A vault is a place for keys. Its functions may block for ever.
type vault struct {
	reach func() error
	get   func(service, account string) (string, error)
	set   func(service, account, key string) error
}

var systemVault = vault{reach: reachKeyring, get: keyring.Get, set: keyring.Set}

// LoadKey returns the API key from the model's environment variable, or
// else the one saved for this provider and address. It gives a keyring three
// seconds to answer.
func LoadKey(m Model) (key string, found bool) { return systemVault.load(m) }

// SaveKey stores an API key in the system's keyring, for this provider and
// address only. It can block for a minute while the keyring asks to be unlocked.
func SaveKey(m Model, key string) error { return systemVault.save(m, key) }

func (v vault) load(m Model) (string, bool) {
	key := strings.TrimSpace(os.Getenv(m.KeyVariable()))
	if key == "" {
		saved, err := v.within(loadPatience, func() (string, error) { return v.get(keyringService, m.account()) })
		if err == nil {
			key = saved
		}
	}
	return key, key != ""
}

func (v vault) save(m Model, key string) error {
	key = strings.TrimSpace(key)
	if key == "" || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("that is not an API key, which is one long word; copy it again and paste it whole")
	}
	_, err := v.within(savePatience, func() (string, error) { return "", v.set(keyringService, m.account(), key) })
	if err == nil {
		return nil
	}
	remedy := "unlock or install one"
	if variable := m.KeyVariable(); variable != "" {
		remedy += ", or set " + variable + " before you start Chaperone"
	}
	return fmt.Errorf("the key was not saved, because no system keyring took it (%w); %s", err, remedy)
}

// within abandons a keyring that takes too long; its calls cannot be cancelled.
func (v vault) within(limit time.Duration, use func() (string, error)) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	value, err := blocking.Call(ctx, func() (string, error) {
		if err := v.reach(); err != nil {
			return "", err
		}
		return use()
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return "", errors.New("it did not answer")
	}
	return value, err
}

// account names the keyring entry. It holds the address, so that a change of
// base_url cannot send a saved key somewhere new.
func (m Model) account() string {
	origin := origins[m.Provider]
	if m.BaseURL != "" {
		origin = m.BaseURL
		if u, err := url.Parse(m.BaseURL); err == nil && u.Host != "" {
			origin = u.Scheme + "://" + strings.ToLower(u.Host)
		}
	}
	return m.Provider + " at " + origin
}
