package service

import (
	"io"
	"math/rand/v2"
	"net/http"
	"testing"
	"time"
)

func TestEndlessAnswerIsCutOff(t *testing.T) {
	_, watchdog := Service{Timeout: time.Minute}.Watch(t.Context())
	defer watchdog.Close()
	res, err := watchdog.Attempt(&http.Request{}, func(*http.Request) (*http.Response, error) {
		return &http.Response{Body: io.NopCloser(rand.NewChaCha8([32]byte{}))}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	if n, _ := io.Copy(io.Discard, res.Body); n != 64<<20 {
		t.Errorf("%d bytes were read", n)
	}
}
