package chrome

import (
	"context"
	"fmt"
	"net/url"
	"runtime"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"chaperone/browser/internal/proxy"
)

// quitLimit is how long a browser may take to save its profile.
const quitLimit = 10 * time.Second

func (c *Chrome) launch(ctx context.Context, options Options) error {
	if err := checkArgs(options.Args); err != nil {
		return err
	}
	path, err := find(options.Path)
	if err != nil {
		return err
	}
	if isSnap(path) {
		if options.ProfileDir, err = c.useSnapFolders(options.ProfileDir); err != nil {
			return err
		}
	}
	profile, err := openProfile(ctx, options.ProfileDir, c.TempDir, options.Args)
	if err != nil {
		return err
	}
	c.onClose(profile.close)
	c.Notes, c.Temporary = profile.notes, profile.temporary
	if options.KeepSession {
		if err := profile.keepSession(); err != nil {
			return err
		}
	}
	options.Args = browserArgs(runtime.GOOS, path, options.Args)

	// Interception never sees a WebSocket. Giving them a proxy of their own
	// tells them from the browser's background requests.
	web, err := c.startProxy(false, c.checker.dialled)
	if err != nil {
		return err
	}
	sockets, err := c.startProxy(true, func(_ *url.URL, err error) { c.checker.refused(err) })
	if err != nil {
		return err
	}

	p, err := spawn(path, commandLine(options, profile, web, sockets))
	if err != nil {
		return err
	}
	c.onClose(func() error { return c.quit(p) })
	own, err := c.attach(ctx, p.wire)
	if err != nil {
		return p.failure(err)
	}
	c.link.claim(own.id, func(event *cdp.Event) {
		if paused, ok := readPaused(event); ok {
			go c.checker.answer(c.checker.newRequest(own, paused))
		}
	})
	if err := intercept(session{c.link, ctx, own.id}); err != nil {
		return fmt.Errorf("%s cannot be guarded (%w); install a current Chrome, Chromium or Edge", path, err)
	}
	return nil
}

func (c *Chrome) startProxy(sockets bool, report func(*url.URL, error)) (addr string, err error) {
	p, err := proxy.Start(proxy.Options{Guard: c.checker.guard, Network: c.checker.network, Sockets: sockets, Report: report})
	if err != nil {
		return "", err
	}
	c.onClose(func() error { p.Close(); return nil })
	return p.Addr, nil
}

// quit asks the browser to end, which is when it saves its cookies, and kills
// it if it will not.
func (c *Chrome) quit(p *process) error {
	ctx, cancel := context.WithTimeout(context.Background(), quitLimit)
	defer cancel()
	_ = proto.BrowserClose{}.Call(session{c.link, ctx, ""}) // it may end before it answers
	select {
	case <-p.exited:
	case <-ctx.Done():
	}
	p.kill()
	p.wire.Close()
	<-c.link.done
	return nil
}
