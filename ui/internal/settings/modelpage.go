package settings

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"chaperone/internal/app"
	"chaperone/internal/card"
	"chaperone/internal/config"
	"chaperone/internal/plain"
	"chaperone/ui/internal/kit"
)

// A modelForm is the page that chooses the provider and the model.
type modelForm struct {
	*view
	preset         config.Preset
	address, name  *kit.Field
	input, output  *kit.Field
	context        *kit.Field
	names          *widget.Select
	pictures, grid *widget.Select
	advice, about  *kit.Text
	getKey         *kit.Button
	chatOnly       fyne.CanvasObject
	outcome        *fyne.Container
	// asked counts the questions to a server, so that a late answer is dropped.
	asked int
}

func (v *view) addModelPage() {
	f, saved := &v.form, v.saved.Model
	m := &modelForm{view: v, preset: saved.Preset(), advice: kit.Wrapped("", kit.Caption), about: kit.Wrapped("", kit.Caption), outcome: kit.Layers()}
	provider := widget.NewSelect(nil, nil)
	for _, p := range config.Presets() {
		provider.Options = append(provider.Options, p.Title)
	}
	provider.Selected = m.preset.Title
	provider.OnChanged = func(string) { m.choose(config.Presets()[provider.SelectedIndex()]) }
	f.add("Provider", provider, func() config.Change {
		return config.Change{Path: []string{"model", "provider"}, Value: m.preset.Provider}
	})

	m.address = f.field("model.base_url", "Address", saved.BaseURL)
	f.add("Variable of the key", m.address, func() config.Change {
		return config.Change{Path: []string{"model", "key_env"}, Value: m.server().KeyEnv}
	})
	m.name = f.field("model.name", "Model's name", saved.Name)
	m.name.OnChanged = func(string) { m.showPrice() }
	m.names = widget.NewSelect(nil, m.name.SetText)
	m.names.PlaceHolder = "Choose…"
	v.key = kit.NewPassword("")
	v.key.OnSubmitted = func(string) { m.test() }
	m.getKey = kit.NewButton("Get a key", kit.Link, func() { _ = app.Open(m.preset.KeyPage) })
	m.input, m.output = m.priceField("input", "Price of input"), m.priceField("output", "Price of output")
	m.showPrice() // The settings can be saved with this page never opened.
	m.context = f.field("model.context", "Context length", map[bool]string{true: strconv.Itoa(saved.Context)}[saved.Context > 0])
	m.context.SetPlaceHolder("As set in the server")
	m.pictures = f.menu("model.text_only", "Pictures", strconv.FormatBool(saved.TextOnly), option{"false", "It takes them"}, option{"true", "It takes text only"})
	m.grid = f.menu("model.coordinates", "Coordinates", saved.Coordinates, option{"", "As its name suggests"}, option{"pixels", "Pixels"}, option{"grid", "A grid of 0 to 1000"})
	m.chatOnly = sideBySide(
		labelled("Pictures", "Without them it can use only what has a name.", m.pictures),
		labelled("Coordinates", "Try the other if its clicks miss.", m.grid),
		labelled("Context length", "In tokens. A long task is summarised to fit.", m.context))

	v.add(ModelPage,
		heading("Model", "The AI that does the work. It is sent your task, and what the agent sees."),
		kit.Column(3, sideBySide(labelled("Provider", "", provider), labelled("Address", "", m.address)), m.advice),
		kit.Column(3, labelled("API key", "", kit.Row(8, kit.Grow(1, v.key), m.getKey)), m.about),
		labelled("Model's name", "", kit.Row(8, kit.Grow(1, m.name), kit.Sized(200, 0, m.names))),
		kit.Row(10, kit.NewButton("Test the connection", kit.Plain, m.test), kit.Grow(1, m.outcome)),
		m.chatOnly,
		sideBySide(labelled("Price of input", "US dollars for a million tokens.", m.input), labelled("Price of output", "", m.output)),
	).open = m.describe
}

// priceField edits the price of whichever model is named. Both prices are saved if either differs.
func (m *modelForm) priceField(key, label string) *kit.Field {
	field := m.form.newField("")
	field.SetPlaceHolder("Unknown")
	m.form.add(label, field, func() config.Change {
		name := strings.TrimSpace(m.name.Text)
		if input, output := m.knownPrice(); m.output == nil || name == "" || m.input.Text == input && m.output.Text == output {
			return config.Change{}
		}
		return config.Change{Path: []string{"prices", name, key}, Value: strings.TrimSpace(field.Text)}
	})
	return field
}

func (m *modelForm) knownPrice() (input, output string) {
	if price, ok := m.saved.PriceOf(strings.TrimSpace(m.name.Text)); ok {
		return formatNumber(price.Input), formatNumber(price.Output)
	}
	return "", ""
}

