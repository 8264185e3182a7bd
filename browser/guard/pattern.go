package guard

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A pattern is matched part by part, so that a "*" in its host can never be
// satisfied by a URL's path, query or user name.
type pattern struct {
	text string // as the user wrote it
	// scheme is empty in a pattern for a host.
	scheme, host, path string
	// port is empty for the scheme's own.
	port       string
	subdomains bool
	// upgrades makes a pattern for an http site cover its https twin, which the
	// browser tries first when it follows a link.
	upgrades bool
}

// compileAll reads a list. The patterns of a broad one stand for whole sites,
// where the others admit no more than they say.
func compileAll(setting string, texts []string, broad bool) ([]pattern, error) {
	var out []pattern
	for _, text := range texts {
		p, err := compile(strings.TrimSpace(text), broad)
		if err != nil {
			return nil, fmt.Errorf("%s cannot hold %.100q: %w", setting, text, err)
		}
		out = append(out, p)
	}
	return out, nil
}

func compile(text string, broad bool) (pattern, error) {
	p := pattern{text: text, path: "*", upgrades: broad}
	rest := text
	if scheme, after, whole := strings.Cut(text, "://"); whole {
		p.scheme, rest = strings.ToLower(scheme), after
		if !slices.ContainsFunc([]string{"http", "https", "ws", "wss"}, func(s string) bool { return glob(p.scheme, s) }) {
			return p, errors.New("the browser opens only web addresses; start it with https://, http:// or *://")
		}
	}
	authority, path := rest, ""
	if i := strings.IndexAny(rest, "/?#"); i >= 0 {
		authority, path = rest[:i], rest[i:]
	}
	switch _, notRange := netip.ParsePrefix(text); {
	case notRange == nil:
		return p, errors.New("address ranges are written with *, as in 192.168.*")
	case strings.ContainsFunc(text, unicode.IsSpace) || strings.Contains(authority, ","):
		return p, errors.New("it holds a space or a comma; make each pattern an item of its own")
	case strings.ContainsFunc(text, func(r rune) bool { return r != '\'' && unicode.Is(unicode.Quotation_Mark, r) }):
		return p, errors.New("it holds a quotation mark; remove that, or write it as an address does, such as %22")
	case strings.Contains(authority, "@"):
		return p, errors.New("a user name is never matched; remove the part up to the @")
	case strings.Contains(path, "#"):
		return p, errors.New("the part after # never reaches a server; remove it")
	case path == "" || path == "/" || path == "/*":
		// An address pasted from the browser means the site, not its front page alone.
	case p.scheme == "":
		return p, fmt.Errorf("a pattern with a path needs a scheme, as in %q", "*://"+text)
	case strings.HasPrefix(p.scheme, "ws"):
		return p, errors.New("the path of a WebSocket cannot be seen; give only its host and port")
	default:
		path, query, hasQuery := strings.Cut(path, "?")
		if p.path = plainPath(unescape("/" + strings.TrimPrefix(path, "/"))); hasQuery {
			p.path += "?" + unescape(query)
		}
	}
	if err := p.setAuthority(authority); err != nil {
		return p, fmt.Errorf("%w; write a pattern such as example.com, *.example.com or localhost:8080", err)
	}
	p.subdomains = broad && p.scheme == "" && !strings.Contains(p.host, "*")
	return p, nil
}

func (p *pattern) setAuthority(authority string) (err error) {
	if addr, err := netip.ParseAddr(authority); err == nil && addr.Is6() {
		authority = "[" + authority + "]"
	}
	host, port := splitPort(authority)
	if !strings.Contains(host, "*") {
		p.host, err = parseHost(host)
	} else if p.host, err = parseName(host); err == nil {
		for label := range strings.SplitSeq(p.host, ".") {
			if strings.HasPrefix(label, "xn--") && strings.Contains(label, "*") {
				err = errors.New("a * cannot share a part of the name with letters outside ASCII")
			}
		}
	}
	if err == nil {
		err = checkPossible(p.host)
	}
	switch {
	case err != nil:
	case port == "" && (p.scheme == "" || strings.HasSuffix(host, "*")):
		p.port = "*"
	case port == "" || strings.Contains(port, "*") && strings.Trim(port, "0123456789*") == "":
		p.port = port
	default:
		p.port, err = parsePort(port)
	}
	return err
}

