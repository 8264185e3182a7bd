package ui

import (
	"fyne.io/fyne/v2/widget"

	"chaperone/consent"
	"chaperone/internal/app"
	"chaperone/internal/mcpsetup"
	"chaperone/ui/internal/kit"
)

// addClientsPage shows what to give an MCP client, so that it starts Chaperone.
func (v *settingsView) addClientsPage() {
	places := []string{"browser", "browser,host", "browser,virtual"}
	place := widget.NewSelect([]string{"A browser", "A browser and my screen", "A browser and a separate desktop"}, nil)
	if !app.HasVirtual {
		place.Options = place.Options[:2]
	}
	client, lines := widget.NewSelect(nil, nil), kit.Layers()
	for _, setup := range mcpsetup.For(places[0]) {
		client.Options = append(client.Options, setup.Client)
	}
	place.Selected, client.Selected = place.Options[0], client.Options[0]
	show := func(string) {
		setup := mcpsetup.For(places[place.SelectedIndex()])[client.SelectedIndex()]
		kit.Fill(lines, kit.Column(4,
			kit.Row(8, kit.Grow(1, kit.Wrapped(setup.Where, kit.Body)), v.copyButton("Copy", setup.Text)),
			kit.Box(inset, kit.Wrapped(setup.Text, kit.Code))))
		v.relayout()
	}
	place.OnChanged, client.OnChanged = show, show
	v.add("Other agents",
		heading("Supervise an agent that you already have", consent.OutsideNote),
		abreast(labelled("Agent", "", client), labelled("It may use", "", place)), lines).open = func() { show("") }
}
