package app

import (
	"testing"

	"chaperone/agent"
	"chaperone/internal/config"
)

func TestDemoPostsNoStep(t *testing.T) {
	user := config.Default()
	user.Record.URL = "http://receiver.invalid/"
	s := &Session{Options: Options{Demo: true}}
	demo := demoSettings(user)
	s.settings.Store(&demo)
	var cfg agent.Config
	if err := s.postSteps(&cfg, "run"); err != nil || len(cfg.Hooks) > 0 {
		t.Errorf("the demo has the hooks %+v: %v", cfg.Hooks, err)
	}
}
