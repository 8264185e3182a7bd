package chrome

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

// pid returns the browser's main process.
func (r *rig) pid(t *testing.T) int {
	t.Helper()
	info, err := proto.SystemInfoGetProcessInfo{}.Call(r.Rod)
	must(t, err)
	for _, p := range info.ProcessInfo {
		if p.Type == "browser" {
			return p.ID
		}
	}
	t.Fatal("the browser lists no process of its own")
	return 0
}

func running(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func script(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "browser")
	must(t, os.WriteFile(path, []byte("#!/bin/sh\n"+text), 0o700))
	return path
}

func TestSecondRunOnAProfileGetsATemporaryOne(t *testing.T) {
	site, options := serve(t), Options{ProfileDir: filepath.Join(t.TempDir(), "work")}
	cookies := func(r *rig) string { return read(t, r.tab(t), "http://"+site.host+"/whoami") }
	first := startRig(t, offline(site.host), options, loopbackOnly())
	read(t, first.tab(t), "http://"+site.host+"/sign-in")

	temporary, err := os.MkdirTemp("", "") // short, for the browser's socket
	must(t, err)
	defer os.RemoveAll(temporary)
	t.Setenv("TMPDIR", temporary)
	second := startRig(t, offline(site.host), options, loopbackOnly())
	if len(first.Notes) != 0 || len(second.Notes) != 1 || !strings.Contains(second.Notes[0], `"work" is in use`) {
		t.Errorf("the notes are %q and %q", first.Notes, second.Notes)
	}
	if got := cookies(second); got != "" {
		t.Errorf("the second run has the cookies %q", got)
	}
	must(t, errors.Join(second.Close(), first.Close()))
	if left, _ := filepath.Glob(filepath.Join(temporary, temporaryPrefix+"*")); len(left) > 0 {
		t.Errorf("%s was left behind", left)
	}

	if got := cookies(startRig(t, offline(site.host), options, loopbackOnly())); got != "user=ada" {
		t.Errorf("a later run has the cookies %q", got)
	}
	if info, err := os.Stat(options.ProfileDir); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the profile is %v, %v", info, err)
	}
}

func TestCrashEndsCallsAndLeavesTheProfileUsable(t *testing.T) {
	site, options := serve(t), Options{ProfileDir: t.TempDir()}
	crashed := startRig(t, offline(site.host), options, loopbackOnly())
	page := crashed.tab(t)
	read(t, page, "http://"+site.host+"/open")
	must(t, syscall.Kill(crashed.pid(t), syscall.SIGKILL))
	<-crashed.Done()
	if _, err := (proto.BrowserGetVersion{}).Call(crashed.Rod); !errors.Is(err, ErrGone) {
		t.Errorf("a call after the crash gives %v", err)
	}
	must(t, crashed.Close())
	// A laptop's host name changes with its network.
	lock := filepath.Join(options.ProfileDir, "SingletonLock")
	must(t, os.Remove(lock))
	must(t, os.Symlink("another-name-1", lock))

	next := startRig(t, offline(site.host), options, loopbackOnly())
	next.tab(t)
	targets, err := proto.TargetGetTargets{}.Call(next.Rod)
	must(t, err)
	for _, target := range targets.TargetInfos {
		if strings.Contains(target.URL, site.host) {
			t.Errorf("%s was restored", target.URL)
		}
	}
	if len(next.Notes) > 0 {
		t.Errorf("the notes are %q", next.Notes)
	}
}

func TestBrowserEndsWithItsKilledParent(t *testing.T) {
	if dir := os.Getenv("CHROME_TEST_PARENT"); dir != "" {
		fmt.Println(startRig(t, offline(), Options{ProfileDir: dir}, loopbackOnly()).pid(t))
		_, _ = io.ReadAll(os.Stdin) // until it is killed, or the test is gone
		return
	}
	dir := t.TempDir()
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), "CHROME_TEST_PARENT="+dir)
	stdin, err := parent.StdinPipe()
	must(t, err)
	defer stdin.Close()
	stdout, err := parent.StdoutPipe()
	must(t, err)
	must(t, parent.Start())
	var pid int
	_, err = fmt.Fscan(bufio.NewReader(stdout), &pid)
	must(t, err)

	must(t, parent.Process.Kill())
	_ = parent.Wait() // it was killed
	eventually(t, "the browser to end", func() bool { return !running(pid) })
	if notes := startRig(t, offline(), Options{ProfileDir: dir}, loopbackOnly()).Notes; len(notes) > 0 {
		t.Errorf("the killed run's lock still holds: %q", notes)
	}
}

func TestBrowserGetsNoCredentials(t *testing.T) {
	for _, name := range []string{"ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GITHUB_TOKEN", "https_proxy"} {
		t.Setenv(name, "hidden-value")
	}
	t.Setenv("LANGUAGE", "kept-value")
	_, err := start(t.Context(), Options{Path: script(t, "env | grep -e -value >&2")}, loopbackOnly())
	wantError(t, err, "ended as it started (LANGUAGE=kept-value)")
}

func TestBrowserThatNeverAnswersIsGivenUp(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := start(ctx, Options{Path: script(t, "exec sleep 600")}, loopbackOnly())
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyAbandonedTemporaryProfilesAreSwept(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	live, err := openProfile(t.Context(), "", os.TempDir(), nil)
	must(t, err)
	defer live.close()
	abandoned, err := openProfile(t.Context(), "", os.TempDir(), nil)
	must(t, err)
	must(t, abandoned.lock.Unlock())
	yesterday := time.Now().Add(-24 * time.Hour)
	must(t, errors.Join(os.Chtimes(live.dir, yesterday, yesterday), os.Chtimes(abandoned.dir, yesterday, yesterday)))

	sweepProfiles(os.TempDir())
	if left, _ := filepath.Glob(filepath.Join(os.TempDir(), "*")); len(left) != 1 || left[0] != live.dir {
		t.Errorf("%q are left, want only %s", left, live.dir)
	}
}
