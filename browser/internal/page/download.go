package page

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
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
	// Unwatched says that it began while the user had taken over.
	Unwatched bool

	guid string
}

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
	switch d := b.downloads[i]; {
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
	ended := func(d *Download) bool { return d.Done || d.Canceled }
	b.await(ctx, limit, func() bool {
		return !slices.ContainsFunc(b.downloads, func(d *Download) bool { return !ended(d) && !d.Unwatched })
	})
	b.update(func() {
		for _, d := range b.downloads {
			all = append(all, *d)
		}
		b.downloads = slices.DeleteFunc(b.downloads, ended)
	})
	return all
}

// Fetch saves whatever an address gives, using up a hidden tab. It goes there
// as to a page, so that the guard and the cookies apply as they do to one.
func (t *Tab) Fetch(ctx context.Context, address, referrer string) (Download, error) {
	l, paused := t.on(Patiently(ctx)), make(chan *proto.FetchRequestPaused, 1)
	t.browser.update(func() { t.paused = paused })
	pattern := &proto.FetchRequestPattern{ResourceType: proto.NetworkResourceTypeDocument, RequestStage: proto.FetchRequestStageResponse}
	if err := (proto.FetchEnable{Patterns: []*proto.FetchRequestPattern{pattern}}).Call(l); err != nil {
		return Download{}, err
	}
	ended := make(chan error, 1)
	go func() { ended <- t.Navigate(ctx, address, referrer) }()
	for {
		select {
		case err := <-ended:
			if err == nil {
				err = errors.New("the address gave no file")
			}
			return Download{}, err
		case e := <-paused:
			switch status := e.ResponseStatusCode; {
			case status == nil || *status/100 == 3:
				if err := (proto.FetchContinueRequest{RequestID: e.RequestID}).Call(l); err != nil {
					return Download{}, err
				}
			case *status >= 400:
				return Download{}, fmt.Errorf("the server answered with status %d; check the address", *status)
			default:
				body, err := proto.FetchTakeResponseBodyAsStream{RequestID: e.RequestID}.Call(l)
				if err != nil {
					return Download{}, err
				}
				return t.browser.stage(l, body.Stream, suggestedName(e))
			}
		}
	}
}

func suggestedName(e *proto.FetchRequestPaused) string {
	var name, extension string
	if u, err := url.Parse(e.Request.URL); err == nil {
		name = strings.Trim(path.Base(u.Path), "/.")
	}
	for _, header := range e.ResponseHeaders {
		kind, params, _ := mime.ParseMediaType(header.Value) // a malformed header suggests nothing
		switch strings.ToLower(header.Name) {
		case "content-disposition":
			if params["filename"] != "" {
				return params["filename"]
			}
		case "content-type":
			extension = map[string]string{
				"application/pdf": ".pdf", "application/json": ".json", "application/zip": ".zip", "text/html": ".html",
				"text/csv": ".csv", "text/plain": ".txt", "image/png": ".png", "image/jpeg": ".jpg",
			}[kind]
		}
	}
	if name == "" {
		name = "download"
	}
	if path.Ext(name) == "" {
		name += extension
	}
	return name
}

// PDF prints the page.
func (t *Tab) PDF(ctx context.Context) (Download, error) {
	l := t.on(Patiently(ctx))
	printed, err := proto.PagePrintToPDF{PrintBackground: true, TransferMode: proto.PagePrintToPDFTransferModeReturnAsStream}.Call(l)
	if err != nil {
		return Download{}, err
	}
	return t.browser.stage(l, printed.Stream, "")
}

// stage writes a stream to a file among the downloads.
func (b *Browser) stage(l caller, stream proto.IOStreamHandle, name string) (Download, error) {
	defer proto.IOClose{Handle: stream}.Call(l) //nolint:errcheck // it goes with the tab anyway
	file, err := os.CreateTemp(b.staging, "")
	if err != nil {
		return Download{}, err
	}
	if err := errors.Join(copyStream(file, l, stream), file.Close()); err != nil {
		return Download{}, errors.Join(err, os.Remove(file.Name()))
	}
	return Download{Name: name, Path: file.Name(), Done: true}, nil
}

func copyStream(to io.Writer, l caller, stream proto.IOStreamHandle) error {
	for size := int64(0); size <= MaxDownload; {
		chunk, err := proto.IORead{Handle: stream, Size: new(1 << 20)}.Call(l)
		if err != nil {
			return err
		}
		var data io.Reader = strings.NewReader(chunk.Data)
		if chunk.Base64Encoded {
			data = base64.NewDecoder(base64.StdEncoding, data)
		}
		n, err := io.Copy(to, data)
		if size += n; err != nil || chunk.EOF {
			return err
		}
	}
	return errTooLarge
}
