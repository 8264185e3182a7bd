package computer

import (
	"image"
	"slices"
)

// Private is what the agent may neither see nor touch. It is black in every
// frame, and refuses input.
type Private struct {
	// Areas are in the surface's coordinates.
	Areas []image.Rectangle
	// Apps are window classes or application names, in any case.
	Apps []string
}

// DefaultPrivateApps returns the names of the common password managers.
func DefaultPrivateApps() []string {
	return []string{
		"1Password", "Bitwarden", "Buttercup", "Dashlane", "Enpass", "KeePass", "KeePass2", "KeePassX", "KeePassXC",
		"Keeper Password Manager", "KeeWeb", "KWalletManager", "KWalletManager5", "LastPass", "NordPass",
		"Password Safe", "Proton Pass", "pwsafe", "QtPass", "Seahorse", "Secrets",
	}
}

// Protect replaces what is private. It may be called at any time, from any goroutine.
func (s *Set) Protect(p Private) {
	s.private.Store(&Private{Areas: slices.Clone(p.Areas), Apps: slices.Clone(p.Apps)})
}
