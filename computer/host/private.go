package host

// PrivateApps returns the applications to hide: those that the user has named and
// the common password managers. A list that is empty, and not nil, hides none.
func PrivateApps(named []string) []string {
	if named != nil && len(named) == 0 {
		return nil
	}
	return append([]string{
		"1Password", "Bitwarden", "Buttercup", "Dashlane", "Enpass", "KeePass", "KeePass2", "KeePassX", "KeePassXC",
		"Keeper Password Manager", "KeeWeb", "KWalletManager", "KWalletManager5", "LastPass", "NordPass",
		"Password Safe", "Proton Pass", "pwsafe", "QtPass", "Seahorse", "Secrets",
	}, named...)
}
