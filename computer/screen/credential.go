package screen

import "regexp"

var credentialEntry = regexp.MustCompile(`(?i)^(ANTHROPIC_|OPENAI_|[^=]*(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIAL))`)

// IsCredential reports whether an entry of the environment is named like a
// credential. No program that a driver or a desktop starts gets one.
func IsCredential(entry string) bool { return credentialEntry.MatchString(entry) }
