package anthropic

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2/option"
)

// The user has a Retry button, which is better than a window that seems stuck.
const (
	maxRetries   = 2
	maxRetryWait = 2 * time.Second
)

var errSilent = errors.New("no data arrived in time")

// A link watches over the HTTP attempts of one Respond.
type link struct {
	patience time.Duration
	silence  *time.Timer
	cancel   context.CancelCauseFunc
	// response is that of the latest attempt, if it got one.
	response *http.Response
}

// watch returns a context that ends with errSilent once no byte has moved in
// either direction for the given time.
func watch(ctx context.Context, patience time.Duration) (context.Context, *link) {
	ctx, cancel := context.WithCancelCause(ctx)
	l := &link{patience: patience, cancel: cancel, silence: time.AfterFunc(patience, func() { cancel(errSilent) })}
	l.silence.Stop()
	return ctx, l
}

func (l *link) close() {
	l.silence.Stop()
	l.cancel(nil)
}

func (l *link) attempt(req *http.Request, send option.MiddlewareNext) (*http.Response, error) {
	req.Body = upload{req.Body, l}
	l.silence.Reset(l.patience)
	res, err := send(req)
	l.silence.Stop()
	l.response = res
	if err != nil {
		return res, err
	}
	res.Body = download{res.Body, l}

	// The SDK would sleep for as long as either header says.
	res.Header.Del("Retry-After-Ms")
	wait, told := retryAfter(res.Header)
	// A 429 with no time is a spending cap, which a retry does not lift.
	if wait > maxRetryWait || !told && res.StatusCode == http.StatusTooManyRequests || res.StatusCode < 400 {
		res.Header.Set("X-Should-Retry", "false")
	}
	return res, nil
}

func retryAfter(header http.Header) (wait time.Duration, told bool) {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, 1e9) * float64(time.Second)), true
	}
	if when, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(when)), true
	}
	return 0, false
}

// An upload counts as activity: many frames take long on a slow line.
type upload struct {
	io.ReadCloser
	link *link
}

func (u upload) Read(p []byte) (int, error) {
	u.link.silence.Reset(u.link.patience)
	return u.ReadCloser.Read(p)
}

// A download runs the clock only while it waits for the server.
type download struct {
	io.ReadCloser
	link *link
}

func (d download) Read(p []byte) (int, error) {
	d.link.silence.Reset(d.link.patience)
	defer d.link.silence.Stop()
	return d.ReadCloser.Read(p)
}
