package browser

import (
	"errors"
	"net/url"
	"slices"
	"time"

	"chaperone/browser/internal/chrome"
	"chaperone/browser/internal/page"
	"chaperone/browser/internal/write"
)

// leavingTime is how long a page that has been left can still send something.
const leavingTime = 2 * time.Second

var errDeclinedBefore = errors.New("the page tried again after a request was not allowed")

// A declined request keeps its page from sending the same later, or in another way.
type declined struct {
	// identity is the request's, and action that of the step that set it off.
	identity, action string
	site             string
	doc              *page.Doc
	address          string
	// left is when its page was first seen to be gone.
	left time.Time
}

// noteLeftPages needs the gate's mu.
func (g *gate) noteLeftPages() {
	for _, d := range g.declined {
		if d.left.IsZero() && (d.doc == nil || d.doc.Gone()) {
			d.left = time.Now()
		}
	}
}

// isRetry reports whether a request was declined before. Only the step that
// set it off then can do so again. It needs the gate's mu.
func (g *gate) isRetry(parsed write.Request, c *cause) bool {
	identity := parsed.Identity()
	return slices.ContainsFunc(g.declined, func(d *declined) bool {
		return d.identity == identity && (c == nil || c.opens || c.target.Action != d.action)
	})
}

// comesAfterNo reports whether a request may be from a page that has had one refused. It needs the gate's mu.
func (g *gate) comesAfterNo(r *chrome.Request) bool {
	g.noteLeftPages()
	from, err := url.Parse(r.Header("Referer"))
	return slices.ContainsFunc(g.declined, func(d *declined) bool {
		if d.site != r.URL.Host || d.left.IsZero() {
			return d.site == r.URL.Host
		}
		last, _ := url.Parse(d.address)
		another := err == nil && last != nil && len(from.Path) > 1 && from.RequestURI() != last.RequestURI()
		return time.Since(d.left) < leavingTime && !another
	})
}
