package app

import (
	"cmp"
	"context"
	"errors"
	"image"
	"log/slog"
	"os/exec"
	"time"

	"chaperone/agent"
	"chaperone/agent/journal"
	"chaperone/agent/model"
	"chaperone/agent/model/script"
	"chaperone/agent/tool"
	"chaperone/computer"
	"chaperone/consent"
	"chaperone/internal/config"
	"chaperone/internal/demo"
)

// A Session is one conversation: a first run and its follow-ups, one after
// another, with the same settings and the same separate desktop. It is not
// safe for concurrent use, but its exported fields never change.
type Session struct {
	Options  Options
	Settings config.Settings
	// Monitors are the user's, if the session works on their screen.
	Monitors []image.Rectangle
	// Notes are what the user should know before a run.
	Notes []string

	home     config.Home
	model    model.Model
	virtual  *computer.Virtual
	practice *demo.Window
	talk     agent.Conversation
}

// NewSession checks the options against the settings. It starts nothing.
func (a *App) NewSession(opts Options) (*Session, error) {
	if opts.Desktop.NeedsConsent() && !opts.HostConsent && opts.Confirm.unattended() != consent.Attended {
		return nil, Usagef("under --confirm %s nobody can be asked for consent to use your screen; add --host-consent to give it", opts.Confirm)
	}
	home, err := config.FindHome()
	if err != nil {
		return nil, &UsageError{err}
	}
	settings, err := a.Settings()
	if err != nil {
		return nil, err
	}
	if opts.Demo {
		settings = demoSettings(settings)
	}
	settings.Model.Name = cmp.Or(opts.Model, settings.Model.Name)
	settings.Computer.Display = cmp.Or(opts.Display, settings.Computer.Display)

	s := &Session{Options: opts, Settings: settings, home: home}
	switch {
	case opts.Demo: // its model is made for each run
	case opts.Script != "":
		if s.model, err = script.Load(opts.Script); err != nil {
			return nil, &UsageError{err}
		}
	default:
		if s.model, err = a.newProvider(settings.Model); err != nil {
			return nil, err
		}
		if settings.Limits.MaxCost > 0 && costOf(settings.Model.Name) == nil {
			s.Notes = append(s.Notes, "The price of "+settings.Model.Name+" is not known, so no cost is shown and only the step limit applies.")
		}
	}
	if opts.Desktop == tool.Host {
		if s.Monitors, err = Monitors(); err != nil {
			return nil, err
		}
		if display := settings.Computer.Display; display > len(s.Monitors) {
			if opts.Confirm != InWindow || opts.HostConsent {
				return nil, Usagef("computer.display is %d, but the displays here go up to %d", display, len(s.Monitors))
			}
			s.Settings.Computer.Display = 1 // the consent screen names it, and offers the others
		}
	}
	return s, nil
}

// demoSettings keeps of the user's settings only what belongs to their desk.
func demoSettings(user config.Settings) config.Settings {
	settings := config.Default()
	settings.Approval.Timeout = 0
	settings.Keys, settings.Record, settings.Computer.Display = user.Keys, user.Record, user.Computer.Display
	return settings
}

// Begun reports whether there is a conversation to carry on.
func (s *Session) Begun() bool { return len(s.talk.Messages) > 0 }

// Start begins a run. The run before it must have been closed.
func (s *Session) Start(ctx context.Context, task string, front Front) (_ *Run, err error) {
	desktop, err := s.openDesktop(ctx)
	if err != nil {
		return nil, err
	}
	run := &Run{session: s, desktop: desktop, record: journal.New(s.home.Runs), started: make(chan struct{})}
	defer func() {
		close(run.started)
		if err != nil {
			run.closeKeys()
			err = errors.Join(err, desktop.Close())
		}
	}()
	if err := run.watchKeys(front); err != nil {
		return nil, err
	}
	s.expireRuns()
	cfg := s.config(task, desktop)
	cfg.Recorder = run.record
	cfg.Observe = func(e agent.Event) {
		<-run.started
		front.Observe(run, e)
	}
	if run.Run, err = agent.Start(ctx, cfg); err != nil {
		return nil, err
	}
	return run, nil
}

func (s *Session) openDesktop(ctx context.Context) (_ *computer.Set, err error) {
	if s.Options.Desktop == tool.Host {
		return computer.OpenHost(computer.Options{
			Monitor:       s.Settings.Computer.Display,
			GuardTerminal: s.Options.Confirm == InTerminal,
		})
	}
	if s.virtual != nil {
		if set, err := s.virtual.Open(); err == nil {
			return set, nil
		}
		_ = s.virtual.Close() // it has died, and a new one takes its place
	}
	if s.virtual, err = computer.StartVirtual(ctx); err != nil {
		return nil, err
	}
	return s.virtual.Open()
}

func (s *Session) expireRuns() {
	if days := s.Settings.Record.KeepDays; days > 0 {
		if err := journal.Expire(s.home.Runs, time.Now().AddDate(0, 0, -days)); err != nil {
			slog.Warn("old runs could not be deleted", "error", err)
		}
	}
}

func (s *Session) config(task string, desktop *computer.Set) agent.Config {
	settings := s.Settings
	policy := consent.Policy{
		OnlyRisky:    settings.Approval.Ask == "risky",
		AskOnVirtual: s.Options.Demo,
		RefusedKeys:  settings.Computer.RefusedKeys,
		ControlKeys:  controlKeys(settings.Keys),
	}
	cfg := agent.Config{
		Model:        s.model,
		Task:         task,
		Instructions: settings.Instructions,
		Earlier:      s.talk,
		Tools:        []tool.Set{desktop},
		Hooks:        []agent.Hook{policy.Hook()},
		Standing:     s.standingAnswer,
		Timeout:      settings.Approval.Timeout,
		MaxSteps:     settings.Limits.MaxSteps,
		MaxCost:      settings.Limits.MaxCost,
		Cost:         costOf(settings.Model.Name),
	}
	if s.Options.Demo {
		s.stageDemo(&cfg, desktop)
	}
	if s.Options.Desktop.NeedsConsent() {
		cfg.Consent = consent.HostRun{
			Display:    settings.Computer.Display,
			Recipient:  cfg.Model.Info().Recipient,
			Policy:     policy,
			Unattended: s.Options.Confirm.unattended(),
			StopWith:   KeyName(settings.Keys.Stop),
			RecordDir:  s.home.Runs,
			KeepDays:   settings.Record.KeepDays,
		}.Terms()
	}
	return cfg
}

// stageDemo gives the run a fresh practice window and the script that uses it.
func (s *Session) stageDemo(cfg *agent.Config, desktop *computer.Set) {
	s.closePractice()
	start := (*exec.Cmd).Start
	if s.virtual != nil {
		start = s.virtual.Start
	}
	s.practice = demo.NewWindow(start)
	cfg.Model, cfg.Earlier = demo.NewDesktop(s.practice, desktop.Locate), agent.Conversation{}
	cfg.Hooks = append(cfg.Hooks, demo.OnlyPractice)
}

func (s *Session) standingAnswer(request agent.Request) (agent.Answer, bool) {
	if request.Kind == agent.AskConsent && s.Options.HostConsent {
		return agent.Answer{ID: request.ID, Choice: agent.Yes, By: "--host-consent"}, true
	}
	return s.Options.Confirm.unattended().Answer(request)
}

func (s *Session) closePractice() {
	if s.practice != nil {
		s.practice.Close()
	}
}

// Close ends what the session started. Its last run must have been closed.
func (s *Session) Close() error {
	s.closePractice()
	if s.virtual == nil {
		return nil
	}
	return s.virtual.Close()
}
