package app

import (
	"path/filepath"

	"chaperone/agent"
	"chaperone/agent/steplog"
	"chaperone/consent"
)

// posting returns the settings of step recording, if the session has it.
func (s *Session) posting() (_ steplog.Options, on bool) {
	record := s.Settings().Record
	return steplog.Options{URL: record.URL, Screenshot: record.Screenshot, HTML: record.HTML, Tools: record.Tools},
		record.URL != "" && !s.Options.Demo
}

// discloseReceiver adds step recording to what a consent speaks of.
func (s *Session) discloseReceiver(sharing *consent.Sharing) {
	if options, on := s.posting(); on {
		sharing.Receiver, sharing.PostsScreenshots, sharing.PostsHTML = options.Receiver(), options.Screenshot, options.HTML
	}
}

// notePosting names the receiver to a user who will be asked for no consent.
func (s *Session) notePosting() error {
	options, on := s.posting()
	if !on {
		return nil
	}
	if _, err := steplog.Hook(options); err != nil {
		return Usagef("record: %w", err)
	}
	if !s.needsConsent() || s.Options.HostConsent {
		sharing := consent.Sharing{Browser: s.BrowserSurface()}
		s.discloseReceiver(&sharing)
		clause := sharing.Posting()
		s.Notes = append(s.Notes, clause.Heading+". "+clause.Detail)
	}
	return nil
}

// postSteps has a run's steps posted under the ID of its record.
func (s *Session) postSteps(cfg *agent.Config, recordDir string) error {
	options, on := s.posting()
	if !on {
		return nil
	}
	options.RunID = filepath.Base(recordDir)
	hook, err := steplog.Hook(options)
	cfg.Hooks = append(cfg.Hooks, hook)
	return err
}
