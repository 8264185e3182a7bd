// Package page works the tabs of a running browser over the DevTools protocol:
// it follows what they do, measures their elements and sends them input. It
// words nothing for a model and judges nothing; package browser does both.
package page

import (
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"chaperone/browser/internal/chrome"
)

// Options say how to work a browser.
type Options struct {
	// Launched says that the browser is ours, and not the user's.
	Launched bool
	// Headless gives every tab a fixed viewport.
	Headless bool
	// SilenceLimit is how long a page may be silent before its script is stopped.
	SilenceLimit time.Duration
	// LastTab is the highest tab number that an earlier browser gave out.
	LastTab int
	// Secrets says what pictures and logs may not hold.
	Secrets Secrets
	// Admits is asked about each page that a frame shows, and must not wait. One
	// from a service worker or the browser's memory has passed no other check.
	Admits func(address string) bool
	// Holding reports whether a request waits for the user, which may keep its page from answering.
	Holding func() bool
}

// A Browser is the tabs of one running browser. It is safe for concurrent use.
type Browser struct {
	chrome  *chrome.Chrome
	options Options
	life    context.Context
	end     context.CancelCauseFunc
	// staging holds downloads until they are complete.
	staging string

	// mu guards the fields below, and those of every Tab and Doc.
	mu sync.Mutex
	// changed is closed and replaced after every event.
	changed   chan struct{}
	tabs      []*Tab
	lastTab   int
	sessions  map[proto.TargetSessionID]*Tab
	downloads []*Download
	allowance allowance
	serial    int
	// takenOver says that the user has the browser, and handedBack when they last gave it back.
	takenOver  bool
	handedBack time.Time
}

// Attach starts to follow a browser, which it then owns.
func Attach(ctx context.Context, c *chrome.Chrome, options Options) (*Browser, error) {
	b := &Browser{
		chrome: c, options: options, lastTab: options.LastTab,
		changed: make(chan struct{}), sessions: map[proto.TargetSessionID]*Tab{},
	}
	b.life, b.end = context.WithCancelCause(context.Background())
	events := c.Rod.Context(b.life).Event()
	go func() {
		for message := range events {
			b.handle(message)
		}
		b.end(ErrGone)
	}()
	if err := b.begin(ctx); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

func (b *Browser) begin(ctx context.Context) (err error) {
	// The user's own downloads go where they always do.
	behavior := proto.BrowserSetDownloadBehavior{Behavior: proto.BrowserSetDownloadBehaviorBehaviorDefault, EventsEnabled: true}
	if b.staging, err = os.MkdirTemp(b.Chrome().TempDir, "chaperone-downloads-"); err != nil {
		return err
	}
	if b.options.Launched {
		behavior.Behavior, behavior.DownloadPath = proto.BrowserSetDownloadBehaviorBehaviorAllowAndName, b.staging
	}
	if err := behavior.Call(b.on(ctx, "")); err != nil {
		return err
	}
	targets, err := proto.TargetGetTargets{}.Call(b.on(ctx, ""))
	if err != nil {
		return err
	}
	b.update(func() {
		for _, info := range targets.TargetInfos {
			if t := b.track(info); t != nil && b.options.Launched && (info.URL == Blank || info.URL == "") {
				b.claim(t, true)
			}
		}
	})
	return nil
}

// Close ends a launched browser. In the user's, it closes the tabs that we opened.
func (b *Browser) Close() error {
	if !b.options.Launched {
		b.closeOwnTabs()
	}
	b.end(ErrGone)
	return errors.Join(b.chrome.Close(), os.RemoveAll(b.staging))
}

func (b *Browser) closeOwnTabs() {
	ctx, cancel := context.WithTimeout(b.life, 5*time.Second)
	defer cancel()
	defer b.chrome.GuardClosing(ctx)()
	for _, t := range b.Tabs() {
		if t.Info().Own {
			_ = t.Close(ctx) // it may have closed itself
		}
	}
	// Nothing says when a closed page's last requests have reached the guard, which ends with the connection.
	const lastRequests = 500 * time.Millisecond
	b.await(ctx, lastRequests, func() bool { return false })
}

// Gone reports whether the browser has died or been closed.
func (b *Browser) Gone() bool {
	select {
	case <-b.chrome.Done():
		return true
	default:
		return b.life.Err() != nil
	}
}

// Chrome returns the browser beneath.
func (b *Browser) Chrome() *chrome.Chrome { return b.chrome }

// LastTab returns the highest tab number given out.
func (b *Browser) LastTab() int { return locked(b, func() int { return b.lastTab }) }

// Tabs lists the open tabs, oldest first, whoever opened them.
func (b *Browser) Tabs() []*Tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	tabs := slices.DeleteFunc(slices.Clone(b.tabs), func(t *Tab) bool { return t.hidden })
	for _, t := range tabs {
		// Numbered only now, so that a throwaway tab leaves no gap.
		if t.info.ID == "" {
			b.lastTab++
			t.info.ID = strconv.Itoa(b.lastTab)
		}
	}
	return tabs
}

