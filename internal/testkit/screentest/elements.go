package screentest

import (
	"image"
	"image/draw"
	"slices"
	"time"

	"chaperone/computer/screen"
)

// able returns the driver as one of its optional interfaces.
func able[Ability any](r *rig) Ability {
	r.Helper()
	ability, ok := r.driver.(Ability)
	if !ok {
		r.Fatalf("the driver is no %T", new(Ability))
	}
	return ability
}

func outline(r *rig) {
	places := r.system.Form(r.T, "Order")
	form := r.at(places["Password"])
	var items []screen.Item
	read := func() bool {
		items, _ = able[screen.Outliner](r).Outline(r.Context(), form)
		return len(items) > 0
	}
	named := func(name string) screen.Item {
		r.Helper()
		i := slices.IndexFunc(items, func(item screen.Item) bool { return item.Name == name && item.Key != "" })
		if i < 0 || !places[name].In(items[i].Box) {
			r.Fatalf("%s, at %v, is not among %+v", name, places[name], items)
		}
		return items[i]
	}
	r.await("the outline", read)
	pay := named("Pay")
	r.must(r.click(places["Password"]))
	r.await("the focus", func() bool { return read() && named("Password").Focused })
	_, err := r.driver.Type(r.Context(), form, "hunter2")
	r.must(err)
	r.await("the password's dots", func() bool { return read() && named("Password").Value == "•••••••" })
	if !named("Password").Password || named("Pay").Key != pay.Key || named("Back").Key == pay.Key {
		r.Errorf("the items are %+v", items)
	}
}

func activate(r *rig) {
	below := r.app()
	window := r.at(below.centre())
	above := r.other(inner, screen.Application)
	r.must(able[screen.Activator](r).Activate(r.Context(), window))
	r.await("the window on top", func() bool { return r.focused().ID == window.ID && r.at(above.centre()).ID == window.ID })
	r.expectNoPresses(below)
}

func marks(r *rig) {
	w := r.app()
	before, err := r.driver.Windows()
	r.must(err)
	picture := image.NewRGBA(w.Area.Inset(20))
	draw.Draw(picture, picture.Rect, image.NewUniform(blue), image.Point{}, draw.Src)
	able[screen.Marker](r).SetMarks([]*image.RGBA{picture})
	r.awaitColour(w.centre(), orange)
	if after, err := r.driver.Windows(); err != nil || len(after) != len(before) || r.focused().Title != "Target" {
		r.Errorf("with a mark the windows are %+v (%v)", after, err)
	}
	r.must(r.click(w.centre()))
	r.expect(w, ButtonUp, 1)
}

func longPress(r *rig) {
	const hold = 300 * time.Millisecond
	w := r.app()
	for i, path := range [][]image.Point{{w.centre()}, {w.centre(), w.point(20, 20)}} {
		began := time.Now()
		r.must(r.driver.Point(r.Context(), screen.Stroke{Path: path, Button: screen.Left, Clicks: 1 - i, Hold: hold}))
		if r.expect(w, ButtonUp, i+1); time.Since(began) < hold {
			r.Errorf("the button was held for %v", time.Since(began))
		}
	}
	r.expectNothingHeld(w)
}
