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
	"slices"
	"strconv"
	"strings"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
)

// Fetch saves whatever an address gives. It goes there as to a page, in a hidden
// tab, so that the guard and the cookies apply as they do to one. A file that takes
// long is returned as not Done, and goes on arriving; see [Browser.TakeDownloads].
func (b *Browser) Fetch(ctx context.Context, address, referrer string) (Download, error) {
	t, err := b.NewTab(ctx, true)
	if err != nil {
		return Download{}, err
	}
	d := new(Download)
	stream, err := t.open(ctx, address, referrer, d)
	if err != nil {
		return Download{}, errors.Join(err, t.Close(context.WithoutCancel(ctx)))
	}
	arriving, stop := context.WithCancel(b.life)
	go func() {
		defer stop()
		err = b.stage(t.on(Patiently(arriving)), stream, d)
		_ = t.Close(b.life) // it is hidden, and goes with the browser
		b.update(func() { d.Done, d.Canceled = err == nil, err != nil })
	}()
	if b.await(ctx, b.options.SilenceLimit, d.ended) {
		return *d, err
	} else if ctx.Err() != nil {
		stop()
		return Download{}, context.Cause(ctx)
	}
	return locked(b, func() Download {
		b.downloads = append(b.downloads, d)
		return Download{}
	}), nil
}

// open returns the body of an address, and fills in what is known of its file.
func (t *Tab) open(ctx context.Context, address, referrer string, d *Download) (proto.IOStreamHandle, error) {
	l, paused := t.on(Patiently(ctx)), make(chan *proto.FetchRequestPaused, 1)
	t.browser.update(func() { t.paused = paused })
	pattern := &proto.FetchRequestPattern{ResourceType: proto.NetworkResourceTypeDocument, RequestStage: proto.FetchRequestStageResponse}
	if err := (proto.FetchEnable{Patterns: []*proto.FetchRequestPattern{pattern}}).Call(l); err != nil {
		return "", err
	}
	ended := make(chan error, 1)
	go func() { ended <- t.Navigate(ctx, address, referrer) }()
	for {
		select {
		case err := <-ended:
			if err == nil {
				err = errors.New("the address gave no file")
			}
			return "", err
		case e := <-paused:
			switch status := e.ResponseStatusCode; {
			case status == nil || *status/100 == 3:
				if err := (proto.FetchContinueRequest{RequestID: e.RequestID}).Call(l); err != nil {
					return "", err
				}
			case *status >= 400:
				return "", fmt.Errorf("the server answered with status %d; check the address", *status)
			default:
				if d.Name, d.Size = suggestedName(e), declaredSize(e); d.Size > MaxDownload {
					return "", errTooLarge
				}
				body, err := proto.FetchTakeResponseBodyAsStream{RequestID: e.RequestID}.Call(l)
				if err != nil {
					return "", err
				}
				return body.Stream, nil
			}
		}
	}
}

func declaredSize(e *proto.FetchRequestPaused) (size int64) {
	if i := slices.IndexFunc(e.ResponseHeaders, func(h *proto.FetchHeaderEntry) bool { return strings.EqualFold(h.Name, "Content-Length") }); i >= 0 {
		size, _ = strconv.ParseInt(e.ResponseHeaders[i].Value, 10, 64) // a malformed header declares nothing
	}
	return size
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
	t.browser.update(func() { t.printing = true })
	defer t.browser.update(func() { t.printing = false })
	printed, err := proto.PagePrintToPDF{PrintBackground: true, TransferMode: proto.PagePrintToPDFTransferModeReturnAsStream}.Call(l)
	if refusal, ok := errors.AsType[*cdp.Error](err); ok && strings.Contains(refusal.Message, "already being printed") {
		return Download{}, errors.New("the page's own request to be printed is still open; reload it first, or save a screenshot")
	} else if err != nil {
		return Download{}, err
	}
	d := Download{Done: true}
	err = t.browser.stage(l, printed.Stream, &d)
	return d, err
}

// stage writes a stream to a file among the downloads, and sets the Path once that is whole.
func (b *Browser) stage(l caller, stream proto.IOStreamHandle, d *Download) error {
	defer proto.IOClose{Handle: stream}.Call(l) //nolint:errcheck // it goes with the tab anyway
	file, err := os.CreateTemp(b.staging, "")
	if err != nil {
		return err
	}
	err = copyStream(file, l, stream, func(size int64) { b.update(func() { d.Received = size }) })
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	b.update(func() { d.Path = file.Name() })
	return nil
}

func copyStream(to io.Writer, l caller, stream proto.IOStreamHandle, progress func(size int64)) error {
	for size := int64(0); size <= MaxDownload; progress(size) {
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
