package page

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

// MaxDownload is the size of the largest file that is saved, in bytes.
const MaxDownload = 2 << 30

var errTooLarge = errors.New("the file is larger than 2 GiB")

// A Download is a file that a page began to save.
type Download struct {
	// Name is the page's suggestion, which is not safe as a path.
	Name string
	// Path is where the whole file waits to be moved. It is empty in the user's
	// own browser, which keeps its downloads.
	Path           string
	Done, Canceled bool
	// Received and Size are in bytes. The Size is 0 if the server has not told it.
	Received, Size int64
	// Unwatched says that it began while the user had taken over.
	Unwatched bool

	guid string
}

func (d *Download) ended() bool { return d.Done || d.Canceled }

// How many downloads pages may begin after a page is opened, and after input to one.
const (
	DownloadsOnOpening = 3
	DownloadsOnInput   = 20
)

// An allowance keeps pages from filling the user's folder by themselves. The
// user's own browser has a limit of its own.
type allowance struct {
	left int
	// refused counts the downloads past it that have yet to be reported.
	refused  int
	exceeded bool
}

// AllowDownloads lets pages begin so many downloads from now on, and no more.
// If they went past the last allowance, they get no more than on opening.
func (b *Browser) AllowDownloads(n int) {
	b.update(func() {
		if b.allowance.exceeded {
			n = min(n, DownloadsOnOpening)
		}
		b.allowance.left, b.allowance.exceeded = n, false
	})
}

// TakeRefusedDownloads returns how many went past the allowance since it was last called.
func (b *Browser) TakeRefusedDownloads() (n int) {
	b.update(func() { n, b.allowance.refused = b.allowance.refused, 0 })
	return n
}

func (b *Browser) cancelDownload(guid string) {
	go proto.BrowserCancelDownload{GUID: guid}.Call(b.on(b.life, "")) //nolint:errcheck // it may have ended
}

func (b *Browser) downloadBegan(e *proto.BrowserDownloadWillBegin) {
	i := slices.IndexFunc(b.tabs, func(t *Tab) bool {
		return t.info.Claimed && (t.mainFrame() == e.FrameID || t.docs[e.FrameID] != nil) && (t.info.Own || t.acting)
	})
	if i >= 0 {
		b.tabs[i].downloadDue, b.tabs[i].lastDownload = deadline{}, time.Now()
	}
	if a := &b.allowance; b.options.Launched && !b.takenOver {
		if a.left == 0 {
			a.refused, a.exceeded = a.refused+1, true
			b.cancelDownload(e.GUID)
			return
		}
		a.left--
	}
	// A popup that only downloads may be gone already.
	if i >= 0 || b.options.Launched {
		b.downloads = append(b.downloads, &Download{Name: e.SuggestedFilename, Unwatched: b.takenOver, guid: e.GUID})
	}
}

func (b *Browser) downloadProgressed(e *proto.BrowserDownloadProgress) {
	i := slices.IndexFunc(b.downloads, func(d *Download) bool { return d.guid == e.GUID })
	if i < 0 {
		if e.State == proto.BrowserDownloadProgressStateCompleted {
			go os.Remove(filepath.Join(b.staging, e.GUID)) // a small file is whole before it can be cancelled
		}
		return
	}
	d := b.downloads[i]
	switch d.Received, d.Size = int64(e.ReceivedBytes), int64(e.TotalBytes); {
	case e.State == proto.BrowserDownloadProgressStateCanceled:
		d.Canceled = true
	case e.State == proto.BrowserDownloadProgressStateCompleted:
		if d.Done = true; b.options.Launched {
			d.Path = filepath.Join(b.staging, d.guid)
		}
	case max(e.TotalBytes, e.ReceivedBytes) > MaxDownload && b.options.Launched:
		b.cancelDownload(e.GUID)
	}
}

// AwaitDownload waits for a page to begin a download, and reports whether one did.
func (t *Tab) AwaitDownload(ctx context.Context) bool {
	b := t.browser
	begun := func() bool { return slices.ContainsFunc(b.downloads, func(d *Download) bool { return !d.Unwatched }) }
	b.await(ctx, b.options.SilenceLimit, func() bool { return begun() || t.free.Err() != nil })
	return locked(b, begun)
}

// TakeDownloads waits up to a limit for the downloads to end, and returns them.
// One that has not ended is returned again next time.
func (b *Browser) TakeDownloads(ctx context.Context, limit time.Duration) (all []Download) {
	b.await(ctx, limit, func() bool {
		return !slices.ContainsFunc(b.downloads, func(d *Download) bool { return !d.ended() && !d.Unwatched })
	})
	b.update(func() {
		for _, d := range b.downloads {
			all = append(all, *d)
		}
		b.downloads = slices.DeleteFunc(b.downloads, (*Download).ended)
	})
	return all
}

// Downloading reports whether any file is still arriving.
func (b *Browser) Downloading() bool {
	return locked(b, func() bool { return slices.ContainsFunc(b.downloads, func(d *Download) bool { return !d.ended() }) })
}
