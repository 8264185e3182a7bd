// Package chrome starts a guarded Chrome, Chromium or Edge, or connects to one
// that the user started.
package chrome

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"sync"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"

	"chaperone/browser/guard"
	_ "chaperone/browser/internal/chrome/norodflag" // must be initialised before rod
	"chaperone/browser/internal/proxy"
)

// Options say which browser to use. The zero value launches a headless one
// with a temporary profile and the default rules.
type Options struct {
	// Path is the program. If empty, the usual places are searched.
	Path   string
	Args   []string
	Headed bool
	// ProfileDir keeps sign-ins between runs. If empty, a temporary one is used.
	ProfileDir string
	// KeepSession keeps the cookies that would have ended with the profile's last browser.
	KeepSession bool
	// CDPURL, if set, is the loopback address of the user's own browser, or
	// Everyday, and the fields above are ignored.
	CDPURL string
	Guard  *guard.Guard
	// OnRefusal is told of each request of a page that the guard refuses,
	// before the page is. It is called from several goroutines at once.
	OnRefusal func(guard.Refusal)
	// Gate, if set, decides on each other request, in a goroutine of that request's own.
	Gate func(*Request)
}

// Chrome is a running browser. Its methods are safe for concurrent use.
type Chrome struct {
	// Rod is connected. Its Close would end the user's own browser: use Chrome's.
	Rod *rod.Browser
	// Notes are sentences for the user about how the browser was started.
	Notes []string
	// Temporary says that the profile will be deleted.
	Temporary bool
	// TempDir is a folder for temporary files that the browser can reach too.
	TempDir string

	link    *link
	checker *checker
	// tabs is nil in launch mode, where the whole browser is guarded.
	tabs *tabGuard
	// cleanups run in reverse order.
	cleanups []func() error
	closing  sync.Once
	closeErr error
}

// Start launches or connects to a browser. The context bounds only the start.
func Start(ctx context.Context, options Options) (*Chrome, error) {
	return start(ctx, options, proxy.System())
}

func start(ctx context.Context, options Options, network proxy.Network) (_ *Chrome, err error) {
	if options.Guard == nil {
		if options.Guard, err = guard.New(guard.Rules{}); err != nil {
			return nil, err
		}
	}
	c := &Chrome{checker: newChecker(options.Guard, network, options.OnRefusal), TempDir: os.TempDir()}
	c.checker.gate = options.Gate
	if options.CDPURL != "" {
		err = c.connect(ctx, options.CDPURL)
	} else {
		err = c.launch(ctx, options)
	}
	if err != nil {
		c.Close()
		if ctx.Err() != nil {
			return nil, fmt.Errorf("the browser did not start in time: %w", ctx.Err())
		}
		return nil, err
	}
	return c, nil
}

// attach hands the wire to rod, and returns a browser session for the guard.
func (c *Chrome) attach(ctx context.Context, w wire) (session, error) {
	life, end := context.WithCancel(context.Background())
	c.link = newLink(w)
	c.Rod = rod.New().Context(life).Client(c.link).NoDefaultDevice()
	go func() {
		<-c.link.done
		end()
	}()
	defer context.AfterFunc(ctx, func() { w.Close() })()
	if err := c.Rod.Connect(); err != nil {
		return session{}, err
	}
	own, err := proto.TargetAttachToBrowserTarget{}.Call(c.Rod)
	if err != nil {
		return session{}, err
	}
	return session{c.link, life, own.SessionID}, nil
}

// Call makes a DevTools call. Rod's own would keep the parameters of each session's calls, scripts too, for as long as the browser runs.
func (c *Chrome) Call(ctx context.Context, session, method string, params any) ([]byte, error) {
	return c.link.Call(ctx, session, method, params)
}

// Adopt puts a tab under the guard, with its frames, workers and popups. Call
// it before the agent works in the tab. In launch mode all tabs are guarded.
func (c *Chrome) Adopt(ctx context.Context, id proto.TargetTargetID) error {
	if c.tabs == nil {
		return nil
	}
	if err := c.tabs.adopt(ctx, id); err != nil {
		return fmt.Errorf("the tab cannot be guarded (%w); use another tab", err)
	}
	return nil
}

// GuardClosing has the guard cover what guarded tabs send as they close, until a
// while after done is called. In launch mode it always does.
func (c *Chrome) GuardClosing(ctx context.Context) (done func()) {
	if c.tabs == nil {
		return func() {}
	}
	return c.checker.closing.need(ctx)
}

// NoteFrame says that a frame is in a guarded tab. Once that has closed, the browser no longer tells.
func (c *Chrome) NoteFrame(id proto.PageFrameID) {
	if c.tabs != nil {
		c.checker.closing.noteFrame(id)
	}
}

// Unreachable says why the last connection to a URL's host failed, or returns
// nil. The browser itself knows only that its proxy let it down, and reports
// ERR_EMPTY_RESPONSE or ERR_TUNNEL_CONNECTION_FAILED.
func (c *Chrome) Unreachable(u *url.URL) error { return c.checker.failure(u) }

// Done is closed when the browser has died or disconnected. Close must still
// be called, to free the profile.
func (c *Chrome) Done() <-chan struct{} { return c.link.done }

// Close ends a launched browser, giving it time to save its cookies. From the
// user's own browser it only disconnects.
func (c *Chrome) Close() error {
	c.closing.Do(func() {
		c.checker.dropHeld()
		for _, cleanup := range slices.Backward(c.cleanups) {
			c.closeErr = errors.Join(c.closeErr, cleanup())
		}
	})
	return c.closeErr
}

func (c *Chrome) onClose(cleanup func() error) { c.cleanups = append(c.cleanups, cleanup) }
