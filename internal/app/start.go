package app

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"time"

	"chaperone/agent"
	"chaperone/agent/journal"
	"chaperone/agent/tool"
	"chaperone/computer"
	"chaperone/computer/host"
	"chaperone/computer/screen/native"
	"chaperone/consent"
	"chaperone/internal/demo"
	"chaperone/internal/history"
)

// A Task is what a run is for.
type Task struct {
	Text string
	// Client names the outside agent whose calls the run serves.
	Client string
	// Again says that the client's last run has ended, so the user is asked first.
	Again bool
	// Repair, if set, has a saved task go on from the step that was not done.
	Repair history.Repair
}

type viewedSet interface {
	tool.Set
	tool.Viewer
}

// A sharedDesktop measures nothing while the Front's windows are still on the
// move, as a call can follow the consent at once.
type sharedDesktop struct {
	*computer.Set
	front Front
}

func (d sharedDesktop) Inspect(ctx context.Context, call tool.Call) (tool.Target, error) {
	d.front.AwaitPlace(ctx)
	return d.Set.Inspect(ctx, call)
}

// Start begins a run. The run before it must have been closed.
func (s *Session) Start(ctx context.Context, task Task, front Front) (_ *Run, err error) {
	if s.Options.Saved != nil {
		if task, err = s.resumeTask(task); err != nil {
			return nil, err
		}
	}
	s.attach(ctx, attachLimit)
	run := &Run{
		session: s, front: front, record: journal.New(s.home.Runs), Grants: s.newGrants(),
		started: make(chan struct{}), changed: make(chan struct{}, 1),
	}
	s.namesAreOff = s.Options.Desktop == tool.Host && !s.Options.Demo && native.NamesAreOff(ctx)
	cfg := s.config(task, run.Grants)
	defer func() {
		close(run.started)
		if err != nil {
			run.release()
			for _, set := range cfg.Tools {
				err = errors.Join(err, set.Close())
			}
		}
	}()
	if s.Options.Desktop == tool.Host {
		if _, err := s.consultSelfTest(); err != nil { // It may have failed since the session began.
			return nil, err
		}
		unlock, err := host.Lock()
		if err != nil {
			return nil, err
		}
		run.releases = append(run.releases, unlock)
	}
	if s.Options.Desktop != "" {
		if run.desktop, err = s.openDesktop(ctx, shield{front, run}); err != nil {
			return nil, err
		}
		if s.desktop != nil {
			run.desktop.Inherit(s.desktop)
		}
		cfg.Tools, s.desktop = append(cfg.Tools, sharedDesktop{run.desktop, front}), run.desktop
		run.Sandboxed = s.Options.Desktop == tool.Virtual && s.virtual.Unconfined() == nil
		run.Protect(nil)
	}
	if s.Options.Browser {
		if run.browser, err = s.browserForRun(); err != nil {
			return nil, err
		}
		cfg.Tools = append(cfg.Tools, run.browser)
		if !s.Options.Demo {
			run.sites = s.urls.Except(front.Refused)
			run.releases = append(run.releases, run.sites.Close)
		}
	}
	if s.attached != nil {
		cfg.Tools = append(cfg.Tools, keptServers{s.attached})
	}
	cfg.Tools = append(cfg.Tools, s.planner(run.Grants), agent.RunSteps())
	if err := run.watchKeys(); err != nil {
		return nil, err
	}
	run.watchUser()
	if s.Options.Replay != nil {
		s.prepareReplay(&cfg)
	} else if s.progress.play != nil {
		if err := s.prepareTask(&cfg); err != nil {
			return nil, err
		}
	} else if s.Options.Demo {
		s.prepareDemo(&cfg, run.desktop)
	}
	if err := s.postSteps(&cfg, run.RecordDir()); err != nil {
		return nil, err
	}
	cfg.Recorder = run.record
	notices := append(s.notices, applyRetention(history.Runs(s.home.Runs), s.Settings().Record, s.Options.Replay)...)
	s.notices = nil
	cfg.Observe = func(e agent.Event) {
		<-run.started
		showNotices(run, front, notices)
		notices = nil
		run.follow(e)
		front.Observe(run, e)
	}
	if run.Run, err = agent.Start(ctx, cfg); err != nil {
		return nil, err
	}
	return run, nil
}

// showNotices keeps them from the model and the record: an MCP server's last words may hold its key.
func showNotices(run *Run, front Front, notices []string) {
	for _, text := range notices {
		note := agent.Entry{Kind: agent.EntryNote, Time: time.Now(), Text: text}
		front.Observe(run, agent.Event{Entry: &note, Status: agent.Status{Surface: run.Surface()}})
	}
}

func (s *Session) openDesktop(ctx context.Context, shield computer.Shield) (*computer.Set, error) {
	if s.Options.Desktop == tool.Host {
		return computer.OpenHost(computer.Options{
			Monitor: s.Settings().Computer.Display,
			Shield:  shield, SwitchOnNames: s.namesAreOff, AutoScreenshot: s.Settings().Computer.AutoScreenshot,
			PermitFile: s.home.Permit, NoPrivateApps: s.lacksHelper(), // The consent sees to the user's choice.
			// A client's window is found as a terminal's is, and holds the controls too.
			GuardTerminal: s.Options.Confirm == InTerminal || s.Options.Confirm == Elicit,
		})
	}
	return s.openVirtual(ctx)
}

