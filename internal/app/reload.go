package app

import (
	"reflect"

	"chaperone/consent"
)

// SettingsChanged has a server take up the saved settings and secrets at its client's next call.
// It may be called at any time.
func (s *Session) SettingsChanged() { s.reloadDue.Store(true) }

// reload takes up all that the settings screen can change for a server, also in a run that is live.
func (s *Session) reload(live *Run) error {
	if !s.reloadDue.Swap(false) {
		return nil
	}
	saved, err := s.app.Settings()
	if err == nil && s.urls != nil {
		err = s.urls.Replace(urlRules(saved.Browser))
	}
	if err != nil {
		return err
	}
	before, secrets := s.Settings(), s.secrets
	now := before
	now.Approval, now.Keys, now.Computer.RefusedKeys = saved.Approval, saved.Keys, saved.Computer.RefusedKeys
	now.Record.KeepDays, now.Record.MaxMegabytes = saved.Record.KeepDays, saved.Record.MaxMegabytes
	s.settings.Store(&now)
	s.notices = append(s.notices, s.loadSecrets()...)
	if live == nil || live.Over() {
		return nil
	}
	live.SetTimeout(now.Approval.Timeout)
	if !reflect.DeepEqual(secrets, s.secrets) {
		live.SetSecrets(consent.NewSecrets(s.secrets))
	}
	if !reflect.DeepEqual(before.Keys, now.Keys) {
		if err := live.watchKeys(); err != nil {
			live.Abort(err.Error())
		}
	}
	return nil
}