// checkPossible refuses a host that can be written in an address, but that no site
// has. Bullets, dashes and stars come along when a list is copied from a document.
func checkPossible(host string) error {
	name, _ := names.ToUnicode(host) // on failure it stays as it is
	if i := strings.IndexFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII && (unicode.IsPunct(r) && !strings.ContainsRune("·・", r) || unicode.In(r, unicode.Sm, unicode.Sk))
	}); i >= 0 {
		return fmt.Errorf("no host's name holds %q", []rune(name[i:])[0])
	}
	if strings.HasPrefix(host, "-") || strings.HasSuffix(host, "-") {
		return errors.New(`no host's name starts or ends with a dash; in a list, put a space after the "-"`)
	}
	if !isAddressPattern(host) {
		return nil
	}
	parts := strings.Split(host, ".")
	if len(parts) > 4 || slices.ContainsFunc(parts, func(part string) bool {
		n, err := strconv.ParseUint(part, 10, 8)
		return !strings.Contains(part, "*") && (err != nil || strconv.FormatUint(n, 10) != part)
	}) {
		return errors.New("an address has four numbers up to 255, with no zeros before them")
	}
	return nil
}

func isAddressPattern(host string) bool {
	return strings.Trim(host, "0123456789.*") == "" && strings.Trim(host, ".*") != ""
}

func matchAny(patterns []pattern, u *url.URL) bool {
	return slices.ContainsFunc(patterns, func(p pattern) bool { return p.match(u) })
}

// match takes a canonical URL.
func (p pattern) match(u *url.URL) bool {
	if plain := *u; p.upgrades && port(u) == "443" && u.Port() == "" {
		if plain.Scheme = strings.TrimSuffix(u.Scheme, "s"); p.match(&plain) {
			return true
		}
	}
	// A WebSocket begins as a request to the same site, so the site's patterns cover it.
	web := strings.Replace(u.Scheme, "ws", "http", 1)
	if p.scheme != "" && !glob(p.scheme, u.Scheme) && !glob(p.scheme, web) {
		return false
	}
	if p.port == "" && u.Port() != "" || p.port != "" && !glob(p.port, port(u)) {
		return false
	}
	return p.matchHost(u.Hostname()) && p.matchPath(u)
}

func (p pattern) matchHost(host string) bool {
	// 192.168.* means addresses, and anyone can register 192.168.example.com.
	if _, err := netip.ParseAddr(host); err != nil && isAddressPattern(p.host) {
		return false
	}
	parent, starred := strings.CutPrefix(p.host, "*.")
	return glob(p.host, host) || starred && glob(parent, host) || p.subdomains && strings.HasSuffix(host, "."+p.host)
}

// matchPath compares the decoded path, as a server would read it.
func (p pattern) matchPath(u *url.URL) bool {
	if u.Path == "" {
		return p.path == "*"
	}
	path := plainPath(u.Path)
	return glob(p.path, path) || glob(p.path, path+"?"+unescape(u.RawQuery))
}

func plainPath(path string) string {
	path = removeDots(strings.ReplaceAll(path[1:], `\`, "/"))
	for strings.Contains(path, "//") {
		path = strings.ReplaceAll(path, "//", "/")
	}
	return path
}

// glob reports whether text is the pattern with anything in place of each "*".
func glob(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	if len(parts) == 1 {
		return pattern == text
	}
	text, ok := strings.CutPrefix(text, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, text, ok = strings.Cut(text, part)
		}
	}
	return ok && strings.HasSuffix(text, parts[len(parts)-1])
}
