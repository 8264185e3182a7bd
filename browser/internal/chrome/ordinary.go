package chrome

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"runtime"
	"time"

	"chaperone/browser/internal/proxy"
)

// RunOrdinary opens a profile in a browser with a window and no debugging, which
// sites cannot tell from the user's own. It returns when that has ended, and ends
// it with the context. Of the guard, only the proxy stands before it.
func RunOrdinary(ctx context.Context, options Options, address string) (err error) {
	if err := checkArgs(options.Args); err != nil {
		return err
	}
	path, err := find(options.Path)
	if err != nil {
		return err
	}
	if isSnap(path) {
		options.ProfileDir = snapProfile(options.ProfileDir)
	}
	profile, err := holdProfile(ctx, &profile{dir: options.ProfileDir}, options.Args)
	if err != nil {
		return fmt.Errorf("the browser profile cannot be opened: %w; sign in through the live view", err)
	}
	defer func() { err = errors.Join(err, profile.close()) }()
	if err := profile.keepSession(); err != nil {
		return err
	}
	web, err := proxy.Start(proxy.Options{Guard: options.Guard, Network: proxy.System(), Report: func(*url.URL, error) {}})
	if err != nil {
		return err
	}
	defer web.Close()

	args := guardedArgs(append(browserArgs(runtime.GOOS, path, options.Args), "--disable-background-mode"), profile, web.Addr, web.Addr)
	p := newProcess(path, append(args, "--", address))
	if err := p.startConfined(); err != nil {
		return err
	}
	defer p.kill()
	select {
	case <-p.exited:
		if !p.cmd.ProcessState.Success() {
			return fmt.Errorf("the browser failed (%s); sign in through the live view", p.stderr.String())
		}
		return nil
	case <-ctx.Done():
	}
	if p.askToQuit() == nil {
		select {
		case <-p.exited:
		case <-time.After(quitLimit):
		}
	}
	return ctx.Err()
}
