package service

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"
)

// The agent waits out what takes longer, with a countdown.
const (
	MaxRetries   = 2
	maxRetryWait = 2 * time.Second
)

// longestReply is in Timeouts. It ends a stream that only says that it is alive.
const longestReply = 10

var (
	errSilent   = errors.New("no data arrived in time")
	errEndless  = errors.New("the reply did not end in time")
	errTooLarge = errors.New("the reply is too large")
)

// A Watchdog watches over the HTTP attempts of one request.
type Watchdog struct {
	service         Service
	caller, watched context.Context
	silence, limit  *time.Timer
	cancel          context.CancelCauseFunc
	// response is that of the latest attempt, if it got one.
	response *http.Response
}

// Watch returns a context that ends once no byte has moved in either direction
// for the Timeout. The caller must close the Watchdog.
func (s Service) Watch(ctx context.Context) (context.Context, *Watchdog) {
	l := &Watchdog{service: s, caller: ctx}
	l.watched, l.cancel = context.WithCancelCause(ctx)
	l.silence = time.AfterFunc(s.Timeout, func() { l.cancel(errSilent) })
	l.silence.Stop()
	l.limit = time.AfterFunc(longestReply*s.Timeout, func() { l.cancel(errEndless) })
	return l.watched, l
}

// Close ends the watch and the request.
func (l *Watchdog) Close() {
	l.silence.Stop()
	l.limit.Stop()
	l.cancel(nil)
}

// Attempt sends a request once.
func (l *Watchdog) Attempt(req *http.Request, send func(*http.Request) (*http.Response, error)) (*http.Response, error) {
	if req.Body != nil && req.Body != http.NoBody {
		req.Body = upload{req.Body, l}
	}
	l.silence.Reset(l.service.Timeout)
	res, err := send(req)
	l.silence.Stop()
	l.response = res
	if err == nil {
		res.Body = download{res.Body, &io.LimitedReader{R: res.Body, N: maxAnswer}, l}
	}
	return res, err
}

// Final reports a response that must not be retried unasked.
func Final(res *http.Response) bool {
	wait, told := retryAfter(res.Header)
	return wait > maxRetryWait || !told && res.StatusCode == http.StatusTooManyRequests || res.StatusCode < 400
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
	watchdog *Watchdog
}

func (u upload) Read(p []byte) (int, error) {
	u.watchdog.silence.Reset(u.watchdog.service.Timeout)
	return u.ReadCloser.Read(p)
}

// A download runs the clock only while it waits for the server.
type download struct {
	io.Closer
	body     *io.LimitedReader
	watchdog *Watchdog
}

func (d download) Read(p []byte) (int, error) {
	d.watchdog.silence.Reset(d.watchdog.service.Timeout)
	defer d.watchdog.silence.Stop()
	n, err := d.body.Read(p)
	if d.body.N < 1<<20 { // A library's own limit on a line would end it first, in other words.
		d.watchdog.cancel(errTooLarge)
	}
	return n, err
}
