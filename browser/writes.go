package browser

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"time"

	"chaperone/agent/tool"
	"chaperone/browser/internal/chrome"
	"chaperone/browser/internal/page"
	"chaperone/browser/internal/write"
)

const (
	// lateLimit is how long after a step a request still counts as set off by it.
	lateLimit = 10 * time.Second
	// soonLimit is how long after a step a request counts as its own even if no timer of
	// the step's made it: the end of an animation and a worker's answer leave no trace.
	soonLimit = 1500 * time.Millisecond
	// maxOwn bounds the kinds of request that pages are known to make by themselves.
	maxOwn = 1000
)

// A cause is a step, as that which sets requests off. Its last fields need the gate's mu.
type cause struct {
	// ctx is Act's, by which the run is asked.
	ctx     context.Context
	holds   bool
	browser *page.Browser
	// doc is the page that the step began on, if there was one.
	doc     *page.Doc
	address string
	target  tool.Target
	// earlier is the unasked step before an approved one. What its timers send is still its own.
	earlier *cause
	// sites are those that the step has been judged for going to. A frame's is not among them.
	sites []string
	// passwords are the page's, of any length.
	passwords []string
	// opens marks a step that only goes to a page, and looks one that only scrolls or points.
	opens, looks bool
	// inHistory marks Back and Forward.
	inHistory bool
	// loadsUntil is set in a look at a page that an approved step has opened. Until
	// then the yes covers what pages send as they load, though nothing else.
	loadsUntil time.Time
	// endGuard ends the step's need to have closing tabs guarded.
	endGuard func()

	// ended is zero until Act returns.
	ended time.Time
	// navigated says that a tab has asked for another page since.
	navigated bool
}

// A gate holds the requests that may change something, until the run has judged
// them. It is safe for concurrent use.
type gate struct {
	mu    sync.Mutex
	cause *cause
	// own counts the requests that pages have made by themselves, by their signatures.
	own      map[string]int
	declined []*declined
	// last is closed once the latest request to be held has had its answer. It is nil before the first.
	last chan struct{}
	// outcomes are those of the requests that were judged, and wait for the next result.
	outcomes []outcome
}

// watchWrites makes the plan's step the cause of what pages send from now on.
func (p *plan) watchWrites(ctx context.Context, passwords []string) {
	g, effect := &p.gate, p.target.Effect
	c := &cause{
		ctx: ctx, holds: tool.HoldsWrites(ctx), browser: p.browser, doc: p.tab.Shown(), address: p.tab.Info().URL, target: p.target, passwords: passwords,
		sites: []string{tool.SiteOf(p.tab.Info().URL)},
		opens: effect == tool.Open || effect == tool.Revisit || effect == tool.CloseTab, looks: p.lookOnly,
	}
	if steps, _ := p.historySteps(); steps != 0 {
		c.inHistory = true
	}
	if site := tool.SiteOf(p.target.Destination); effect == tool.Open || site != p.target.Site {
		c.sites = append(c.sites, site)
	}
	g.mu.Lock()
	earlier := g.liveCause()
	g.noteLeftPages()
	g.mu.Unlock()
	switch {
	case !tool.IsSupervised(ctx) || c.looks && p.target.Gesture == "" && !c.opens:
		return
	case !c.looks || earlier == nil:
	case earlier.holds:
		c.loadsUntil = earlier.loadsUntil
	case earlier.opens || earlier.doc != c.doc:
		c.loadsUntil = earlier.ended.Add(lateLimit)
	default: // a look must not make the user be asked twice about a step that they approved
		return
	}
	if !c.holds && earlier != nil && earlier.holds && !earlier.opens && earlier.doc == c.doc {
		c.earlier = earlier
	}
	if (c.holds || c.earlier != nil) && !c.opens && !c.looks && p.tab.Err() == nil {
		p.tab.TraceCauses(ctx, p.inputDoc())
	}
	c.endGuard = p.browser.Chrome().GuardClosing(ctx)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.cause, p.cause = c, c
}

func (p *plan) endWatch() {
	p.gate.mu.Lock()
	defer p.gate.mu.Unlock()
	if p.cause != nil {
		p.cause.ended = time.Now()
		p.cause.endGuard()
	}
}

// liveCause needs mu.
func (g *gate) liveCause() *cause {
	if g.cause.isLive() {
		return g.cause
	}
	return nil
}

func (c *cause) isLive() bool {
	return c != nil && (c.ended.IsZero() || time.Since(c.ended) < lateLimit)
}

// causeOf returns the step that a request is put down to, or nil.
func (g *gate) causeOf(r *chrome.Request) *cause {
	g.mu.Lock()
	c := g.liveCause()
	unsure := c != nil && !c.ended.IsZero() && c.earlier.isLive() && !r.Document
	g.mu.Unlock()
	if unsure && c.browser.Unprompted(r.ID) {
		return c.earlier
	}
	return c
}

