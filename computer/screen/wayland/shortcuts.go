package wayland

import (
	"context"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"

	"chaperone/agent/tool"
)

const globalShortcuts = "org.freedesktop.portal.GlobalShortcuts"

// triggerNames are the portal's for the keys whose names differ from a Chord's.
var triggerNames = map[string]string{
	"ctrl": "CTRL", "alt": "ALT", "shift": "SHIFT", "super": "LOGO", "enter": "Return", "pageup": "Prior", "pagedown": "Next",
}

func trigger(chord tool.Chord) string {
	names := slices.Clone(chord)
	for i, name := range names {
		if other, differs := triggerNames[name]; differs {
			names[i] = other
		} else if len(name) > 1 {
			names[i] = strings.ToUpper(name[:1]) + name[1:]
		}
	}
	return strings.Join(names, "+")
}

// bindShortcuts asks the portal for the global keys, where no helper hears them. The first time
// the desktop asks the user, which must be over before the agent has the screen. They may say no.
func (d *sharing) bindShortcuts(ctx context.Context) {
	type shortcut struct {
		ID    string
		About options
	}
	var shortcuts []shortcut
	for _, chord := range watchers.chordsOf(d) {
		shortcuts = append(shortcuts, shortcut{chord.String(), options{
			"description": dbus.MakeVariant("Chaperone's key " + chord.String()), "preferred_trigger": dbus.MakeVariant(trigger(chord)),
		}})
	}
	if len(shortcuts) == 0 {
		return
	}
	session, err := d.portal.newSession(ctx, globalShortcuts)
	if err != nil {
		return
	}
	d.portal.listen(globalShortcuts+".Activated", func(signal *dbus.Signal) {
		watchers.fire(d, slices.IndexFunc(watchers.chordsOf(d), func(chord tool.Chord) bool {
			return len(signal.Body) > 1 && signal.Body[1] == chord.String()
		}))
	})
	_, _ = d.portal.request(ctx, globalShortcuts+".BindShortcuts", options{}, session, shortcuts, "") // After a no, none is ever heard.
	d.hearsKeys.Store(true)
}
