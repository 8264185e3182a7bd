package consent

import (
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/browser/guard"
	"chaperone/internal/scrub"
)

// A Secret is a value that the agent may have typed, but never sees.
type Secret struct {
	Name string `json:"name"`
	// Sites are hosts, with a port if they have one. "example.com" includes
	// www.example.com, and "*.example.com" every subdomain.
	Sites []string `json:"sites,omitempty"`
	// Apps are applications, named as on a card, in any case.
	Apps []string `json:"apps,omitempty"`
	// Value is empty if it could not be read.
	Value string `json:"-"`
}

var (
	placeholder = regexp.MustCompile(`(?i)\{\{\s*secret\s*:\s*([^{}]*?)\s*\}\}`)
	secretName  = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$`)
)

// placeholdersIn returns those in a call's arguments, also where they are encoded for an address.
func placeholdersIn(args []byte) string {
	text := strings.NewReplacer("%7B", "{", "%7b", "{", "%7D", "}", "%7d", "}", "%3A", ":", "%3a", ":").Replace(string(args))
	return strings.Join(placeholder.FindAllString(text, -1), "")
}

// Placeholder returns what the model writes for the value.
func (s Secret) Placeholder() string { return "{{secret:" + s.Name + "}}" }

// Places lists where it may be typed.
func (s Secret) Places() string { return strings.Join(slices.Concat(s.Sites, s.Apps), ", ") }

// Clean returns the Secret with its places in their one spelling, or says what
// is wrong with its name or places. A site may be given as a whole address.
func (s Secret) Clean() (Secret, error) {
	clean := Secret{Name: strings.TrimSpace(s.Name), Value: s.Value}
	if !secretName.MatchString(clean.Name) {
		return Secret{}, fmt.Errorf("a secret's name is up to 64 letters, digits, dots and dashes, such as shop-password, not %.80q", s.Name)
	}
	for _, text := range s.Sites {
		rest, starred := strings.CutPrefix(strings.TrimSpace(text), "*.")
		u, err := guard.Parse(rest)
		if err != nil || u.Host == "" || u.User != nil || strings.Contains(u.Host, "*") || starred && !strings.Contains(u.Hostname(), ".") {
			return Secret{}, fmt.Errorf("%.80q is not a site; give one such as example.com or *.example.com", text)
		}
		if starred {
			u.Host = "*." + u.Host
		}
		clean.Sites = append(clean.Sites, u.Host)
	}
	for _, app := range s.Apps {
		if app = strings.TrimSpace(app); app != "" {
			clean.Apps = append(clean.Apps, app)
		}
	}
	if len(clean.Sites)+len(clean.Apps) == 0 {
		return Secret{}, errors.New("a secret needs a site or an application where it may be typed")
	}
	return clean, nil
}

// CheckValue says what is wrong with the Value, without quoting it.
func (s Secret) CheckValue() error {
	const longest = 1000 // the keyrings of Windows and macOS hold little more
	switch {
	case !utf8.ValidString(s.Value) || strings.ContainsFunc(s.Value, unicode.IsControl):
		return errors.New("a secret is one line of text with no tab, as either key would leave the field")
	case utf8.RuneCountInString(strings.TrimSpace(s.Value)) < scrub.Shortest:
		return fmt.Errorf("a secret needs at least %d characters, or it could not be told from other text", scrub.Shortest)
	case len(s.Value) > longest:
		return fmt.Errorf("a secret can be up to %d bytes long", longest)
	}
	return nil
}

func (s Secret) belongs(surface tool.Surface, t tool.Target) bool {
	if !surface.IsBrowser() {
		return t.App != "" && slices.ContainsFunc(s.Apps, func(app string) bool {
			return strings.EqualFold(app, t.App) || app != "" && strings.EqualFold(app, t.Program)
		})
	}
	return slices.ContainsFunc(s.Sites, func(site string) bool {
		if parent, starred := strings.CutPrefix(site, "*."); starred {
			return t.Site == parent || strings.HasSuffix(t.Site, "."+parent)
		}
		return t.Site == site || t.Site == "www."+site && net.ParseIP(site) == nil
	})
}

// Secrets are a run's secrets. They implement agent.Secrets.
type Secrets struct {
	list []Secret
	// hidden are the values of list, and of all that it has replaced.
	hidden   []scrub.Secret
	replacer *scrub.Replacer
}

// NewSecrets takes Secrets that are Clean.
func NewSecrets(list []Secret) *Secrets {
	var hidden []scrub.Secret
	for _, s := range list {
		hidden = append(hidden, scrub.Secret{Value: s.Value, StandIn: s.Placeholder()})
	}
	return &Secrets{slices.Clone(list), hidden, scrub.New(hidden)}
}

// Inherit returns Secrets that reveal only these, and scrub the earlier ones
// too. It is for agent.Run.SetSecrets, which calls it.
func (s *Secrets) Inherit(earlier agent.Secrets) (joint agent.Secrets, ok bool) {
	old, ok := earlier.(*Secrets)
	if !ok {
		return nil, false
	}
	hidden := slices.Clone(s.hidden)
	for _, value := range old.hidden {
		if !slices.Contains(hidden, value) {
			hidden = append(hidden, value)
		}
	}
	return &Secrets{s.list, hidden, scrub.New(hidden)}, true
}

// Scrub implements agent.Secrets. A text that is just one of the secrets' places
// stays: the Guide names it anyway, and a user name may well be part of it.
func (s *Secrets) Scrub(text string) string {
	for _, secret := range s.list {
		names := func(place string) bool { return strings.EqualFold(place, text) || "www."+place == text }
		if slices.ContainsFunc(secret.Sites, names) || slices.ContainsFunc(secret.Apps, names) {
			return text
		}
	}
	return s.replacer.Replace(text)
}

// Guide implements agent.Secrets.
func (s *Secrets) Guide() string {
	lines := []string{"The user has stored these secrets. To enter one, type its placeholder into the field, in a call of its own. " +
		"It works only in the places given. You never see the value: the placeholder or a blank stands wherever it is shown."}
	for _, secret := range s.list {
		lines = append(lines, "- "+secret.Placeholder()+": "+secret.Places())
	}
	return strings.Join(lines, "\n")
}

// Reveal implements agent.Secrets.
func (s *Secrets) Reveal(step agent.Step, text string) (string, error) {
	var revealed strings.Builder
	done := 0
	for _, at := range placeholder.FindAllStringSubmatchIndex(text, -1) {
		secret, err := s.find(step, text[at[2]:at[3]])
		if err != nil {
			return "", err
		}
		if strings.ContainsAny(text[:at[0]], leavesField) {
			return "", fmt.Errorf("%s would land in another field than the one that was checked; type it in a call of its own", secret.Placeholder())
		}
		revealed.WriteString(text[done:at[0]] + secret.Value)
		done = at[1]
	}
	return revealed.String() + text[done:], nil
}

func (s *Secrets) find(step agent.Step, name string) (Secret, error) {
	i := slices.IndexFunc(s.list, func(secret Secret) bool { return strings.EqualFold(secret.Name, name) })
	if i < 0 {
		return Secret{}, fmt.Errorf("there is no secret named %.64q; ask the user to take over and enter it", name)
	}
	secret, t := s.list[i], step.Target
	var problem string
	switch {
	case t.Gesture != tool.Type:
		problem = "can only be typed into a field"
	case !secret.belongs(step.Spec.Surface, t):
		problem = "may be typed only in " + secret.Places()
	case t.Insecure:
		problem = "is not typed into a page that came unencrypted; use the site's https address"
	case t.Shell:
		problem = "is not typed into a terminal, where a command could send it anywhere"
	case secret.Value == "":
		problem = "could not be read from the keyring; ask the user to take over and enter it"
	default:
		return secret, nil
	}
	return Secret{}, errors.New(secret.Placeholder() + " " + problem)
}
