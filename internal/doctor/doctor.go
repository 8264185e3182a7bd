// Package doctor checks what a task needs, and says how to mend what is missing.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"chaperone/agent/tool"
	"chaperone/browser"
	"chaperone/browser/guard"
	"chaperone/computer"
	"chaperone/computer/screen"
	"chaperone/computer/screen/native"
	"chaperone/internal/app"
	"chaperone/internal/config"
	"chaperone/internal/winapp"
)

// A Finding is the outcome of one check.
type Finding struct {
	Name   string
	Health Health
	// Text says how things stand and, unless all is Good, what to do.
	Text string
}

// Health says whether a task can run.
type Health string

// Limited takes a part away, and Broken stops the usual task in a browser.
const (
	Good    Health = "ok"
	Limited Health = "warning"
	Broken  Health = "problem"
)

// The names of the checks that a front end has its own way to mend.
const (
	SettingsCheck = "Settings"
	ModelCheck    = "Model"
)

// Run checks what a task needs, and reports each Finding as it is made. Only
// if online does it ask the model, which costs a little, and start MCP servers.
func Run(ctx context.Context, a *app.App, online bool, report func(Finding)) {
	check := func(name string, failure Health, try func() (string, error)) {
		if ctx.Err() != nil {
			return
		}
		if text, err := try(); err != nil {
			report(Finding{name, failure, strings.ReplaceAll(err.Error(), "\n", "; ")})
		} else {
			report(Finding{name, Good, text})
		}
	}
	settings, unread := a.Settings()
	check(SettingsCheck, Broken, func() (string, error) { return checkSettings(a, unread) })
	if unread != nil {
		settings = config.Default()
	}
	check("Folders", Broken, func() (string, error) { return checkFolders(settings) })
	check("Grants and secrets", Limited, checkStored)
	check("Window", Limited, checkWindow)
	check("Your screen", Limited, func() (string, error) { return checkScreen(ctx, settings) })
	check("Browser", Broken, func() (string, error) { return checkBrowser(ctx, settings.Browser) })
	if app.HasVirtual {
		check("Separate desktop", Limited, func() (string, error) { return checkVirtual(ctx, a, settings) })
	}
	check("Keyring", Limited, checkKeyring)
	if unread != nil {
		return
	}
	check(ModelCheck, Broken, func() (string, error) { return checkModel(ctx, a, settings.Model, online) })
	for _, name := range slices.Sorted(maps.Keys(settings.MCPServers)) {
		if online {
			check("MCP server "+name, Limited, func() (string, error) {
				tools, err := app.CheckServer(ctx, name, settings.MCPServers[name])
				return fmt.Sprintf("offers %d tools", tools), err
			})
		}
	}
}

// FirstStart reports whether no task has been run yet.
func FirstStart() bool {
	home, err := config.FindHome()
	if err == nil {
		_, err = os.Stat(home.Runs)
	}
	return err != nil
}

func checkSettings(a *app.App, unread error) (string, error) {
	path, err := a.SettingsPath()
	if err != nil {
		return "", err
	}
	if unread != nil {
		return "", fmt.Errorf("%w (the file is %s)", unread, path)
	}
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		return "the defaults, as there is no " + path, nil
	}
	return path, nil
}

func checkFolders(settings config.Settings) (string, error) {
	home, err := config.FindHome()
	if err != nil {
		return "", err
	}
	for _, dir := range []string{home.Runs, home.Browser, cmp.Or(settings.Browser.FilesDir, home.Files)} {
		if err := writable(dir); err != nil {
			return "", fmt.Errorf("nothing can be saved in %s (%w); free some space, or give yourself the right to write there", dir, err)
		}
	}
	if info, err := os.Stat(home.Runs); err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return "", fmt.Errorf("other users may be able to read your records; take their rights away with: chmod 700 '%s'", home.Runs)
	}
	return "records go to " + home.Runs, nil
}

// writable tries a folder, or the nearest above it that exists, and leaves nothing behind.
func writable(dir string) error {
	file, err := os.CreateTemp(dir, ".check")
	if errors.Is(err, os.ErrNotExist) && filepath.Dir(dir) != dir {
		if _, missing := os.Stat(dir); missing != nil {
			return writable(filepath.Dir(dir))
		}
	}
	if err != nil {
		return errors.Unwrap(err)
	}
	_, err = file.WriteString("check")
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}

