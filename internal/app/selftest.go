package app

import (
	"chaperone/agent/tool"
	"chaperone/computer/selftest"
	"chaperone/internal/config"
)

// SelfTests returns what self-tests have found on this computer.
func SelfTests() (selftest.History, error) {
	home, err := config.FindHome()
	return selftest.History(home.SelfTest), err
}

// OffersSelfTest reports whether the user should be offered the self-test before a run with these options.
func OffersSelfTest(opts Options) bool {
	history, err := SelfTests()
	if err != nil || opts.Desktop != tool.Host || opts.HostConsent {
		return false
	}
	offer, _ := history.Consult(selftest.ThisSystem()) // The session reports a block.
	return offer
}

func (s *Session) consultSelfTest() (offer bool, err error) {
	return selftest.History(s.home.SelfTest).Consult(selftest.ThisSystem())
}

// noteSelfTest makes the offer where no window does, and keeps a session off a screen on which a promise was found broken.
func (s *Session) noteSelfTest() error {
	if s.Options.Desktop != tool.Host {
		return nil
	}
	offer, err := s.consultSelfTest()
	if offer && (s.Options.Confirm != InWindow || s.Options.Serve || s.Options.HostConsent) {
		s.Notes = append(s.Notes, "Chaperone has never been tested on "+selftest.ThisSystem().Name+
			". To check that its promises hold here, run `chaperone doctor --self-test`.")
	}
	return err
}
