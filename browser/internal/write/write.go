// Package write tells a request that may change something on a site from one that
// only reads or reports. It goes by the names that sites give their requests,
// and takes one that it does not recognise for a write.
package write

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A Request is one of a page's, taken apart.
type Request struct {
	Method string
	URL    *url.URL
	// Fields are those of the address, then those of the body.
	Fields []Field
	// Operations say what is asked for, where one address serves many purposes.
	Operations []string

	beacon bool
}

// Method returns the method that a server would act on. A header or the address can
// name another than the one that is sent, and many servers go by that.
func Method(sent string, u *url.URL, header func(name string) string) string {
	if sent == http.MethodDelete || sent == http.MethodOptions { // a preflight has the address of what follows it
		return sent
	}
	for _, named := range []string{header("X-HTTP-Method-Override"), header("X-HTTP-Method"), header("X-Method-Override"), u.Query().Get("_method")} {
		if changingMethod.MatchString(named) {
			return strings.ToUpper(named)
		}
	}
	return sent
}

// Safe reports whether a method is meant to change nothing.
func Safe(method string) bool {
	return method == http.MethodGet || method == http.MethodHead || method == http.MethodOptions
}

// Parse takes a request apart. A beacon is one that the page sends with no way to read the answer.
func Parse(method string, u *url.URL, contentType string, body []byte, beacon bool) Request {
	r := Request{Method: method, URL: u, beacon: beacon, Fields: slices.Concat(formFields(u.RawQuery), bodyFields(contentType, body))}
	for _, f := range r.Fields {
		switch name := lastName(f.Name); {
		case operationField.MatchString(name) && operationName.MatchString(f.Value):
			r.Operations = append(r.Operations, f.Value)
		case bracketedOperation.MatchString(f.Name):
			r.Operations = append(r.Operations, bracketedOperation.FindStringSubmatch(f.Name)[1])
		case name == "query":
			if found := mutationName.FindStringSubmatch(f.Value); found != nil {
				r.Operations = append(r.Operations, found[1])
			}
		}
	}
	r.Operations = slices.Compact(r.Operations)
	return r
}

var (
	operationField     = regexp.MustCompile(`^(_?method|action|call|cmd|command|do|intent|op|operation|operationname|mediado)$`)
	changingMethod     = regexp.MustCompile(`(?i)^(put|patch|merge|delete)$`)
	operationName      = regexp.MustCompile(`^[A-Za-z][\w./:-]{0,60}$`)
	bracketedOperation = regexp.MustCompile(`^(?:do|action)\[(\w+)\]$`)
	mutationName       = regexp.MustCompile(`\bmutation\b[^{]*\{\s*(?:\w+\s*:\s*)?(\w+)`)
	wordPattern        = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+|2fa`)
	identifier         = regexp.MustCompile(`^\d+$|\d.*\d|^.{25,}$`)
)

// lastName returns the innermost part of a field's name, in lower case.
func lastName(name string) string { return strings.ToLower(name[strings.LastIndex(name, ".")+1:]) }

func wordsOf(texts ...string) []string {
	return strings.Fields(strings.ToLower(strings.Join(wordPattern.FindAllString(strings.Join(texts, " "), -1), " ")))
}

// Words returns those of the path, of the operations, and of the fields that are switched on.
func (r Request) Words() []string {
	named := slices.Concat([]string{r.URL.Path}, r.Operations)
	for _, f := range r.Fields {
		if name := lastName(f.Name); slices.Contains([]string{"1", "true", "on"}, f.Value) && deletes.MatchString(name) || deletes.MatchString(name) && strings.EqualFold(f.Value, name) {
			named = append(named, name)
		}
	}
	return wordsOf(named...)
}

var deletes = regexp.MustCompile(`^_?(is_?)?(delete|destroy|remove|trash)`)

// Kind returns the method, the shape of the path and the operations.
func (r Request) Kind() string {
	segments := strings.Split(r.URL.EscapedPath(), "/")
	for i, segment := range segments {
		if identifier.MatchString(segment) {
			segments[i] = "*"
		}
	}
	kind := r.Method + " /" + strings.TrimPrefix(strings.Join(segments, "/"), "/")
	if len(r.Operations) > 0 {
		kind += " (" + strings.Join(r.Operations[:min(len(r.Operations), 3)], ", ") + ")"
	}
	return kind
}

var (
	changingPart = regexp.MustCompile(`[\w-]*\d[\w.:-]*`)
	timeOrID     = regexp.MustCompile(`\d{10,}|[\da-f-]{20,}|\d{4}-\d\d-\d\dT[\d:.]+`)
)

// Signature is the same for each round of a page's polling, whose cursors and times change.
func (r Request) Signature() string {
	return r.URL.Host + " " + r.Kind() + " " + changingPart.ReplaceAllString(r.beginning(), "0")
}

// Identity is the same for a request and a later try of it.
func (r Request) Identity() string {
	if r.URL == nil {
		return ""
	}
	return r.Method + " " + r.URL.Host + r.URL.Path + " " + timeOrID.ReplaceAllString(r.beginning(), "0")
}

func (r Request) beginning() string {
	var b strings.Builder
	for _, f := range r.Fields[:min(len(r.Fields), 50)] {
		b.WriteString(f.Name + "=" + f.Value[:min(len(f.Value), 200)] + "&")
	}
	return b.String()
}
