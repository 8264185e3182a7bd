package computer_test

import (
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"

	"chaperone/agent/tool"
	"chaperone/computer"
	"chaperone/internal/testkit/xtest"
)

const canary, placeholder = "c4nary-Secret", "{{secret:key}}"

func (r *rig) conceal() { r.set.HideSecrets(strings.NewReplacer(canary, placeholder).Replace) }

func (s step) reveal() tool.Result {
	s.rig.t.Helper()
	result, err := s.rig.set.Act(s.rig.t.Context(), s.call, s.Target, func(text string) (string, error) {
		return strings.ReplaceAll(text, placeholder, canary), nil
	})
	must(s.rig.t, err)
	return result
}

// blanks reports whether a screenshot has nothing but black in a box.
func (r *rig) blanks(box image.Rectangle) bool {
	r.t.Helper()
	picture := decode(r.t, r.do("screenshot", "").Frame)
	box = box.Inset(3)
	for i := range box.Dx() * box.Dy() {
		if !alike(picture.At(box.Min.X+i%box.Dx(), box.Min.Y+i/box.Dx()), color.Black) {
			return false
		}
	}
	return true
}

func TestFieldThatShowsASecretIsBlankUntilItIsEmpty(t *testing.T) {
	t.Parallel()
	r, form := formRig(t)
	r.conceal()
	result := r.named("type", text(placeholder), "Name").reveal()
	audit, changes, _ := strings.Cut(result.Text, "\n")
	equal(t, "result", audit, "Typed '{{secret:key}}' into textbox 'Name' in Order Form.")
	equal(t, "that the field's value is withheld", strings.Contains(changes, "password filled") && !strings.Contains(changes, canary), true)
	equal(t, "typed", form.Value("Name"), canary)
	r.blackInEveryFrame(form.At("Name"), form.At("Street"))
	equal(t, "another field is blank", r.blanks(form.Box("City")), false)

	r.do("key", text("BackSpace"))
	equal(t, "blank with a letter missing", r.blanks(form.Box("Name")), true)
	form.Set("Name", "")
	equal(t, "blank when empty", r.blanks(form.Box("Name")), false)

	form.Focus("Password")
	r.named("type", text(placeholder), "Password").reveal()
	equal(t, "dots are blank", r.blanks(form.Box("Password")), false)
	form.Unmask()
	equal(t, "a shown password is blank", r.blanks(form.Box("Password")), true)
}

func TestSecretThatAnApplicationShowsIsBlankedAndScrubbed(t *testing.T) {
	t.Parallel()
	r, form := formRig(t)
	r.conceal()
	// A sentence quotes 60 characters, which would end within the secret.
	form.Set("Status", strings.Repeat(".", 50)+canary)
	equal(t, "the label is blank", r.blanks(form.Box("Status")), true)
	s := r.named("left_click", at(form.At("Status")), strings.Repeat(".", 50)+placeholder)
	if said := fmt.Sprint(s.Action, s.act().Text); strings.Contains(said, canary[:5]) {
		t.Errorf("part of the secret came back: %s", said)
	}

	form.Copy("CLIPBOARD", "is "+canary)
	_, err := r.tryInspect("key", text("ctrl+v"))
	errorSays(t, err, "would paste a secret")
}

func TestWindowWithNoNamesIsBlankOnceItHasASecret(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	r.conceal()
	equal(t, "blank before", r.blanks(app.Area), false)
	result := r.inspect("type", text(placeholder)).reveal()
	equal(t, "the model is told", strings.Contains(result.Text, "black from now on"), true)
	equal(t, "blank after", r.blanks(app.Area), true)
	r.do("key", text("Return"))
	equal(t, "typed", app.Text(), canary+"\n")

	// Like a run in another process, this one knows nothing of the first.
	r.Run("xdotool", "windowminimize", "--sync", fmt.Sprint(app.ID))
	next := openHost(t, r.Desktop, computer.Options{})
	r.Activate(app.Window)
	equal(t, "blank in a later run", next.blanks(app.Area), true)
	app.Close()
	equal(t, "a new window in its place is blank", next.blanks(r.Probe(xtest.ProbeOptions{Area: appArea}).Area), false)
}

func TestFieldThatShowsASecretIsBlankInALaterRunThatLacksTheSecret(t *testing.T) {
	t.Parallel()
	r, form := formRig(t)
	r.conceal()
	r.named("type", text(placeholder), "Name").reveal()
	next := openHost(t, r.Desktop, computer.Options{})
	equal(t, "blank", next.blanks(form.Box("Name")), true)
	xtest.Eventually(t, "the rest of the window to show", func() bool { return !next.blanks(form.Box("City")) })
	form.Set("Name", "")
	xtest.Eventually(t, "the empty field to show", func() bool { return !next.blanks(form.Box("Name")) })
}
