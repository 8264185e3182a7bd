package app

import (
	"strings"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/internal/demo"
	"chaperone/internal/history"
)

// ReplayOf returns the options and the task that play a run again, or says why it cannot be.
func ReplayOf(run *history.Run, opts Options) (Options, string, error) {
	script, err := run.Script()
	if err != nil {
		return opts, "", &UsageError{err}
	} else if script.Desktop != "" && strings.HasSuffix(run.Agent, demo.Name) {
		return opts, "", Usagef("the desktop demo's window has closed; start the demo again instead")
	}
	opts.Browser, opts.Desktop, opts.Replay, opts.Demo = script.Browser, script.Desktop, run, strings.HasSuffix(run.Agent, demo.Name)
	return opts, "Replay: " + strings.TrimPrefix(run.Task, "Replay: "), nil
}

// prepareReplay has the run play its record from the start. The demo's shop is
// open at another port by now, and laid out anew.
func (s *Session) prepareReplay(cfg *agent.Config) {
	run := s.Options.Replay
	script, _ := run.Script() // ReplayOf has checked it
	of, moved := run.ID, []string{}
	if s.shop != nil {
		s.shop.Shuffle()
		of, moved = "the "+demo.Name, []string{tool.SiteOf(run.Steps[0].Address()), s.shop.Host}
	}
	replay := history.NewReplay(script, of, moved...)
	cfg.MaxSteps = replay.Length()
	cfg.Model, cfg.Earlier, cfg.Hooks = replay, agent.Conversation{}, append(cfg.Hooks, replay.Hook())
}
