package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockName        = "chaperone.lock"
	temporaryPrefix = "chaperone-profile-"
)

// A profile is a browser's data folder, held by one run at a time. The system
// frees its lock however the run ends.
type profile struct {
	dir       string
	lock      *flock.Flock
	temporary bool
	notes     []string
	// args are the switches that the browser must open it with.
	args []string
}

var errBusy = errors.New("the profile is in use")

func openProfile(ctx context.Context, dir, tempDir string, userArgs []string) (*profile, error) {
	var notes []string
	if dir != "" {
		const instead = "so this run has a temporary one: it is signed in nowhere, and keeps nothing."
		switch p, err := holdProfile(ctx, &profile{dir: dir}, userArgs); {
		case err == nil:
			return p, nil
		case errors.Is(err, errBusy):
			notes = []string{fmt.Sprintf("The browser profile %q is in use, %s", filepath.Base(dir), instead)}
		case errors.Is(err, errKeyringLocked):
			notes = []string{fmt.Sprintf("The browser profile %q stays closed, as %v, %s To use them, the user can unlock the keyring and start a new task.",
				filepath.Base(dir), err, instead)}
		default:
			return nil, fmt.Errorf("the browser profile cannot be opened: %w; check the folder, or choose another with --profile", err)
		}
	}
	sweepProfiles(tempDir)
	dir, err := os.MkdirTemp(tempDir, temporaryPrefix)
	if err != nil {
		return nil, fmt.Errorf("a temporary browser profile cannot be made: %w; check the temporary folder", err)
	}
	p, err := holdProfile(ctx, &profile{dir: dir, temporary: true, notes: notes}, userArgs)
	if err != nil {
		os.RemoveAll(dir)
		return nil, fmt.Errorf("a temporary browser profile cannot be opened: %w; check the temporary folder", err)
	}
	return p, nil
}

// holdProfile locks a profile and makes it ready for a browser.
func holdProfile(ctx context.Context, p *profile, userArgs []string) (*profile, error) {
	dir, err := filepath.Abs(p.dir)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.MkdirAll(filepath.Join(dir, "Default"), 0o700), os.Chmod(dir, 0o700)); err != nil {
		return nil, err
	}
	p.dir, p.lock = dir, flock.New(filepath.Join(dir, lockName))
	if held, err := p.lock.TryLock(); err != nil {
		return nil, err
	} else if !held {
		return nil, errBusy
	}
	if openElsewhere(dir) {
		err = errBusy
	} else if p.args, err = storeArgs(ctx, p, userArgs); err == nil {
		err = p.prepare()
	}
	if err != nil {
		return nil, errors.Join(err, p.lock.Unlock())
	}
	return p, nil
}

// preferences are set before each start, as JSON by dotted name.
var preferences = map[string]string{
	"profile.exit_type": `"Normal"`, // no offer to restore tabs
	// Pages that are loaded ahead of a click are not seen as documents.
	"net.network_prediction_options": `2`,
	"webrtc.ip_handling_policy":      `"disable_non_proxied_udp"`,
	// The browser would start the user's mail program for any page, without asking.
	"policy.url_blocklist": `["mailto:*"]`,
	// What the agent types must not be kept, nor filled in later unasked.
	"credentials_enable_service":   `false`,
	"autofill.profile_enabled":     `false`,
	"autofill.credit_card_enabled": `false`,
}

func (p *profile) prepare() error {
	if err := os.RemoveAll(filepath.Join(p.dir, "Default", "Sessions")); err != nil {
		return err
	}
	values := maps.Clone(preferences)
	if !startupIsProtected {
		values[startupPreference] = `5` // no tabs of an earlier run
	}
	return p.set(values)
}

const (
	startupPreference = "session.restore_on_startup"
	// On Windows and macOS the browser takes a change to it for tampering, and resets its settings.
	startupIsProtected = runtime.GOOS != "linux"
)

// keepSession has the next browser keep session cookies, at its start and at
// its end. It would restore the tabs too, but prepare has removed them.
func (p *profile) keepSession() error {
	if startupIsProtected {
		// This is weaker: they outlast the menu's Exit, but on Windows not the closing of the last window.
		p.args = append(p.args, "--restore-last-session")
		return nil
	}
	return p.set(map[string]string{startupPreference: `1`})
}

func (p *profile) set(values map[string]string) error {
	file := filepath.Join(p.dir, "Default", "Preferences")
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	for name, value := range values {
		data = setPreference(data, name, json.RawMessage(value))
	}
	if err := os.WriteFile(file+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(file+".new", file)
}

// setPreference starts afresh where the object is damaged, as the browser would.
func setPreference(object json.RawMessage, name string, value json.RawMessage) json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal(object, &fields) != nil || fields == nil {
		fields = map[string]json.RawMessage{}
	}
	key, rest, nested := strings.Cut(name, ".")
	if nested {
		value = setPreference(fields[key], rest, value)
	}
	fields[key] = value
	data, _ := json.Marshal(fields) // every value is valid JSON
	return data
}

func (p *profile) close() error {
	err := p.lock.Unlock()
	if p.temporary {
		os.RemoveAll(p.dir) // what cannot go now is swept by a later run
	}
	return err
}

// sweepProfiles removes the temporary profiles of runs that were killed. A new
// one is spared, since its run may be about to lock it.
func sweepProfiles(tempDir string) {
	dirs, _ := filepath.Glob(filepath.Join(tempDir, temporaryPrefix+"*")) // a bad pattern matches nothing
	for _, dir := range dirs {
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || time.Since(info.ModTime()) < time.Hour {
			continue
		}
		lock := flock.New(filepath.Join(dir, lockName))
		if held, _ := lock.TryLock(); held && lock.Unlock() == nil {
			os.RemoveAll(dir)
		}
	}
}
