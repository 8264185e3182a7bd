package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"chaperone/agent/tool"
	"chaperone/computer"
	"chaperone/computer/screen/xvfb"
	"chaperone/internal/config"
)

// SharedFolders returns the user's folders that the separate desktop has, and
// says why it has not got the others that the settings name.
func (a *App) SharedFolders(settings config.Settings) (shared []string, problems []error) {
	home, err := config.FindHome()
	if err != nil {
		return nil, []error{err}
	}
	downloads, _ := filepath.Abs(cmp.Or(settings.Browser.FilesDir, home.Files)) // checkShared reports it
	for i, folder := range append([]string{downloads}, settings.Computer.SharedDirs...) {
		err := a.checkShared(folder)
		if i == 0 && errors.Is(err, os.ErrNotExist) {
			err = nil // it is made when it is needed
		}
		if err != nil {
			problems = append(problems, err)
		} else if !slices.Contains(shared, folder) {
			shared = append(shared, folder)
		}
	}
	return shared, problems
}

// checkShared refuses a folder through which the agent could reach the user's
// session, change its own rules or read the records.
func (a *App) checkShared(folder string) error {
	refuse := func(why error) error {
		return fmt.Errorf("%s is not shared with the separate desktop: %w", folder, why)
	}
	linked, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return refuse(errors.Unwrap(err))
	} else if !IsFolder(linked) {
		return refuse(errors.New("it is not a folder"))
	}
	home, _ := config.FindHome()    // the callers have found it
	settings, _ := a.SettingsPath() // likewise
	user, _ := os.UserHomeDir()
	for _, guarded := range []struct {
		what  string
		paths []string
		// whole guards what lies beneath the paths too.
		whole bool
	}{
		{"your whole home folder", []string{user}, false},
		{"Chaperone's own settings or records", []string{settings, home.Config, home.Grants, home.Runs, home.Browser, home.Desktop}, true},
		{"the way to your display and session", []string{"/tmp/.X11-unix", os.Getenv("XDG_RUNTIME_DIR"), os.Getenv("XAUTHORITY"), "/proc", "/dev"}, true},
	} {
		for _, path := range guarded.paths {
			if path != "" && (xvfb.Within(resolved(path), linked) || guarded.whole && xvfb.Within(linked, resolved(path))) {
				return refuse(fmt.Errorf("it holds %s; choose a folder of documents", guarded.what))
			}
		}
	}
	return nil
}

// resolved follows the links in a path, whose end need not exist.
func resolved(path string) string {
	path, _ = filepath.Abs(path) // it fails only with no working folder
	if linked, err := filepath.EvalSymlinks(path); err == nil || filepath.Dir(path) == path {
		return linked
	}
	return filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
}

// ShareFolder adds a folder, as a person would type it, to computer.shared_dirs.
func (a *App) ShareFolder(typed string) error {
	path, _ := a.SettingsPath() // Settings fails likewise
	settings, err := a.Settings()
	if err != nil {
		return err
	}
	alone, err := config.Preview(path, sharing([]string{typed}))
	if err != nil {
		return err
	}
	folders := settings.Computer.SharedDirs
	for _, folder := range alone.Computer.SharedDirs {
		if err := a.checkShared(folder); err != nil {
			return err
		} else if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return config.Save(path, sharing(folders))
}

// UnshareFolder takes a folder out of computer.shared_dirs.
func (a *App) UnshareFolder(folder string) error {
	path, _ := a.SettingsPath() // Settings fails likewise
	settings, err := a.Settings()
	if err != nil {
		return err
	}
	return config.Save(path, sharing(slices.DeleteFunc(settings.Computer.SharedDirs, func(other string) bool { return other == folder })))
}

func sharing(folders []string) config.Change {
	return config.Change{Path: []string{"computer", "shared_dirs"}, List: append([]string{}, folders...)}
}

// CheckSandbox starts a separate desktop for a moment, and says why it has no full sandbox, if it has none.
func CheckSandbox(ctx context.Context) error {
	desktop, err := computer.StartVirtual(ctx)
	if err != nil {
		return err
	}
	defer desktop.Close()
	return desktop.Unconfined()
}

// chooseFolders settles which files the separate desktop has. That of a demo has none.
func (s *Session) chooseFolders(a *App) error {
	if s.Options.Desktop != tool.Virtual || s.Options.Demo {
		return nil
	}
	if err := os.MkdirAll(s.Settings().Browser.FilesDir, 0o700); err != nil {
		return err
	}
	shared, problems := a.SharedFolders(s.Settings())
	for _, problem := range problems {
		s.Notes = append(s.Notes, problem.Error()+".")
	}
	s.virtualFiles = computer.VirtualOptions{Home: s.home.Desktop, Shared: shared, AutoScreenshot: s.Settings().Computer.AutoScreenshot}
	return nil
}

func (s *Session) openVirtual(ctx context.Context) (_ *computer.Set, err error) {
	if s.virtual != nil {
		if set, err := s.virtual.Open(); err == nil {
			return set, nil
		}
		_ = s.virtual.Close() // it has died, and a new one takes its place
	}
	if s.virtual, err = s.virtualFiles.Start(ctx); err != nil {
		return nil, err
	}
	if why := s.virtual.Unconfined(); why != nil {
		s.notices = append(s.notices, "The separate desktop asks as your own screen does, because it has no full sandbox: "+why.Error()+".")
	}
	return s.virtual.Open()
}
