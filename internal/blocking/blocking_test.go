package blocking

import (
	"context"
	"errors"
	"io"
	"testing"
)

func TestCallReturnsTheResult(t *testing.T) {
	if got, err := Call(t.Context(), func() (int, error) { return 7, io.EOF }); got != 7 || !errors.Is(err, io.EOF) {
		t.Errorf("got %d, %v", got, err)
	}
}

func TestCallGivesUpWhenTheContextEnds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	got, err := Call(ctx, func() (int, error) {
		cancel()
		<-t.Context().Done()
		return 7, nil
	})
	if got != 0 || !errors.Is(err, context.Canceled) {
		t.Errorf("got %d, %v", got, err)
	}
}
