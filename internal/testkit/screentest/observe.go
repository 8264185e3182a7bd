package screentest

import (
	"context"
	"image"
	"slices"
	"time"

	"chaperone/computer/screen"
)

func monitors(r *rig) {
	got, err := r.driver.Monitors()
	if err != nil || !slices.Equal(got, r.system.Monitors) {
		r.Errorf("the monitors are %v (%v), want %v", got, err, r.system.Monitors)
	}
}

func scale(r *rig) {
	if got := r.driver.Scale(); got != r.system.Scale {
		r.Errorf("the scale is %v, want %v", got, r.system.Scale)
	}
}

func capture(r *rig) {
	w := r.app()
	r.awaitColour(w.centre(), orange)
	r.awaitColour(image.Pt(w.Area.Min.X, w.centre().Y), orange) // A stream may still show it where it opened.
	area := w.Area.Inset(-10)
	picture, err := r.driver.Capture(r.Context(), area)
	r.must(err)
	if picture.Rect != area {
		r.Fatalf("the picture's bounds are %v, want %v", picture.Rect, area)
	}
	// The middles of the edges, as a window's corners may be round.
	in, mid := w.Area, w.centre()
	for p, inside := range map[image.Point]bool{
		{in.Min.X, mid.Y}: true, {in.Min.X - 1, mid.Y}: false, {in.Max.X - 1, mid.Y}: true, {in.Max.X, mid.Y}: false,
		{mid.X, in.Min.Y}: true, {mid.X, in.Min.Y - 1}: false, {mid.X, in.Max.Y - 1}: true, {mid.X, in.Max.Y}: false,
	} {
		if got := picture.RGBAAt(p.X, p.Y); (got == orange) != inside {
			r.Errorf("the window is at %v, and the colour at %v is %v", in, p, got)
		}
	}
}

func windowUnderPoint(r *rig) {
	below, above := r.app(), r.other(inner, screen.Application)
	if w := r.at(above.centre()); w.Title != "Other" || w.Content != above.Area || !w.Content.In(w.Area) {
		r.Errorf("on the upper window, at %v, there is %+v", above.Area, w)
	}
	if w := r.at(below.point(20, 20)); w.Title != "Target" || w.App == "" || w.Owner != screen.Application {
		r.Errorf("on the lower window there is %+v", w)
	}
}

func elementNames(r *rig) {
	places := r.system.Form(r.T, "Order")
	ctx := r.Context()
	for name, role := range map[string]string{"Name": screen.RoleTextBox, "Password": screen.RoleTextBox, "Pay": screen.RoleButton} {
		p := places[name]
		var e screen.Element
		var err error
		r.soon(func() bool {
			e, err = r.driver.ElementAt(ctx, r.at(p), p)
			return err == nil && e.ID != ""
		})
		if e.Name != name || e.Role != role || !p.In(e.Box) || e.Password != (name == "Password") {
			r.Fatalf("at %s, %v, there is %+v (%v)", name, p, e, err)
		}
	}

	form := r.at(places["Name"])
	for name, text := range map[string]string{"Name": "Ada", "Password": "hunter2"} {
		r.must(r.click(places[name]))
		r.await("the focus on "+name, func() bool {
			e, _ := r.driver.FocusIn(ctx, form)
			return e.Name == name
		})
		_, err := r.driver.Type(ctx, form, text)
		r.must(err)
	}
	if e, err := r.driver.DefaultIn(ctx, form); e.Name != "Pay" {
		r.Errorf("Enter stands for %+v (%v)", e, err)
	}
	controls, err := r.driver.ControlsIn(ctx, form)
	if !slices.ContainsFunc(controls, func(e screen.Element) bool { return e.Name == "Back" && e.Focusable }) {
		r.Errorf("the controls are %+v (%v)", controls, err)
	}
	var texts []screen.Text
	r.await("the field's text", func() bool {
		texts, _ = r.driver.TextsIn(ctx, form)
		return slices.ContainsFunc(texts, func(t screen.Text) bool { return t.Value == "Ada" && places["Name"].In(t.Box) })
	})
	if !slices.ContainsFunc(texts, func(t screen.Text) bool { return t.Masked && t.Value == "" }) {
		r.Errorf("no text is masked: %+v", texts)
	}
}

func clipboard(r *rig) {
	copied := func(text string) (clip screen.Clip) {
		r.system.Copy(r.T, text)
		r.await("the clipboard to hold "+text, func() bool {
			ctx, cancel := context.WithTimeout(r.Context(), time.Second)
			defer cancel()
			clip = r.driver.Clip(ctx, screen.Clipboard)
			return clip.Text == text
		})
		return clip
	}
	if first, second := copied("Grüße"), copied("日本"); first.Mark == second.Mark || first.Opaque || first.Private {
		r.Errorf("the clips are %+v and %+v", first, second)
	}
}
