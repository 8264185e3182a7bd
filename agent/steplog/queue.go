package steplog

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"
	"time"
)

const (
	maxSteps   = 256
	maxBytes   = 64 << 20
	postLimit  = 10 * time.Second
	flushLimit = 2 * time.Second
)

var errSlow = errors.New("it is too slow")

// A queue posts bodies in order, each once. One goroutine at a time fills it.
type queue struct {
	url    string
	bodies chan []byte
	// stop and done are nil until the first push, so a run that never starts leaves nothing behind.
	stop context.CancelFunc
	done chan struct{}

	mu            sync.Mutex
	bytes         int
	offered, lost int
	cause         error // of the first loss
}

func newQueue(address string) *queue {
	return &queue{url: address, bodies: make(chan []byte, maxSteps)}
}

// admit reports whether a step may be pushed. It is asked first, so that nothing
// is captured, or recorded as sent, for one that finds no room.
func (q *queue) admit() bool {
	q.mu.Lock()
	q.offered++
	room := len(q.bodies) < maxSteps && q.bytes < maxBytes
	q.mu.Unlock()
	if !room {
		q.settle(nil, errSlow)
	}
	return room
}

func (q *queue) push(step Step) {
	body, err := json.Marshal(step)
	if err != nil {
		q.settle(nil, err)
		return
	}
	if q.done == nil {
		var ctx context.Context
		ctx, q.stop = context.WithCancel(context.Background())
		q.done = make(chan struct{})
		go q.deliver(ctx)
	}
	q.mu.Lock()
	q.bytes += len(body)
	q.mu.Unlock()
	q.bodies <- body
}

func (q *queue) deliver(ctx context.Context) {
	defer close(q.done)
	client := &http.Client{
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment},
		// The user agreed to this receiver, and not to one that it names.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	defer client.CloseIdleConnections()
	for body := range q.bodies {
		q.settle(body, q.post(ctx, client, body))
	}
}

func (q *queue) post(ctx context.Context, client *http.Client, body []byte) error {
	ctx, cancel := context.WithTimeout(ctx, postLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, q.url, bytes.NewReader(body))
	if err != nil {
		return errors.New("its address is not valid")
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok && ctx.Err() == nil {
		return failure.Err // without the address, which may hold a key
	} else if err != nil {
		return errSlow
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, 4096) // so that the connection is used again
	switch status := response.StatusCode; status / 100 {
	case 2:
		return nil
	case 3:
		return errors.New("it redirects, and no redirect is followed")
	default:
		return fmt.Errorf("it answered with status %d", status)
	}
}

func (q *queue) settle(body []byte, failure error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.bytes -= len(body)
	if failure != nil {
		q.lost, q.cause = q.lost+1, cmp.Or(q.cause, failure)
	}
}

func (q *queue) losses() (lost, of int, cause error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.lost, q.offered, q.cause
}

// flush ends the queue. What is still in it after flushLimit is lost.
func (q *queue) flush() {
	close(q.bodies)
	if q.done != nil {
		defer q.stop()
		defer time.AfterFunc(flushLimit, q.stop).Stop()
		<-q.done
	}
}
