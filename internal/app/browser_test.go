package app

import (
	"testing"
	"time"

	"chaperone/internal/config"
)

func TestBrowserTimeoutOfZeroMeansNone(t *testing.T) {
	s, settings := new(Session), config.Default()
	s.settings.Store(&settings)
	if got := s.browserOptions().Timeout; got != time.Minute {
		t.Errorf("by default a call may take %v", got)
	}
	settings.Browser.Timeout = 0
	if got := s.browserOptions().Timeout; got < 24*time.Hour {
		t.Errorf("with no timeout a call may take %v", got)
	}
}
