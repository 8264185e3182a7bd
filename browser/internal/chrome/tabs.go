package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"chaperone/internal/blocking"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
)

// A tabGuard guards chosen tabs of the user's browser, each through a session
// of its own. The browser holds every new tab until it is known whether a
// guarded one opened it; the user's are let go at once.
type tabGuard struct {
	browser session
	checker *checker

	mu sync.Mutex
	// guarded holds, for each target, a wait that ends once it is guarded.
	guarded map[proto.TargetTargetID]func() error
	// origins are those of the guarded documents. A shared worker belongs to no
	// one tab, so it is guarded if it starts for one of these.
	origins map[string]bool
}

type attachment struct {
	SessionID  proto.TargetSessionID
	TargetInfo struct {
		TargetID, OpenerID proto.TargetTargetID
		Type, URL          string
	}
	WaitingForDebugger bool
}

func guardTabs(ctx context.Context, browser session, c *checker) (*tabGuard, error) {
	g := &tabGuard{browser: browser, checker: c, guarded: map[proto.TargetTargetID]func() error{}, origins: map[string]bool{}}
	c.closing = &closingGuard{browser: browser, checker: c, frames: map[proto.PageFrameID]bool{}}
	browser.claim(browser.id, func(event *cdp.Event) { g.handle(browser, event) })
	err := errors.Join(c.closing.setPatterns(ctx, false), proto.TargetSetAutoAttach{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true,
		Filter: proto.TargetTargetFilter{{Type: "page"}, {Type: "shared_worker"}},
	}.Call(session{browser.link, ctx, browser.id}))
	if err != nil {
		return nil, fmt.Errorf("the browser cannot be guarded (%w); use a current Chrome, Chromium or Edge", err)
	}
	return g, nil
}

func (g *tabGuard) adopt(ctx context.Context, id proto.TargetTargetID) error {
	g.mu.Lock()
	wait := g.guarded[id]
	if wait == nil {
		wait = sync.OnceValue(func() error {
			attached, err := proto.TargetAttachToTarget{TargetID: id, Flatten: true}.Call(g.browser)
			if err != nil {
				return err
			}
			return g.watch(g.claim(attached.SessionID), "page")
		})
		g.guarded[id] = wait
	}
	g.mu.Unlock()
	_, err := blocking.Call(ctx, func() (struct{}, error) { return struct{}{}, wait() })
	return err
}

func (g *tabGuard) claim(id proto.TargetSessionID) session {
	s := session{g.browser.link, g.browser.ctx, id}
	s.claim(id, func(event *cdp.Event) { g.handle(s, event) })
	return s
}

// handle runs on the link's reading goroutine.
func (g *tabGuard) handle(from session, event *cdp.Event) {
	if paused, ok := readPaused(event); ok {
		g.paused(g.checker.newRequest(from, paused))
	}
	var a attachment
	switch event.Method {
	case "Target.detachedFromTarget":
		if json.Unmarshal(event.Params, &a) == nil {
			from.claim(a.SessionID, nil)
		}
	case "Target.attachedToTarget":
		if json.Unmarshal(event.Params, &a) == nil {
			g.attached(from, a)
		}
	}
}

func (g *tabGuard) paused(r *Request) {
	if r.session.id == g.browser.id {
		go g.checker.closing.answer(r)
		return
	}
	if r.Document {
		g.mu.Lock()
		g.origins[originOf(r.paused.Request.URL)] = true
		g.mu.Unlock()
	}
	g.checker.closing.note(r)
	go g.checker.answer(r)
}

func (g *tabGuard) attached(parent session, a attachment) {
	s, info := g.claim(a.SessionID), a.TargetInfo
	g.mu.Lock()
	defer g.mu.Unlock()
	top := parent.id == g.browser.id
	ours := !top || g.guarded[info.OpenerID] != nil || info.Type == "shared_worker" && g.origins[originOf(info.URL)]
	switch {
	case top && !a.WaitingForDebugger && g.guarded[info.TargetID] != nil: // adopt's own doing
		g.origins[originOf(info.URL)] = true
	case !ours:
		go func() {
			_ = proto.RuntimeRunIfWaitingForDebugger{}.Call(s) // the tab may be gone
			_ = proto.TargetDetachFromTarget{SessionID: s.id}.Call(parent)
		}()
	default:
		g.checker.closing.noteFrame(proto.PageFrameID(info.TargetID))
		wait := sync.OnceValue(func() error { return g.watch(s, info.Type) })
		if top {
			g.guarded[info.TargetID] = wait
		}
		go wait() //nolint:errcheck // a target that cannot be guarded is never resumed
	}
}

// originOf reads a URL as the browser wrote it. All that have no host share one origin.
func originOf(address string) string {
	u, err := url.Parse(strings.TrimPrefix(address, "blob:"))
	if err != nil || u.Host == "" {
		return ""
	}
	return origin(u)
}

// watch intercepts a target's requests and those of its children, and then lets it run.
func (g *tabGuard) watch(s session, kind string) error {
	// A dedicated worker's requests pass through the frame that made it.
	if kind != "worker" && kind != "worklet" {
		err := errors.Join(intercept(s), proto.TargetSetAutoAttach{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true}.Call(s))
		if err != nil {
			return err
		}
	}
	// The answer comes from the page, which may be busy for ever.
	go proto.RuntimeRunIfWaitingForDebugger{}.Call(s) //nolint:errcheck // it fails only if the target is gone
	return nil
}
