package screen

import "cmp"

// A PermissionError says that the system needs the user's permission first.
type PermissionError struct {
	// Name is the system's for the permission, and Pane the address of its settings.
	Name, Pane string
	// Restart says that it counts only from the program's next start.
	Restart bool
	// Holder, if set, is the program that started Chaperone, whose permissions count in place of its own.
	Holder string
	// Ask has the system list Chaperone in that pane.
	Ask func()
}

func (e *PermissionError) Error() string {
	text := "to use your screen, Chaperone needs the " + e.Name + " permission; turn it on in System Settings, under Privacy & Security"
	if e.Holder != "" {
		text += ", for " + e.Holder + ", which started Chaperone and whose permissions count"
	}
	if e.Restart {
		text += ", and start " + cmp.Or(e.Holder, "Chaperone") + " again"
	}
	return text
}
