package consent_test

import (
	"path/filepath"
	"testing"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/consent"
)

func TestStepInTheFolderOfTheSettingsAsks(t *testing.T) {
	path := filepath.FromSlash
	p := consent.Policy{OnlyRisky: true, OwnFiles: []string{path("/home/ada/.config/chaperone/config.yaml"), path("/Users/ada/Support/Chaperone/grants.json")}}
	for asks, targets := range map[bool][]tool.Target{
		true: {
			{Text: path("~/.config/chaperone/\n")},
			{Window: "chaperone - Thunar"},
			{Window: path("*~/.config/chaperone/config.yaml - Mousepad")},
			{Context: tool.Context{Fields: []tool.Field{{Value: path("/Users/ada/Support/Chaperone")}}}},
		},
		false: {
			{Text: "We need a chaperone"},
			{Window: path("~/shop/config.yaml - Mousepad")},
			{Window: "main.go - chaperone - Editor"},
			{Window: "Chaperone", Text: path("~/Downloads/Chaperone")},
			{Text: path("/Users/ada/Support/Chaperone/files/bill.pdf")},
		},
	} {
		for _, target := range targets {
			target.App, target.Role, target.Gesture = "Files", "textbox", tool.Type
			if verdict := p.Judge(agent.Step{Spec: tool.Spec{Surface: tool.Host}, Target: target}, consent.Memory{}); (verdict.Decision == agent.Pause) != asks {
				t.Errorf("%q in %q: %+v", target.Text, target.Window, verdict)
			}
		}
	}
}
