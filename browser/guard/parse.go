package guard

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var defaultPorts = map[string]string{"http": "80", "https": "443", "ws": "80", "wss": "443"}

var (
	schemePrefix = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*):`)
	portPrefix   = regexp.MustCompile(`^[0-9]+($|[/\\?#])`)
	lineBreaks   = strings.NewReplacer("\t", "", "\n", "", "\r", "")
)

// neverHosts are schemes, even when what follows them looks like a port.
var neverHosts = []string{"http", "https", "ws", "wss", "about", "blob", "chrome", "data", "file", "javascript", "mailto", "sms", "tel"}

// Parse reads an address as Chromium would, and returns its one canonical
// spelling. With no scheme it means https. Schemes other than the web's are
// returned unread, for the checks to refuse.
func Parse(raw string) (*url.URL, error) {
	text := lineBreaks.Replace(strings.TrimFunc(raw, func(r rune) bool { return r <= ' ' }))
	scheme, rest := "https", text
	if m := schemePrefix.FindStringSubmatch(text); m != nil {
		word, after := strings.ToLower(m[1]), text[len(m[0]):]
		if slices.Contains(neverHosts, word) || !portPrefix.MatchString(after) && !strings.Contains(word, ".") {
			scheme, rest = word, after
		}
	} else if strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "//") {
		return nil, fmt.Errorf("%.100q is only a path; give the whole address, such as https://example.com/page", raw)
	}
	if defaultPorts[scheme] == "" {
		rest, fragment, _ := strings.Cut(rest, "#")
		return &url.URL{Scheme: scheme, Opaque: rest, Fragment: fragment}, nil
	}
	u, err := parseWeb(scheme, rest)
	if err != nil {
		return nil, fmt.Errorf("%.100q is not a web address: %w; give one such as https://example.com/page", raw, err)
	}
	return u, nil
}

func parseWeb(scheme, rest string) (*url.URL, error) {
	u := &url.URL{Scheme: scheme}
	rest, fragment, _ := strings.Cut(rest, "#")
	rest, query, hasQuery := strings.Cut(rest, "?")
	authority, path, _ := strings.Cut(strings.TrimLeft(strings.ReplaceAll(rest, `\`, "/"), "/"), "/")

	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		if name, password, _ := strings.Cut(authority[:at], ":"); password != "" {
			u.User = url.UserPassword(unescape(name), unescape(password))
		} else if name != "" {
			u.User = url.User(unescape(name))
		}
		authority = authority[at+1:]
	}
	host, port := splitPort(authority)
	host, err := parseHost(host)
	if err != nil {
		return nil, err
	}
	if u.Host = host; strings.Contains(host, ":") {
		u.Host = "[" + host + "]"
	}
	if port, err = parsePort(cmp.Or(port, defaultPorts[scheme])); err != nil {
		return nil, err
	}
	if port != defaultPorts[scheme] {
		u.Host += ":" + port
	}

	u.RawPath = escape(removeDots(path), unsafeInPath)
	u.Path = unescape(u.RawPath)
	u.RawQuery, u.ForceQuery = escape(query, unsafeInQuery), hasQuery && query == ""
	u.RawFragment = escape(fragment, unsafeInPath+"#")
	u.Fragment = unescape(u.RawFragment)
	return u, nil
}

func port(u *url.URL) string { return cmp.Or(u.Port(), defaultPorts[u.Scheme]) }

// removeDots resolves the "." and ".." of a path that lacks its first slash.
func removeDots(path string) string {
	var kept []string
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		switch unescape(segment) {
		case "..":
			kept = kept[:max(len(kept)-1, 0)]
		case ".":
		default:
			kept = append(kept, segment)
			continue
		}
		if i == len(segments)-1 {
			kept = append(kept, "")
		}
	}
	return "/" + strings.Join(kept, "/")
}

const (
	unsafeInPath  = "\"<>`{}|^\\%"
	unsafeInQuery = `"<>'`
)

var escaped = regexp.MustCompile(`%[0-9a-fA-F]{2}`)

// escape encodes the unsafe bytes, and leaves what is already encoded.
func escape(text, unsafe string) string {
	var out strings.Builder
	for i := range len(text) {
		c := text[i]
		encoded := c == '%' && escaped.MatchString(text[i:min(i+3, len(text))])
		if !encoded && (c <= ' ' || c >= 0x7f || strings.IndexByte(unsafe, c) >= 0) {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

// unescape decodes what is validly encoded, and leaves a stray "%" alone.
func unescape(text string) string {
	return escaped.ReplaceAllStringFunc(text, func(code string) string {
		decoded, _ := url.PathUnescape(code) // the expression admits only valid codes
		return decoded
	})
}
