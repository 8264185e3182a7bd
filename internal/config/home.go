package config

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/adrg/xdg"
)

// Home holds the paths of the user's files. None of them need exist.
type Home struct {
	// Config is the settings file.
	Config string
	// Grants lists what is always allowed, and Secrets the secrets' names and places.
	Grants, Secrets string
	// Runs has a folder for each run, and Browser one for each profile.
	Runs, Browser string
	// Tasks has a file for each saved task.
	Tasks string
	// SelfTest keeps what the self-test has found.
	SelfTest string
	// Desktop is the home folder of the separate desktop.
	Desktop string
	// Permit lets a Wayland desktop share the screen without asking again.
	Permit string
	// Files receives downloads, unless the settings name another folder.
	Files string
}

// FindHome returns the paths under CHAPERONE_HOME, or else in the system's
// usual folders for this user. It creates nothing.
func FindHome() (Home, error) {
	if root := os.Getenv("CHAPERONE_HOME"); root != "" {
		root, err := filepath.Abs(root)
		if err != nil {
			return Home{}, fmt.Errorf("cannot find CHAPERONE_HOME; set it to a full path: %w", err)
		}
		return newHome(root, root, filepath.Join(root, "files")), nil
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return Home{}, fmt.Errorf("cannot find your home folder; set CHAPERONE_HOME to a folder for Chaperone: %w", err)
	}
	return systemHome(runtime.GOOS, user), nil
}

func systemHome(system, user string) Home {
	folder := func(variable, fallback string) string {
		if dir := os.Getenv(variable); filepath.IsAbs(dir) {
			return dir
		}
		return filepath.Join(user, fallback)
	}
	files := filepath.Join(user, "Downloads", "Chaperone")
	switch system {
	case "darwin":
		dir := filepath.Join(user, "Library", "Application Support", "Chaperone")
		return newHome(dir, dir, files)
	case "windows":
		// Screenshots stay out of the roaming profile, which is copied to servers.
		return newHome(filepath.Join(folder("AppData", "AppData/Roaming"), "Chaperone"),
			filepath.Join(folder("LocalAppData", "AppData/Local"), "Chaperone"), files)
	}
	settings, data := folder("XDG_CONFIG_HOME", ".config"), folder("XDG_DATA_HOME", ".local/share")
	// The name of the Downloads folder follows the user's language.
	return newHome(filepath.Join(settings, "chaperone"), filepath.Join(data, "chaperone"), filepath.Join(xdg.UserDirs.Download, "Chaperone"))
}

func newHome(settings, data, files string) Home {
	return Home{
		Config:   filepath.Join(settings, "config.yaml"),
		Grants:   filepath.Join(data, "grants.json"),
		Secrets:  filepath.Join(data, "secrets.json"),
		Runs:     filepath.Join(data, "runs"),
		Browser:  filepath.Join(data, "browser"),
		Tasks:    filepath.Join(data, "tasks"),
		Desktop:  filepath.Join(data, "desktop"),
		Files:    files,
		Permit:   filepath.Join(data, "screen-permit"),
		SelfTest: filepath.Join(data, "self-test.json"),
	}
}
