package page

import (
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

const maxMarkup = 4_000_000

// Markup is a tab's top document, without its frames and shadow trees.
type Markup struct {
	HTML      string
	Passwords []string
	TooLong   bool
}

// Markup reads the document as an onlooker does. It is not yet fit to leave the program.
func (t *Tab) Markup(ctx context.Context) (Markup, error) {
	ctx = Patiently(ctx)
	m, err := onMain(ctx, t, func(d *Doc) (Markup, error) {
		return call[Markup](ctx, d, "markup", struct {
			Limit int `json:"limit"`
		}{maxMarkup})
	})
	if m.TooLong {
		err = errors.New("the page has more than four million characters")
	}
	return m, err
}

// Scrubbed returns the HTML with hide applied to all its words. They are decoded
// first, as a secret has many spellings in HTML.
func (m Markup) Scrubbed(hide func(string) string) (string, error) {
	root, err := html.ParseWithOptions(strings.NewReader(m.HTML), html.ParseOptionEnableScripting(false))
	if err != nil {
		return "", err
	}
	var texts []*html.Node
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			texts = append(texts, n)
		}
		if n.Type != html.ElementNode {
			n.Data = hide(n.Data)
		}
		password := slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "type" && strings.EqualFold(a.Val, "password") })
		// A srcdoc is a document of its own, whose passwords were not looked for.
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "srcdoc" || password && a.Key == "value" })
		for i := range n.Attr {
			n.Attr[i].Val = hide(n.Attr[i].Val)
		}
	}
	hideAcross(texts, hide)
	var out strings.Builder
	if err := html.Render(&out, root); err != nil {
		return "", err
	}
	return out.String(), nil
}

// hideAcross hides the secrets that markup splits. A stand-in goes where its secret began.
func hideAcross(texts []*html.Node, hide func(string) string) {
	var joined strings.Builder
	for _, n := range texts {
		joined.WriteString(n.Data)
	}
	whole := joined.String()
	spans := secretsIn(whole, 0, hide)
	start, done := 0, 0
	for _, n := range texts {
		end := start + len(n.Data)
		var kept strings.Builder
		for ; len(spans) > 0 && spans[0].Start < end; spans = spans[1:] {
			kept.WriteString(whole[done:spans[0].Start] + hide(whole[spans[0].Start:spans[0].End]))
			done = spans[0].End
		}
		if done < end {
			kept.WriteString(whole[done:end])
			done = end
		}
		n.Data, start = kept.String(), end
	}
}
