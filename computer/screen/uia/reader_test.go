package uia

import (
	"errors"
	"image"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"chaperone/computer/screen"
)

// A form is a tree in which each node's handle is its place.
type form struct {
	nodes   []node
	parents []int
	// answer, if set, holds every question up until it is closed.
	answer chan struct{}
}

func (f *form) add(parent int, n node) int {
	n.handle, n.id = len(f.nodes), n.name+n.value
	f.nodes, f.parents = append(f.nodes, n), append(f.parents, parent)
	return n.handle
}

func (f *form) last(wanted func(node) bool) (node, error) {
	if f.answer != nil {
		<-f.answer
	}
	for _, n := range slices.Backward(f.nodes) {
		if wanted(n) {
			return n, nil
		}
	}
	return node{}, errors.New("none")
}

func (f *form) window(uint64) (node, error) { return f.nodes[0], nil }

func (f *form) at(p image.Point) (node, error) {
	return f.last(func(n node) bool { return p.In(n.box) })
}
func (f *form) focused() (node, error) { return f.last(func(n node) bool { return n.focused }) }
func (f *form) close()                 {}

func (f *form) parent(child node) (node, error) {
	return f.last(func(n node) bool { return n.handle == f.parents[child.handle] })
}

func (f *form) children(parent node) ([]node, error) {
	return slices.DeleteFunc(slices.Clone(f.nodes), func(n node) bool { return f.parents[n.handle] != parent.handle }), nil
}

func (f *form) reader(exposed bool) *Reader {
	return &Reader{
		connect:     func() (tree, error) { return f, nil },
		exposed:     func(screen.Window, image.Point) bool { return exposed },
		hasKeyboard: func(screen.Window) bool { return exposed },
	}
}

const kindText, kindPane = 50020, 50033

var window = screen.Window{ID: 1, Area: image.Rect(0, 0, 100, 1000)}

func row(i int) image.Rectangle { return image.Rect(0, 100*i, 100, 100*i+100) }

func order() *form {
	f := &form{}
	pane := f.add(f.add(-1, node{kind: kindPane, box: window.Area}), node{kind: kindPane})
	f.add(pane, node{kind: kindEdit, name: "Ada", value: "Ada", hasValue: true, box: row(0)})
	f.add(pane, node{kind: kindEdit, name: "Password", value: "hunter2", password: true, focused: true, box: row(1)})
	pay := f.add(pane, node{kind: kindButton, name: "Pay", accessKey: "Alt+P", isDefault: true, box: row(2)})
	f.add(pay, node{kind: kindText, name: "€5", box: row(2)})
	f.add(pane, node{kind: kindButton, name: "Hidden", offscreen: true})
	f.add(f.add(pane, node{kind: kindTable, box: row(3)}), node{kind: kindDataItem, name: "A1", box: row(3)})
	return f
}

func TestPointNamesTheSameControlBeneathOurWindowAsInTheOpen(t *testing.T) {
	for _, exposed := range []bool{true, false} {
		for i, want := range []string{"textbox ", "textbox Password", "button Pay", "cell A1", " "} {
			e, err := order().reader(exposed).ElementAt(t.Context(), window, row(i).Min)
			if got := e.Role + " " + e.Name; got != want || e.Password != (i == 1) || err != nil {
				t.Errorf("exposed %v: row %d has %+v (%v), want %q", exposed, i, e, err, want)
			}
		}
	}
}

func TestControlsThatOverlapBeneathOurWindowAreAllNamed(t *testing.T) {
	f := order()
	f.add(1, node{kind: kindButton, name: "Help", box: row(2)})
	if e, err := f.reader(false).ElementAt(t.Context(), window, row(2).Min); e.Name != "Help" || !slices.Equal(e.Labels, []string{"Pay"}) {
		t.Errorf("got %+v (%v)", e, err)
	}
}

func TestKeysAreNamedByWhatTheyWork(t *testing.T) {
	r := order().reader(true)
	if e, err := r.FocusIn(t.Context(), window); !e.Password {
		t.Errorf("the focus is on %+v (%v)", e, err)
	}
	if e, err := order().reader(false).FocusIn(t.Context(), window); e.ID != "" || !errors.Is(err, screen.ErrUnreadable) {
		t.Errorf("in a window without the keyboard, the focus is on %+v (%v)", e, err)
	}
	if e, err := r.DefaultIn(t.Context(), window); e.Name != "Pay" {
		t.Errorf("Enter stands for %+v (%v)", e, err)
	}
	if controls, err := r.ControlsIn(t.Context(), window); len(controls) != 3 || controls[2].Mnemonic != "p" {
		t.Errorf("the controls are %+v (%v)", controls, err)
	}
}

func TestTextsLeaveOutPasswordsAndSayWhatWasNotRead(t *testing.T) {
	got, err := order().reader(true).TextsIn(t.Context(), window)
	want := []screen.Text{
		{ID: "AdaAda", Box: row(0), Name: "Ada", Value: "Ada"},
		{ID: "Passwordhunter2", Box: row(1), Name: "Password", Masked: true},
		{ID: "Pay", Box: row(2), Name: "Pay"},
		{Box: row(3), Partial: true},
		{ID: "€5", Box: row(2), Name: "€5"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v (%v), want %+v", got, err, want)
	}
}

func TestWindowWithOnlyATitleBarIsUnreadable(t *testing.T) {
	f := &form{}
	f.add(f.add(f.add(-1, node{}), node{kind: kindTitleBar}), node{kind: kindButton, name: "Close"})
	if texts, err := f.reader(true).TextsIn(t.Context(), window); !errors.Is(err, screen.ErrUnreadable) {
		t.Errorf("got %+v (%v)", texts, err)
	}
}

func TestHungApplicationIsGivenUpAndNotAskedAgainUntilItAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := order()
		f.answer = make(chan struct{})
		r, began := f.reader(true), time.Now()
		for range 3 {
			if _, err := r.FocusIn(t.Context(), window); !errors.Is(err, screen.ErrStalled) || time.Since(began) != answerTimeout {
				t.Errorf("after %v: %v", time.Since(began), err)
			}
		}
		close(f.answer)
		synctest.Wait()
		if e, err := r.FocusIn(t.Context(), window); !e.Password {
			t.Errorf("afterwards the focus is on %+v (%v)", e, err)
		}
	})
}