func (s *Session) planner(grants *consent.Grants) consent.Planner {
	return consent.Planner{Grants: grants, Browser: s.BrowserSurface(), Desktop: s.Options.Desktop, URLs: s.urls}
}

// policy is that of the settings in force.
func (s *Session) policy(secrets *consent.Secrets) consent.Policy {
	settings := s.Settings()
	return consent.Policy{
		OnlyRisky:    settings.Approval.Ask == "risky",
		RiskyWords:   settings.Approval.RiskyWords,
		AskOnVirtual: s.Options.Demo,
		RefusedKeys:  append([]tool.Chord{}, settings.Computer.RefusedKeys...), // nil would mean the default
		ControlKeys:  settings.Keys.Chords(),
		OwnFiles:     []string{s.home.Config, s.home.Grants, s.home.Secrets},
		URLs:         s.urls,
		Secrets:      secrets,
	}
}

// config returns a run's configuration, but for its tools, record and observer.
func (s *Session) config(task Task, grants *consent.Grants) agent.Config {
	settings, secrets := s.Settings(), consent.NewSecrets(s.secrets)
	hook := consent.Following(func() consent.Policy { return s.policy(secrets) }, s.memory())
	if s.Options.Confirm == Off {
		hook.BeforeWrite = nil // so that none is lost by coming after the run's end
	}
	cfg := agent.Config{
		Model:        s.model,
		Task:         task.Text,
		Client:       task.Client,
		Instructions: settings.Instructions,
		Earlier:      s.conversation,
		Hooks:        []agent.Hook{hook},
		Timeout:      settings.Approval.Timeout,
		Together:     true,
		NoHistory:    true, // The record has the steps.
		AskUser:      !s.Options.Serve,
		Standing: func(request agent.Request) (agent.Answer, bool) {
			if request.Kind == agent.AskConsent && s.Options.HostConsent && !task.Again && !s.ExposesPrivateApps() {
				return agent.Answer{ID: request.ID, Choice: agent.Yes, By: "--host-consent"}, true
			}
			if request.Kind == agent.AskCalls && request.Steps[0].Target.NeedsFile && s.Options.Confirm != InWindow && s.Options.Confirm != InTerminal {
				return agent.Answer{ID: request.ID, Choice: agent.No, By: "--confirm " + string(s.Options.Confirm), Text: noChooser}, true
			}
			if answer, ok := grants.Answer(request); ok {
				return answer, true
			}
			return s.Options.Confirm.unattended().Answer(request)
		},
	}
	if len(s.secrets) > 0 {
		cfg.Secrets = secrets
	}
	if !s.Options.Serve {
		cfg.MaxSteps = settings.Limits.MaxSteps
		s.limitCost(&cfg)
	}
	if s.needsConsent() || task.Again {
		cfg.Consent = s.terms(task, s.policy(secrets), grants.List())
	}
	return cfg
}

const noChooser = "the user cannot be shown a file chooser here; they can name a folder in browser.upload_dirs and add file_upload to browser.enable"

// memory is what the policy starts from. What a model has read in an earlier
// run is still in its conversation, and so still counts.
func (s *Session) memory() consent.Memory {
	memory := consent.Memory{Tainted: s.tainted}
	if s.shop != nil {
		memory.Sites = []string{s.shop.Host}
	}
	return memory
}

func (s *Session) terms(task Task, policy consent.Policy, grants []consent.Grant) *agent.Terms {
	sharing := consent.Sharing{
		Browser:      s.BrowserSurface(),
		Recipient:    task.Client,
		Outside:      s.Options.Serve,
		Elicited:     s.Options.Confirm == Elicit,
		Policy:       policy,
		Unattended:   s.Options.Confirm.unattended(),
		Grants:       grants,
		StopWith:     host.StopName(s.Settings().Keys.Stop),
		MaxMegabytes: s.Settings().Record.MaxMegabytes,
		RecordDir:    s.home.Runs,
		KeepDays:     s.Settings().Record.KeepDays,
	}
	if s.model != nil {
		sharing.Recipient = cmp.Or(sharing.Recipient, s.model.Info().Recipient)
	}
	if s.attached != nil {
		sharing.Servers = s.attached.Servers()
	}
	if s.Options.Desktop == tool.Host {
		sharing.Display, sharing.Wayland, sharing.SwitchesOnNames = s.Settings().Computer.Display, native.IsWayland(), s.namesAreOff
		sharing.NoHelper = s.lacksHelper()
	}
	s.discloseReceiver(&sharing)
	terms := sharing.Terms()
	if guide, _ := GuideToChrome(s.Settings().Browser); sharing.Browser == tool.UserBrowser {
		terms.Clauses = append(terms.Clauses, agent.Clause{Heading: guide.Heading, Detail: guide.Copy + "\n" + guide.Steps})
	}
	return terms
}

// prepareDemo gives the run its script, and on a desktop a fresh practice window.
func (s *Session) prepareDemo(cfg *agent.Config, desktop *computer.Set) {
	cfg.Earlier = agent.Conversation{}
	if s.shop != nil {
		cfg.Model = demo.Browser(s.shop)
		return
	}
	if s.practice != nil {
		s.practice.Close()
	}
	start := (*exec.Cmd).Start
	if s.virtual != nil {
		start = s.virtual.Start
	}
	s.practice = demo.NewWindow(start)
	cfg.Model = demo.Desktop(s.practice, desktop.Locate)
	cfg.Hooks = append(cfg.Hooks, demo.OnlyPractice)
}
