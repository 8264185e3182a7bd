package browser

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"chaperone/agent/tool"
	"chaperone/internal/plain"
	"chaperone/internal/toolarg"
)

const (
	hiddenPassword = "[password]"
	// Taking a shorter value out of every text would garble it, and show which it is.
	shortestSecret = 4
	maxSecrets     = 200
	// maxQuoted is how much of a name stands in a sentence, outside the wrapper.
	maxQuoted = 80
)

var wrapperTag = regexp.MustCompile(`(?i)<(\s*/?\s*page-content)`)

// wrap marks words from a page as data. The tags hold a hash of those words,
// which the words therefore cannot hold; and what looks like a tag is blunted.
func (s *Set) wrap(words string) string {
	words = plain.Text(strings.ReplaceAll(s.secrets.hide(words), "\t", "    "))
	words = wrapperTag.ReplaceAllString(words, "‹$1")
	sum := sha256.Sum256([]byte(words))
	return fmt.Sprintf("<page-content %x>\n%s\n</page-content %[1]x>", sum[:8], words)
}

// quote puts a short piece of a page, or of a call, into a sentence.
func (s *Set) quote(words string) string { return quoteAsIs(s.secrets.hide(words)) }

func quoteAsIs(words string) string {
	return "'" + wrapperTag.ReplaceAllString(plain.Line(plain.Clip(words, maxQuoted)), "‹$1") + "'"
}

// secrets are the passwords and revealed values that have been in a page, and
// that the page may show again anywhere. They are safe for concurrent use.
type secrets struct {
	mu       sync.Mutex
	known    []secret
	replacer *strings.Replacer
}

type secret struct{ value, standIn string }

func (s *secrets) addPasswords(values ...string) {
	for _, value := range values {
		s.add(secret{value, hiddenPassword})
	}
}

func (s *secrets) add(fresh secret) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(fresh.value) < shortestSecret || slices.ContainsFunc(s.known, func(k secret) bool { return k.value == fresh.value }) {
		return
	}
	// A page that makes up passwords cannot push out the user's secrets.
	if i := slices.IndexFunc(s.known, func(k secret) bool { return k.standIn == hiddenPassword }); i >= 0 && len(s.known) >= maxSecrets {
		s.known = slices.Delete(s.known, i, i+1)
	}
	s.known = append(s.known, fresh)
	var pairs []string
	// The longest goes first, as one may begin with another.
	for _, k := range slices.SortedFunc(slices.Values(s.known), func(a, b secret) int { return cmp.Compare(len(b.value), len(a.value)) }) {
		quoted := strconv.Quote(k.value)
		for _, form := range []string{
			k.value, quoted[1 : len(quoted)-1], url.QueryEscape(k.value), url.PathEscape(k.value),
			formEscape.Replace(url.QueryEscape(k.value)), componentEscape.Replace(url.QueryEscape(k.value)),
			html.EscapeString(k.value), base64.RawStdEncoding.EncodeToString([]byte(k.value)),
		} {
			pairs = append(pairs, form, k.standIn)
		}
	}
	s.replacer = strings.NewReplacer(pairs...)
}

// How a form, and encodeURIComponent, differ from url.QueryEscape.
var (
	formEscape      = strings.NewReplacer("%2A", "*", "~", "%7E")
	componentEscape = strings.NewReplacer("%2A", "*", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "+", "%20")
)

func (s *secrets) hide(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.replacer == nil {
		return text
	}
	return s.replacer.Replace(text)
}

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
	s.add(secret{string(value), string(standIn)})
	return revealed, nil
}
