package config

import (
	"fmt"
	"testing"
)

func TestAMacsKeysNeedNoFnAndGiveWayToThoseOfItsFile(t *testing.T) {
	for file, want := range map[string]string{
		"":                               "Ctrl+Super+Enter Ctrl+Super+Backspace Ctrl+Super+Escape",
		"keys: {stop: ctrl+super+f12}":   "Ctrl+Super+Enter Ctrl+Super+Backspace Ctrl+Super+F12",
		"keys: {stop: ctrl+cmd+return}":  "Ctrl+Super+F9 Ctrl+Super+Backspace Ctrl+Super+Enter",
		"keys: {decline: ctrl+cmd+esc}":  "Ctrl+Super+Enter Ctrl+Super+Escape Ctrl+Super+F12",
		"keys: {approve: ctrl+super+f8}": "Ctrl+Super+F8 Ctrl+Super+Backspace Ctrl+Super+Escape",
	} {
		settings := Settings{Keys: defaultKeys("darwin")}
		root, err := parseYAML(file)
		if err == nil {
			err = settings.schema().read(root)
		}
		if k := settings.Keys; err != nil || fmt.Sprint(k.Approve, k.Decline, k.Stop) != want {
			t.Errorf("%q gives %v, %v", file, k, err)
		}
	}
}