// NewTab opens a blank tab. A hidden one is never listed, and opens no popups.
func (b *Browser) NewTab(ctx context.Context, hidden bool) (*Tab, error) {
	return b.create(ctx, proto.TargetCreateTarget{URL: Blank, Background: hidden}, hidden)
}

func (b *Browser) create(ctx context.Context, request proto.TargetCreateTarget, hidden bool) (*Tab, error) {
	// Giving up half way would leave a tab that nobody closes.
	creating, cancel := context.WithTimeout(context.WithoutCancel(ctx), b.options.SilenceLimit)
	defer cancel()
	created, err := request.Call(b.on(creating, ""))
	if err != nil {
		return nil, err
	}
	var t *Tab
	b.update(func() {
		t = b.track(&proto.TargetTargetInfo{TargetID: created.TargetID, Type: proto.TargetTargetInfoTypePage, URL: Blank})
		t.hidden = hidden
		b.claim(t, true)
	})
	if err := t.Ready(ctx); err != nil {
		return nil, errors.Join(err, t.Close(creating))
	}
	b.Tabs()
	return t, nil
}

// track returns the Tab of a target, or nil if it is no tab. It needs mu.
func (b *Browser) track(info *proto.TargetTargetInfo) *Tab {
	if info.Type != proto.TargetTargetInfoTypePage || info.Subtype != "" || isPrintDialog(info.URL) {
		return nil
	}
	if t := b.tab(info.TargetID); t != nil {
		return t
	}
	t := newTab(b, info)
	b.tabs = append(b.tabs, t)
	return t
}

func (b *Browser) tab(id proto.TargetTargetID) *Tab {
	if i := slices.IndexFunc(b.tabs, func(t *Tab) bool { return t.target == id }); i >= 0 {
		return b.tabs[i]
	}
	return nil
}

// claim makes a tab one that the agent may use, and starts to attach to it. It needs mu.
func (b *Browser) claim(t *Tab, own bool) {
	t.info.Own = t.info.Own || own
	if !t.info.Claimed {
		t.info.Claimed = true
		go t.attach()
	}
}

// update changes state under the lock, and wakes whoever waits on it.
func (b *Browser) update(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	close(b.changed)
	b.changed = make(chan struct{})
}

// await waits until a condition, which is read under the lock, holds. It
// reports false if the limit passes or the context ends first.
func (b *Browser) await(ctx context.Context, limit time.Duration, holds func() bool) bool {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	for {
		b.mu.Lock()
		done, changed := holds(), b.changed
		b.mu.Unlock()
		if done {
			return true
		}
		select {
		case <-changed:
		case <-timer.C:
			return false
		case <-ctx.Done():
			return false
		case <-b.life.Done():
			return false
		}
	}
}

// locked reads state under the lock.
func locked[T any](b *Browser, read func() T) T {
	b.mu.Lock()
	defer b.mu.Unlock()
	return read()
}

func (b *Browser) nextSerial() int {
	return locked(b, func() int {
		b.serial++
		return b.serial
	})
}