func checkStored() (string, error) {
	grants, _, err := app.Grants()
	secrets, err2 := app.Secrets()
	return fmt.Sprintf("grants: %d, secrets: %d", len(grants), len(secrets)), errors.Join(err, err2)
}

func checkWindow() (string, error) {
	if !app.HasDisplay() {
		return "", errors.New("there is no display; start Chaperone on your desktop, or use --confirm terminal")
	}
	if err := winapp.CheckOpenGL(); err != nil {
		return "", err
	}
	return "there is a display", nil
}

var helperLacks = map[native.Helper]string{
	native.NoHelper:         "Chaperone has no helper that works on this Wayland desktop, so prefer the separate desktop",
	native.HelperOff:        "start a task on your screen, and switch Chaperone's GNOME extension on in its consent",
	native.HelperAfterLogin: "log out and in again, so that GNOME loads Chaperone's extension",
}

// checkScreen captures nothing, as nobody has consented.
func checkScreen(ctx context.Context, settings config.Settings) (string, error) {
	driver, err := native.Open(screen.Options{})
	if err != nil {
		return "", err
	}
	defer driver.Close()
	monitors, err := driver.Monitors()
	if err != nil {
		return "", err
	}
	if display := settings.Computer.Display; display > len(monitors) {
		return "", fmt.Errorf("computer.display is %d, but the displays here go up to %d; change it", display, len(monitors))
	}
	if names, ok := driver.(interface{ Reachable(context.Context) bool }); ok && !names.Reachable(ctx) {
		return "", errors.New("it can be used, but no accessibility bus is running, so cards give coordinates and no names; install at-spi2-core and log in again")
	}
	if lack, lacks := helperLacks[native.FindHelper()]; lacks {
		return "", errors.New("private applications cannot be recognised, and clicks have no names; " + lack)
	} else if native.IsWayland() {
		return "through the Wayland desktop's portals and Chaperone's helper", nil
	}
	size := monitors[settings.Computer.Display-1].Size()
	return fmt.Sprintf("display %d of %d, %d×%d", settings.Computer.Display, len(monitors), size.X, size.Y), nil
}

func checkBrowser(ctx context.Context, settings config.Browser) (string, error) {
	if guide, own := app.GuideToChrome(settings); own {
		return "your own Chrome, which is not contacted before you agree: " + guide.Copy + ". " + guide.Steps, nil
	}
	offline, err := guard.New(guard.Rules{Offline: true})
	if err != nil {
		return "", err
	}
	set, err := browser.New(browser.Options{Path: settings.Path, Args: settings.Args, Guard: offline, FilesDir: os.TempDir()})
	if err != nil {
		return "", err
	}
	defer set.Close()
	_, err = set.Inspect(ctx, tool.Call{Name: "browser_left_click", Args: []byte(`{"x": 1, "y": 1}`)})
	return "it starts, and draws a page", err
}

func checkKeyring() (string, error) {
	if err := config.CheckKeyring(); err != nil {
		return "", errors.New("no system keyring answers, so keys and secrets cannot be saved; unlock or install one, such as gnome-keyring, or put your key in the environment")
	}
	return "it answers", nil
}

func checkModel(ctx context.Context, a *app.App, m config.Model, online bool) (string, error) {
	name := m.Name + " from " + cmp.Or(m.UnknownHost(), m.Preset().Title)
	if _, found := a.Key(m); !found && m.NeedsKey() {
		return "", app.NoKeyError(m)
	}
	if !online {
		return name + "; not asked", nil
	}
	return name + " answers", a.TryModel(ctx, m, "")
}

func checkVirtual(ctx context.Context, a *app.App, settings config.Settings) (string, error) {
	desktop, err := computer.StartVirtual(ctx)
	if err != nil {
		return "", err
	}
	_, problems := a.SharedFolders(settings)
	if why := desktop.Unconfined(); why != nil {
		problems = slices.Insert(problems, 0, fmt.Errorf("it starts, but asks before each action, because it has no full sandbox: %w", why))
	}
	return "it starts, in a bubblewrap sandbox", errors.Join(append(problems, desktop.Close())...)
}
