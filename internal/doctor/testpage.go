package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"chaperone/agent/tool"
	"chaperone/browser"
	"chaperone/browser/guard"
	"chaperone/computer/screen"
	"chaperone/computer/selftest"
	"chaperone/internal/config"
)

// A testPage is the self-test's page, in a browser with an empty profile that can reach nothing else.
type testPage struct {
	server  http.Server
	browser *browser.Set
	pressed atomic.Bool
}

func openTestPage(ctx context.Context, options browser.Options) (_ *testPage, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p, site := &testPage{}, []string{listener.Addr().String()}
	p.server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == selftest.PressedPath {
			p.pressed.Store(true)
		}
		_, _ = io.WriteString(w, selftest.PageHTML) // The browser may have closed.
	})
	go func() { _ = p.server.Serve(listener) }() // It ends at close.
	if options.Guard, err = guard.New(guard.Rules{Allowed: site, AllowPrivate: site, Offline: true}); err == nil {
		p.browser, err = browser.New(options)
	}
	if err == nil {
		err = p.do(ctx, "browser_navigate", fmt.Sprintf(`{"url": "http://%s/"}`, site[0]))
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *testPage) do(ctx context.Context, name, args string) error {
	call := tool.Call{Name: name, Args: []byte(args)}
	target, err := p.browser.Inspect(ctx, call)
	if err != nil {
		return err
	}
	result, err := p.browser.Act(ctx, call, target, func(text string) (string, error) { return text, nil })
	if err == nil && result.IsError {
		return errors.New(result.Text)
	}
	return err
}

func (p *testPage) close() {
	if p.browser != nil {
		_ = p.browser.Close() // Its profile is a temporary one.
	}
	_ = p.server.Close()
}

func showTestPage(ctx context.Context, settings config.Browser) (closePage func(), err error) {
	args := append(slices.Clip(settings.Args), "--force-renderer-accessibility")
	p, err := openTestPage(ctx, browser.Options{Path: settings.Path, Args: args, Headed: true})
	if err != nil {
		return nil, err
	}
	return p.close, nil
}

func tryBrowser(ctx context.Context, settings config.Browser) (string, error) {
	p, err := openTestPage(ctx, browser.Options{Path: settings.Path, Args: settings.Args})
	if err != nil {
		return "", selftest.Failure("it did not open a page; `chaperone doctor` says more", err)
	}
	defer p.close()
	err = p.do(ctx, "browser_left_click", `{"x": 200, "y": 100}`)
	if err != nil || !screen.Poll(ctx, 10*time.Second, p.pressed.Load) {
		return "", selftest.Failure("a click on a page's button did not reach the page's server", err)
	}
	return "it opened a page, and a click on its button reached the page's server", nil
}
