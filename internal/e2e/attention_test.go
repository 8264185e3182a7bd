package e2e

import (
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"chaperone/agent"
	"chaperone/internal/testkit/xtest"
)

// A trayItem is an entry of a menu, as the dbusmenu protocol lays it out.
type trayItem struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

func (b *bus) chooseInTray(pid int, label string) {
	name := fmt.Sprintf("org.kde.StatusNotifierItem-%d-1", pid)
	b.await(name)
	menu := b.Object(name, "/StatusNotifierItem/menu")
	var revision uint32
	var root trayItem
	must(b.t, menu.Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &root))
	for _, child := range root.Children {
		var item trayItem
		must(b.t, child.Store(&item))
		if item.Properties["label"].Value() == label {
			must(b.t, menu.Call("com.canonical.dbusmenu.Event", 0, item.ID, "clicked", dbus.MakeVariant(""), uint32(0)).Err)
			return
		}
	}
	b.t.Fatalf("the tray has no %q: %v", label, root)
}

func TestUnseenCardIsAnnouncedInFixedWordsAndTheTrayStops(t *testing.T) {
	s := newSeat(t)
	var shown output
	session := s.joinBus()
	session.launch("", &shown, "dunst", "-print", "-config", s.write("dunstrc", "[global]\norigin = bottom-left\n"))
	session.await("org.freedesktop.Notifications")
	probe := s.desk.Probe(xtest.ProbeOptions{Title: canary})
	s.onHost(`type {"text": "` + canary + `"}`)
	s.card()
	panel, _ := s.desk.Find("Chaperone")
	s.desk.Run("xdotool", "windowminimize", "--sync", fmt.Sprint(panel.ID))
	xtest.Eventually(t, "the notification", func() bool { return strings.Contains(shown.String(), "The agent is waiting for your answer.") })

	session.chooseInTray(s.cmd.Process.Pid, "Stop the agent")
	s.wantExit(3)
	s.wantVerdicts("stopped by user")
	if strings.Contains(shown.String(), canary) || probe.Text() != "" {
		t.Errorf("the notification is %s, and the window got %q", shown.String(), probe.Text())
	}
}

func TestNotificationGoesWithItsCard(t *testing.T) {
	s := newSeat(t)
	session := s.joinBus()
	session.launch("", io.Discard, "dunst", "-config", s.write("dunstrc", "[global]\norigin = bottom-left\n"))
	session.await("org.freedesktop.Notifications")
	awaitShown := func(want uint32) {
		t.Helper()
		xtest.Eventually(t, fmt.Sprint(want, " notifications"), func() bool {
			shown, err := session.Object("org.freedesktop.Notifications", "/org/freedesktop/Notifications").GetProperty("org.dunstproject.cmd0.displayedLength")
			must(t, err)
			return shown.Value() == want
		})
	}
	s.probe()
	s.onHost(clickAt(image.Pt(200, 200)), clickAt(image.Pt(300, 300)))
	s.card()
	panel, _ := s.desk.Find("Chaperone")
	s.desk.Run("xdotool", "windowminimize", "--sync", fmt.Sprint(panel.ID))
	awaitShown(1)
	s.desk.Run("xdotool", "windowmap", "--sync", fmt.Sprint(panel.ID))
	s.answered = nil
	_, decline := s.card()
	s.user.Click(decline)
	s.await(agent.EntryVerdict, 1)
	awaitShown(0)
	s.card()
	s.desk.Run("xdotool", "windowminimize", "--sync", fmt.Sprint(panel.ID))
	awaitShown(1)
	session.chooseInTray(s.cmd.Process.Pid, "Stop the agent")
	s.wantExit(3)
	awaitShown(0)
}

func TestWindowWithNoSessionBusLeavesNoProcess(t *testing.T) {
	s := newSeat(t)
	_, err := exec.LookPath("dbus-launch") // what would start one
	must(t, err)
	s.env = slices.DeleteFunc(s.env, func(variable string) bool {
		return strings.HasPrefix(variable, "DBUS_") || strings.HasPrefix(variable, "FYNE_THEME=")
	})
	if _, err := os.Stat(fmt.Sprintf("/run/user/%d/bus", os.Getuid())); err == nil {
		s.command = []string{"bwrap", "--dev-bind", "/", "/", "--tmpfs", "/run/user", binary} // hides the bus of whoever runs the test
	}
	s.probe()
	s.start("run", "--on", "host", "--host-consent", "--script", s.script("screenshot"))
	s.wantExit(0)
	if strings.Contains(s.stderr.String(), "error") {
		t.Errorf("it complains: %s", s.stderr.String())
	}
	xtest.Eventually(t, "all that it started to end", func() bool {
		environments, _ := filepath.Glob("/proc/[0-9]*/environ")
		return !slices.ContainsFunc(environments, func(path string) bool {
			variables, _ := os.ReadFile(path)
			return strings.Contains(string(variables), "CHAPERONE_HOME="+s.home+"\x00")
		})
	})
}
