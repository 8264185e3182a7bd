//go:build !windows && !darwin

package browser

// markAsDownload does nothing where a file cannot run until it is given leave to.
func markAsDownload(string) {}
