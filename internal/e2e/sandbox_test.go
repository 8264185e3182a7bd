package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chaperone/internal/testkit/xtest"
)

// withCopier gives a program a user's home with a shared folder, a canary in each,
// and first in the separate desktop's menu an application that copies them.
func (p *program) withCopier() (user, shared string) {
	user = p.t.TempDir()
	shared, menu := filepath.Join(user, "Shared"), filepath.Join(user, ".local", "share", "applications")
	for _, folder := range []string{shared, menu} {
		must(p.t, os.MkdirAll(folder, 0o700))
	}
	for path, text := range map[string]string{
		filepath.Join(user, "canary"): "private", filepath.Join(shared, "canary"): "shared",
		filepath.Join(menu, "copy.desktop"): fmt.Sprintf("[Desktop Entry]\nType=Application\nName=!Copy\n"+
			`Exec=sh -c "cat %s/canary %s/canary >copied; mv copied %[2]s"`, user, shared),
	} {
		must(p.t, os.WriteFile(path, []byte(text), 0o600))
	}
	p.env = append(p.env, "HOME="+user)
	return user, shared
}

// copied starts the application from the menu, and returns what it could read.
func (p *program) copied(shared, answers string) (text, said string) {
	other := p.again()
	other.start("run", "--on", "virtual", "--confirm", "terminal", "--script",
		p.script(`right_click {"x": 300, "y": 300}`, `key {"text": "Down Return"}`, `wait {"duration": 60}`))
	_, err := other.stdin.Write([]byte(answers))
	must(p.t, err)
	var data []byte
	xtest.Eventually(p.t, "the copy", func() bool {
		data, err = os.ReadFile(filepath.Join(shared, "copied"))
		return err == nil
	})
	return string(data), other.stderr.String()
}

func TestSeparateDesktopReadsASharedFolderAndNotTheUsersHome(t *testing.T) {
	t.Parallel()
	p := newProgram(t, nil)
	user, shared := p.withCopier()
	p.write("config.yaml", fmt.Sprintf("computer: {shared_dirs: [~/Shared, ~/, ~/Gone, %q]}", p.home))
	text, said := p.copied(shared, "")
	if text != "shared" || strings.Contains(said, "Approve?") {
		t.Errorf("the application read %q:\n%s", text, said)
	}
	wantIn(t, said, user+" is not shared with the separate desktop: it holds your whole home folder",
		"Gone is not shared with the separate desktop: no such file", p.home+" is not shared with the separate desktop: it holds Chaperone's own settings")
}

func TestSeparateDesktopAsksWhereItsSandboxCannotStart(t *testing.T) {
	t.Parallel()
	p := newProgram(t, nil)
	_, shared := p.withCopier()
	refusing := p.write("bwrap", "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
	must(t, os.Chmod(refusing, 0o700))
	p.env = append(p.env, "PATH="+p.home+":"+os.Getenv("PATH"))
	_, said := p.copied(shared, "y\ny\n")
	if wantIn(t, said, "asks as your own screen does", "setting up uid map"); strings.Count(said, "Approve?") != 2 {
		t.Errorf("it did not ask before each action:\n%s", said)
	}
	wantIn(t, p.do("", 1, "doctor", "--offline"), "asks before each action, because it has no full sandbox")
}

func TestStartScreenSharesAFolderWithTheSeparateDesktop(t *testing.T) {
	s := newSeat(t)
	_, shared := s.withCopier()
	s.start()
	s.awaitStart(true)
	s.user.Press("Tab Tab Tab space Tab") // the third place, and the field beneath it
	s.user.Type("~/Shared\n")
	xtest.Eventually(t, "the folder in the settings", func() bool {
		text, _ := os.ReadFile(filepath.Join(s.home, "config.yaml"))
		return strings.Contains(string(text), "shared_dirs:") && strings.Contains(string(text), shared)
	})
}
