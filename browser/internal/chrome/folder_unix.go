//go:build unix

package chrome

import "os"

// folder returns the one that a variable of the environment names.
func folder(name string) string { return os.Getenv(name) }
