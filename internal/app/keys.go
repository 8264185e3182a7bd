package app

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/computer/screen/native"
	"chaperone/internal/config"
)

// The order of controlKeys.
const (
	approveKey = iota
	declineKey
	takeOverKey
	stopKey
	panelKey
)

func controlKeys(k config.Keys) []tool.Chord {
	return []tool.Chord{approveKey: k.Approve, declineKey: k.Decline, takeOverKey: k.TakeOver, stopKey: k.Stop, panelKey: k.Panel}
}

// watchKeys fails only on the user's screen, where the consent promises a stop key.
// Under Wayland it names the desktop's own control instead.
func (r *Run) watchKeys(front Front) error {
	keys, err := native.WatchKeys(controlKeys(r.session.Settings.Keys), func(key int) {
		if <-r.started; r.Run == nil {
			return
		}
		switch {
		case key == stopKey:
			r.Stop()
		case key == takeOverKey:
			r.ToggleTakeOver()
		case !r.keys.Owns(key): // another Chaperone has it, and one press answers one card
		case key == panelKey:
			front.ToggleFocus()
		case key == approveKey:
			front.Key(agent.Yes)
		default:
			front.Key(agent.No)
		}
	})
	if err == nil {
		r.keys = keys
	} else if r.session.Options.Desktop == tool.Host && !IsWayland() {
		return fmt.Errorf("the stop key would not work on this screen: %w", err)
	}
	return nil
}

// KeyName writes a chord with the names on this system's keyboards.
func KeyName(chord tool.Chord) string {
	name, ok := map[string]string{"windows": "Win", "darwin": "⌘"}[runtime.GOOS]
	if !ok || !slices.Contains(chord, "super") {
		return chord.String()
	}
	return strings.Replace(chord.String(), "Super", name, 1)
}