// handOver lets all through, since what follows is the user's own doing.
func (g *gate) handOver() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.cause, g.declined = nil, nil
}

// holding reports whether a request waits for its answer.
func (g *gate) holding() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	select {
	case <-g.last:
		return false
	default:
		return g.last != nil
	}
}

// await returns once no request waits, and reports whether one did.
func (g *gate) await(ctx context.Context) (waited bool) {
	for g.holding() && ctx.Err() == nil {
		g.mu.Lock()
		last := g.last
		g.mu.Unlock()
		select {
		case <-last:
		case <-ctx.Done():
		}
		waited = true
	}
	return waited
}

// inTurn waits for the requests that were held before, and has later ones wait until done.
func (g *gate) inTurn() (done func()) {
	mine := make(chan struct{})
	g.mu.Lock()
	before := g.last
	g.last = mine
	g.mu.Unlock()
	if before != nil {
		<-before
	}
	return func() { close(mine) }
}

// screen is [chrome.Options.Gate].
func (s *Set) screen(r *chrome.Request) {
	g := &s.gate
	method := write.Method(r.Method, r.URL, r.Header)
	reads := write.Safe(method)
	if reads && !r.Document {
		_ = r.Send() // a refusal has been noted
		return
	}
	c := g.causeOf(r)
	top := c != nil && r.IsTop()
	leaves := top && c.holds && !slices.Contains(c.sites, r.URL.Host)
	var parsed write.Request
	if !reads {
		contentType, body := r.Content()
		parsed = write.Parse(method, r.URL, contentType, body, r.Beacon)
	}
	fate := s.fateOf(r, parsed, c)
	if top {
		g.mu.Lock()
		c.navigated = true
		g.mu.Unlock()
	}
	switch {
	case fate == dropped:
		r.Drop()
		g.note(outcome{target: tool.Target{Write: &tool.Write{Request: s.requestWords(parsed)}}, failure: errDeclinedBefore})
	case fate == judged || leaves:
		s.judge(r, parsed, c, leaves)
	case top: // a page that is left takes its held requests with it
		g.await(context.Background())
		fallthrough
	default:
		_ = r.Send()
	}
}

// A fate is what the gate does with a request.
type fate int

const (
	sent fate = iota
	judged
	dropped
)

// fateOf decides on a request that comes while a cause is live, or with nil while none is.
func (s *Set) fateOf(r *chrome.Request, parsed write.Request, c *cause) fate {
	g := &s.gate
	if parsed.Method == "" || parsed.Reads() || r.Document && parsed.Bland() && c != nil && searches(c.target) {
		return sent
	}
	signature, bland := parsed.Signature(), parsed.Bland() && !r.Document
	g.mu.Lock()
	declined, retry, seen := g.comesAfterNo(r), g.isRetry(parsed, c), g.own[signature]
	navigated, late := c != nil && c.navigated, c != nil && !c.ended.IsZero() && time.Since(c.ended) > soonLimit
	g.mu.Unlock()
	if retry {
		return dropped
	} else if seen > 1 || seen > 0 && bland || parsed.Reports() && (!declined || !r.Beacon) {
		return sent
	}
	// A page that has had no input does what it would for any visitor.
	byItself := c == nil || time.Now().Before(c.loadsUntil) || c.opens && (navigated || late || !c.movedWithinPage()) || navigated && (c.doc == nil || c.doc.AwaitGone()) ||
		c.looks && !slices.Contains(c.sites, r.URL.Host) && r.URL.Host != c.target.Site
	switch {
	case declined && (byItself || r.Beacon && c.holds || c.looks):
		return dropped
	case c != nil && (!bland || declined || !byItself && (!late || !c.holds || !c.browser.Unprompted(r.ID))):
		return judged
	case s.activeTakeOver() == nil && r.Method == http.MethodPost && !r.Document:
		g.noteOwn(signature)
	}
	return sent
}

// movedWithinPage reports whether the step has gone to another place in the same page, as Back can. To the page that is input.
func (c *cause) movedWithinPage() bool {
	return c.doc != nil && !c.doc.AwaitGone() && (c.inHistory || c.doc.Tab().Info().URL != c.address)
}

var searchLabel = regexp.MustCompile(`(?i)^(search|find|suchen?|rechercher|buscar|pesquisar|cerca|zoeken|szukaj|hledat|sök|søg|hae|поиск|найти|пошук|検索|搜索|搜尋|검색)$`)

// searches reports whether a step sends a form for searching.
func searches(t tool.Target) bool {
	return t.Effect == tool.SubmitForm && (t.Role == "searchbox" || searchLabel.MatchString(cmp.Or(t.Submit, t.Name)))
}

func (g *gate) noteOwn(signature string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.own == nil || len(g.own) >= maxOwn {
		g.own = map[string]int{}
	}
	g.own[signature]++
}
