package browser

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
	"chaperone/internal/scrub"
	"chaperone/internal/toolarg"
)

const (
	hiddenPassword = "[password]"
	// maxSecrets bounds each list, so that what a page makes up pushes out nothing of the user's.
	maxSecrets = 200
)

// HideSecrets implements [tool.SecretHider]. Pages are never told what to look for:
// their text is brought here.
func (s *Set) HideSecrets(scrub func(string) string) {
	s.secrets.mu.Lock()
	defer s.secrets.mu.Unlock()
	s.secrets.ofRun = scrub
}

// secrets are the values that a page may show anywhere, and that no result may
// hold. They are safe for concurrent use.
type secrets struct {
	mu sync.Mutex
	// ofRun and revealed are the user's. Only they are blanked in pictures, since
	// a page chooses its passwords, and could have its own labels blanked.
	ofRun    func(string) string
	revealed secretList
	// cutShort are texts that a page script shortened in the middle of a secret.
	cutShort  secretList
	passwords secretList
}

type secretList struct {
	known []scrub.Secret
	// replacer is made when it is next needed.
	replacer *scrub.Replacer
}

func (s *secrets) add(list *secretList, fresh scrub.Secret) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(fresh.Value) >= scrub.Shortest && !slices.Contains(list.known, fresh) {
		list.known, list.replacer = append(list.known[max(0, len(list.known)-maxSecrets+1):], fresh), nil
	}
}

func (s *secrets) replace(list *secretList, build func([]scrub.Secret) *scrub.Replacer, text string) string {
	s.mu.Lock()
	if list.replacer == nil && len(list.known) > 0 {
		list.replacer = build(list.known)
	}
	replacer := list.replacer
	s.mu.Unlock()
	if replacer == nil {
		return text
	}
	return replacer.Replace(text)
}

func (s *secrets) addPasswords(values ...string) {
	for _, value := range values {
		s.add(&s.passwords, scrub.Secret{Value: value, StandIn: hiddenPassword, Password: true})
	}
}

// Any implements page.Secrets.
func (s *secrets) Any() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ofRun != nil || len(s.revealed.known) > 0
}

// Scrub implements page.Secrets.
func (s *secrets) Scrub(text string) string {
	s.mu.Lock()
	ofRun := s.ofRun
	s.mu.Unlock()
	// A text that was cut short, without its ellipsis is the start of the whole text, whose secret must be found whole.
	if text = s.replace(&s.cutShort, scrub.NewWhole, text); ofRun != nil {
		text = ofRun(text)
	}
	return s.replace(&s.revealed, scrub.New, text)
}

// Shortened implements page.Secrets.
func (s *secrets) Shortened(cut page.Cut) {
	if !s.Any() {
		return
	}
	if safe, through := cut.Mend(s.Scrub); through {
		s.add(&s.cutShort, scrub.Secret{Value: cut.Kept + "…", StandIn: safe + "…"})
	}
}

// hide is Scrub, and takes out the pages' passwords too.
func (s *secrets) hide(text string) string { return s.replace(&s.passwords, scrub.New, s.Scrub(text)) }

var urlSite = regexp.MustCompile(`^[^/?#]*(//[^/?#]*)?`)

// hideInURL leaves the site alone, so that no page can have its own name hidden.
func (s *secrets) hideInURL(address string) string {
	site := urlSite.FindString(address)
	return site + s.hide(address[len(site):])
}

// reveal returns the text to enter, and remembers to hide whatever is secret in it.
func (s *secrets) reveal(text string, reveal tool.Reveal) (string, error) {
	if reveal == nil {
		return text, nil
	}
	revealed, err := reveal(text)
	if err != nil || revealed == text {
		return revealed, err
	}
	if revealed, err = toolarg.Typeable(revealed); err != nil {
		return "", err
	}
	for _, key := range []string{"\n", "\t"} {
		if strings.Count(revealed, key) != strings.Count(text, key) {
			return "", errors.New("the secret holds a newline or tab, which would press a key that was not approved")
		}
	}
	value, standIn := []rune(revealed), []rune(text)
	for len(value) > 0 && len(standIn) > 0 && value[0] == standIn[0] {
		value, standIn = value[1:], standIn[1:]
	}
	for len(value) > 0 && len(standIn) > 0 && value[len(value)-1] == standIn[len(standIn)-1] {
		value, standIn = value[:len(value)-1], standIn[:len(standIn)-1]
	}
	s.add(&s.revealed, scrub.Secret{Value: string(value), StandIn: string(standIn)})
	return revealed, nil
}