func (m *modelForm) showPrice() {
	input, output := m.knownPrice()
	m.input.SetText(input)
	m.output.SetText(output)
}

// choose starts afresh with another provider. A key that was typed for the last must not go to it.
func (m *modelForm) choose(preset config.Preset) {
	if preset.Title == m.preset.Title {
		return
	}
	m.preset = preset
	m.form.inputs[0].saved = config.Change{} // The file may name the last preset, whose provider was chat too.
	m.key.SetText("")
	m.context.SetText("")
	m.pictures.SetSelectedIndex(0)
	m.grid.SetSelectedIndex(0)
	m.address.SetText(preset.BaseURL)
	m.name.SetText(append(slices.Clone(preset.Models), "")[0])
	m.describe()
}

// server returns the model as far as it says where to ask. A variable that was
// named for one server does not follow to another.
func (m *modelForm) server() config.Model {
	server := config.Model{Provider: m.preset.Provider, BaseURL: strings.TrimRight(strings.TrimSpace(m.address.Text), "/")}
	if saved := m.saved.Model; server.Provider == saved.Provider && server.BaseURL == saved.BaseURL {
		server.KeyEnv = saved.KeyEnv
	}
	return server
}

func (m *modelForm) describe() {
	preset, server := m.preset, m.server()
	m.advice.Set(preset.Advice)
	m.address.SetPlaceHolder(map[bool]string{true: "http://localhost:8080/v1", false: "The usual one"}[preset.Provider == "chat"])
	m.offer(preset.Models)
	kit.Show(m.getKey, preset.KeyPage != "")
	kit.Show(m.chatOnly, preset.Provider == "chat")
	kit.Fill(m.outcome)
	m.showPrice()
	m.about.Set("")
	m.relayout()

	m.asked++
	go func(asked int) {
		_, found := m.App.Key(server)
		noKeyring := config.CheckKeyring() != nil
		m.Do(func() {
			if asked == m.asked {
				m.describeKey(found, noKeyring, server)
			}
		})
	}(m.asked)
}

func (m *modelForm) describeKey(found, noKeyring bool, server config.Model) {
	hint, about := "Paste your key", "It is kept in your system's keyring, and sent only to this provider."
	if found {
		hint = "A key is set. Paste another to replace it"
	} else if !server.NeedsKey() {
		hint = "Only if the server needs one"
	}
	switch variable := server.KeyVariable(); {
	case variable != "" && os.Getenv(variable) != "":
		about = variable + " is set, and is used whenever Chaperone starts."
	case noKeyring && variable != "":
		about = "There is no system keyring, so a key lasts until you close Chaperone. To keep one, set " + variable + "."
	case noKeyring:
		about = "There is no system keyring, so a key lasts until you close Chaperone."
	}
	m.key.SetPlaceHolder(hint)
	m.about.Set(about)
	m.relayout()
}

func (m *modelForm) offer(names []string) {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return plain.Line(name) != name || len(name) > 100 })
	m.names.Selected = ""
	m.names.SetOptions(names)
	kit.Show(m.names, len(names) > 0)
}

// test asks the server for its models, and then the chosen one for a word.
func (m *modelForm) test() {
	const patience = 3 * time.Minute // A local server may first have to load the model.
	changes, key, named := m.form.changes(), strings.TrimSpace(m.key.Text), strings.TrimSpace(m.name.Text) != ""
	changes = slices.DeleteFunc(changes, func(c config.Change) bool { return c.Path[0] != "model" })
	if !named {
		changes = append(changes, config.Change{Path: []string{"model", "name"}, Value: "none"})
	}
	m.tell("Asking…", kit.Muted)
	m.asked++
	go func(asked int) {
		ctx, cancel := context.WithTimeout(m.Context, patience)
		defer cancel()
		var names []string
		settings, err := config.Preview(m.path, changes...)
		if err == nil {
			if names, err = m.App.ListModels(ctx, settings.Model, key); named { // Not every server lists them.
				err = m.App.TryModel(ctx, settings.Model, key)
			}
		}
		m.Do(func() {
			if asked == m.asked {
				m.tested(names, named, err)
			}
		})
	}(m.asked)
}

func (m *modelForm) tested(names []string, named bool, err error) {
	if len(names) > 0 {
		m.offer(names)
	}
	switch {
	case err != nil:
		text, _ := m.form.explain(err)
		m.tell(card.Sentence(text), kit.Red)
	case named:
		m.tell("It works. Press Save to keep it.", kit.Green)
	case len(names) == 1:
		m.name.SetText(names[0])
		m.test()
	case len(names) == 0:
		m.tell("The server answers, but has no model. Add one there.", kit.Amber)
	default:
		m.tell("The server answers. Choose a model, and test again.", kit.Amber)
	}
}

func (m *modelForm) tell(text string, ink kit.Color) {
	kit.Fill(m.outcome, kit.Notice(text, ink))
	m.relayout()
}
