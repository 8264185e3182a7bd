package controltree

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"chaperone/computer/screen"
)

func TestPointNamesTheSameControlBeneathOurWindowAsInTheOpen(t *testing.T) {
	for _, covered := range []bool{false, true} {
		f := order()
		f.covered = covered
		for i, want := range []string{"textbox ", "textbox Password", "button Pay", "cell A1", " "} {
			e, err := f.reader().ElementAt(t.Context(), window, line(i).Min)
			if got := e.Role + " " + e.Name; got != want || e.Password != (i == 1) || e.Labels != nil || err != nil {
				t.Errorf("covered %v: line %d has %+v (%v), want %q", covered, i, e, err, want)
			}
		}
	}
}

func TestColumnIsNamedByItsRow(t *testing.T) {
	for _, covered := range []bool{false, true} {
		f, _ := files(5, 0)
		f.covered = covered
		for i, want := range []string{"cell file1", "cell file1", "cell file1", "button Delete"} {
			if e, err := f.reader().ElementAt(t.Context(), window, column(line(2), i).Min); e.Role+" "+e.Name != want {
				t.Errorf("covered %v: column %d has %+v (%v), want %q", covered, i, e, err, want)
			}
		}
	}
}

func TestLabelOnATabsPageIsNoPartOfTheTab(t *testing.T) {
	f := newForm()
	f.add(f.add(root, node(RoleTab, "General", line(0))), node(screen.RoleText, "Size", line(1)))
	if e, err := f.reader().ElementAt(t.Context(), window, line(1).Min); e.Name != "Size" {
		t.Errorf("got %+v (%v)", e, err)
	}
}

func TestControlsThatOverlapBeneathOurWindowAreAllNamed(t *testing.T) {
	f := order()
	f.covered = true
	f.add(1, node(screen.RoleButton, "Help", line(2)))
	if e, err := f.reader().ElementAt(t.Context(), window, line(2).Min); e.Name != "Help" || !slices.Equal(e.Labels, []string{"Pay"}) {
		t.Errorf("got %+v (%v)", e, err)
	}
}

func TestKeysAreNamedByWhatTheyWork(t *testing.T) {
	f := order()
	r := f.reader()
	if e, err := r.FocusIn(t.Context(), window); !e.Password {
		t.Errorf("the focus is on %+v (%v)", e, err)
	}
	if e, err := r.DefaultIn(t.Context(), window); e.Name != "Pay" {
		t.Errorf("Enter stands for %+v (%v)", e, err)
	}
	if controls, err := r.ControlsIn(t.Context(), window); len(controls) != 3 || controls[2].Mnemonic != "p" {
		t.Errorf("the controls are %+v (%v)", controls, err)
	}
	f.covered = true
	if e, err := r.FocusIn(t.Context(), window); e.ID != "" || !errors.Is(err, screen.ErrUnreadable) {
		t.Errorf("in a window without the keyboard, the focus is on %+v (%v)", e, err)
	}
}

func TestTextsLeaveOutPasswordsAndSayWhatWasNotRead(t *testing.T) {
	got, err := order().reader().TextsIn(t.Context(), window)
	want := []screen.Text{
		{ID: "id2", Box: line(0), Name: "Ada", Value: "Ada"},
		{ID: "id3", Box: line(1), Name: "Password", Masked: true},
		{ID: "id4", Box: line(2), Name: "Pay"},
		{ID: "id5", Box: line(2), Name: "€5"},
		{ID: "id7", Box: line(3), Partial: true},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v (%v), want %+v", got, err, want)
	}
	long, _ := files(100, 50)
	if got, err := long.reader().TextsIn(t.Context(), window); err != nil || !got[0].Partial {
		t.Errorf("a long list gives %+v (%v)", got, err)
	}
}

func TestWindowWithOnlyATitleBarIsUnreadable(t *testing.T) {
	f := newForm()
	f.add(f.add(root, node(RoleTitleBar, "", line(0))), node(screen.RoleButton, "Close", line(0)))
	if texts, err := f.reader().TextsIn(t.Context(), window); !errors.Is(err, screen.ErrUnreadable) {
		t.Errorf("got %+v (%v)", texts, err)
	}
}

func TestPrivateAndOwnWindowsAreNeverAsked(t *testing.T) {
	f := order()
	for _, w := range []screen.Window{{ID: 1, Private: true}, {ID: 1, Owner: screen.Own}, {ID: 1, Owner: screen.Guarded}} {
		if items, err := f.reader().Outline(t.Context(), w); !errors.Is(err, screen.ErrUnreadable) || f.given > 0 {
			t.Errorf("%+v gives %+v (%v)", w, items, err)
		}
	}
}

func TestTreeThatLeadsInACircleIsUnreadable(t *testing.T) {
	f := order()
	f.children[1] = []int{1}
	if items, err := f.reader().Outline(t.Context(), window); !errors.Is(err, screen.ErrUnreadable) {
		t.Errorf("got %+v (%v)", items, err)
	}
}

func TestHungApplicationIsGivenUpAndNotAskedAgainUntilItAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := order()
		f.answer = make(chan struct{})
		r, began := f.reader(), time.Now()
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
