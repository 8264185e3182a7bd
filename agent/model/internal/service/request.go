package service

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/cenkalti/backoff/v5"
	"github.com/tmaxmax/go-sse"

	"chaperone/agent/model"
)

// maxAnswer ends a model that would write for ever.
const maxAnswer = 64 << 20

// A Draft is a reply that is still arriving.
type Draft interface {
	// Add takes the data of one event, and reports whether it was the last.
	Add(data []byte) (last bool, err error)
	// Finish fails if the stream has ended early.
	Finish() (model.Reply, error)
}

// Stream posts a request, and reads its server-sent events into the draft. A
// failure before the reply begins is retried twice, within a few seconds.
func (s Service) Stream(ctx context.Context, path string, body []byte, draft Draft) (reply model.Reply, err error) {
	header := s.Bearer()
	header.Set("Content-Type", "application/json")
	header.Set("Accept", "text/event-stream")
	err = s.exchange(ctx, http.MethodPost, path, header, body, func(answer io.Reader) (err error) {
		if err = readEvents(answer, draft); err == nil {
			reply, err = draft.Finish()
		}
		return err
	})
	return reply, err
}

// Models returns the sorted names in the server's list of models.
func (s Service) Models(ctx context.Context, path string, header http.Header) (names []string, err error) {
	s.Model = ""
	err = s.exchange(ctx, http.MethodGet, path, header, nil, func(answer io.Reader) error {
		var list struct {
			Object string
			Data   []struct{ ID string }
		}
		if json.NewDecoder(answer).Decode(&list) != nil || list.Data == nil && list.Object != "list" {
			return errForeign
		}
		for _, entry := range list.Data {
			names = append(names, strings.TrimPrefix(entry.ID, "models/")) // as Gemini lists them
		}
		return nil
	})
	slices.Sort(names)
	return slices.Compact(names), err
}

// Ask reads what a server says of itself, at a path from its root. With a body it posts.
func Ask[Answer any](ctx context.Context, s Service, path string, body []byte) (answer Answer, err error) {
	method := http.MethodGet
	if s.BaseURL = strings.TrimSuffix(s.BaseURL, "/v1"); body != nil {
		method = http.MethodPost
	}
	err = s.exchange(ctx, method, path, s.Bearer(), body, func(data io.Reader) error { return json.NewDecoder(data).Decode(&answer) })
	return answer, err
}

func (s Service) exchange(ctx context.Context, method, path string, header http.Header, body []byte, read func(io.Reader) error) error {
	if err := s.Check(); err != nil {
		return err
	}
	ctx, watchdog := s.Watch(ctx)
	defer watchdog.Close()
	_, err := backoff.Retry(ctx, func() (none struct{}, _ error) {
		req, err := http.NewRequestWithContext(ctx, method, s.BaseURL+path, bytes.NewReader(body))
		if err != nil {
			return none, backoff.Permanent(err)
		}
		req.Header = header
		res, err := watchdog.Attempt(req, Client.Do)
		if err != nil {
			return none, err
		}
		defer res.Body.Close()
		err = readAnswer(res, read)
		mayPass := res.StatusCode >= 500 || res.StatusCode == http.StatusRequestTimeout || res.StatusCode == http.StatusTooManyRequests
		if wait, told := retryAfter(res.Header); Final(res) || !mayPass {
			err = backoff.Permanent(err)
		} else if told {
			err = errors.Join(err, &backoff.RetryAfterError{Duration: wait})
		}
		return none, err
	}, backoff.WithMaxTries(MaxRetries+1))
	if err != nil {
		return watchdog.Explain(err)
	}
	return nil
}

func readAnswer(res *http.Response, read func(io.Reader) error) error {
	switch {
	case res.StatusCode >= 400:
		data, _ := io.ReadAll(io.LimitReader(res.Body, 1<<20)) // the status alone says enough
		return ReadRefusal(res.StatusCode, data)
	case res.StatusCode >= 300:
		return errors.New(res.Status)
	}
	return read(res.Body)
}

func readEvents(answer io.Reader, draft Draft) error {
	// Some servers end their last event with no empty line.
	for event, err := range sse.Read(io.MultiReader(answer, strings.NewReader("\n\n")), &sse.ReadConfig{MaxEventSize: maxAnswer}) {
		if err != nil {
			return err
		}
		if data := strings.TrimSpace(event.Data); data != "" {
			if last, err := draft.Add([]byte(data)); last || err != nil {
				return err
			}
		}
	}
	return nil
}

// Unusable wraps the reason in ErrUnusable.
func Unusable(reason error) error { return fmt.Errorf("%w: %w", ErrUnusable, reason) }

// UnknownStop is the error for a reply that ended for a reason that is not known.
func UnknownStop(reason string) error { return Unusable(fmt.Errorf("it stopped with %q", reason)) }
