package chrome

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

// snapHome is where Ubuntu's Chromium may keep things. It is a snap, which can
// open no hidden folder of the user's, and has a /tmp of its own.
func snapHome() string { return filepath.Join(os.Getenv("HOME"), "snap", "chromium", "common") }

func isSnap(program string) bool {
	if program == "/usr/bin/chromium-browser" { // On Ubuntu that script starts the snap.
		program = "/snap/bin/chromium"
	}
	target, err := filepath.EvalSymlinks(program)
	return err == nil && filepath.Base(target) == "snap"
}

// useSnapFolders moves the temporary files to where a snap sees them, and returns the place for a profile.
func (c *Chrome) useSnapFolders(profile string) (string, error) {
	c.TempDir = filepath.Join(snapHome(), "chaperone")
	return snapProfile(profile), os.MkdirAll(c.TempDir, 0o700)
}

// snapProfile returns where a snap keeps a profile, or "" for none.
func snapProfile(profile string) string {
	if profile == "" {
		return ""
	}
	home := sha256.Sum256([]byte(filepath.Dir(profile)))
	return filepath.Join(snapHome(), "chaperone", fmt.Sprintf("%x", home[:4]), filepath.Base(profile))
}
