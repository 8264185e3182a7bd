package page

import (
	"context"
	"errors"

	"github.com/go-rod/rod/lib/proto"
)

// aborted is how a request ends that gave a download or no content.
const aborted = "net::ERR_ABORTED"

// A LoadError is the browser's name for why it could not open a page.
type LoadError string

func (e LoadError) Error() string { return string(e) }

// Navigate opens an address, and returns when its page begins to arrive. It
// succeeds too if the address turns out to be a download.
func (t *Tab) Navigate(ctx context.Context, url, referrer string) error {
	opened, err := proto.PageNavigate{URL: url, Referrer: referrer}.Call(t.leaving(ctx))
	switch {
	case err != nil:
		return err
	case opened.ErrorText != "" && opened.ErrorText != aborted && opened.ErrorText != "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
		return LoadError(opened.ErrorText)
	}
	return nil
}

// leaving returns the caller for a call that takes the tab to another page, and so revives a crashed one.
func (t *Tab) leaving(ctx context.Context) caller {
	t.browser.update(func() {
		if errors.Is(context.Cause(t.free), ErrCrashed) {
			t.unblock()
		}
	})
	return t.on(Patiently(ctx))
}

// A Visit is an entry of a tab's history.
type Visit struct {
	ID  int
	URL string
	// Posted says that a form led here, which a reload may send again.
	Posted bool
}

// History returns the entry so many steps from the present one.
func (t *Tab) History(ctx context.Context, steps int) (Visit, error) {
	history, err := proto.PageGetNavigationHistory{}.Call(t.browser.on(ctx, t.sessionID()))
	if err != nil {
		return Visit{}, err
	}
	i := history.CurrentIndex + steps
	if i < 0 || i >= len(history.Entries) {
		return Visit{}, errors.New("this tab's history goes no further that way; open an address instead")
	}
	entry := history.Entries[i]
	return Visit{entry.ID, entry.URL, locked(t.browser, func() bool { return steps == 0 && t.posted })}, nil
}

// Revisit goes to an entry of the history.
func (t *Tab) Revisit(ctx context.Context, visit Visit) error {
	return proto.PageNavigateToHistoryEntry{EntryID: visit.ID}.Call(t.leaving(ctx))
}

// Reload loads the page again.
func (t *Tab) Reload(ctx context.Context) error {
	return proto.PageReload{}.Call(t.leaving(ctx))
}
