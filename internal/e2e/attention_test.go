package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"chaperone/internal/xtest"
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
