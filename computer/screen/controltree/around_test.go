package controltree

import (
	"image"
	"slices"
	"strings"
	"testing"

	"chaperone/computer/screen"
)

func aroundPoint(t *testing.T, f *form, p image.Point) screen.Around {
	t.Helper()
	e, err := f.reader().ElementAt(t.Context(), window, p)
	if err != nil {
		t.Fatal(err)
	}
	around, err := f.reader().Around(t.Context(), window, e)
	if err != nil {
		t.Fatal(err)
	}
	return around
}

func expectParts(t *testing.T, parts []screen.Part, want ...string) {
	t.Helper()
	var got []string
	for _, p := range parts {
		got = append(got, strings.TrimSuffix(p.Name+"="+p.Value, "="))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestContextHasTheFormAndNeitherBarsNorPasswords(t *testing.T) {
	f := order()
	for i, bar := range []string{RoleMenuBar, RoleStatusBar, RoleTitleBar, RoleToolBar} {
		f.add(f.add(root, node(bar, "", line(4+i))), node(screen.RoleText, "12:01", line(4+i)))
	}
	f.texts[3] = Text{Value: "hunter2", Selection: "hunt", Caret: 4}
	parts := aroundPoint(t, f, line(2).Min).Parts
	expectParts(t, parts, "=Ada", "Password=•••••••", "Pay")
	if p := parts[1]; p.Caret != 4 || p.Selection != "••••" {
		t.Errorf("the field with the focus is %+v", p)
	}
}

func TestContextOfARowIsItsColumnsAndAllThatIsSelected(t *testing.T) {
	f, rows := files(20_000, 9000)
	f.nodes[rows[3]].Selected, f.nodes[rows[9001]].Selected = true, true
	around := aroundPoint(t, f, line(2).Min)
	expectParts(t, around.Row, "file9001=file9001", "9001 kB=9001 kB")
	expectParts(t, around.Selected, "file3 · 3 kB", "file9001 · 9001 kB")
	if f.given > 100 {
		t.Errorf("it took %d nodes", f.given)
	}
}

func TestLargeSelectionIsCounted(t *testing.T) {
	f, rows := files(100, 0)
	for _, row := range rows {
		f.nodes[row].Selected = true
	}
	selected := aroundPoint(t, f, line(9).Min).Selected
	expectParts(t, selected[maxSelected-1:], "file19 · 19 kB", "and 80 more")
}

func TestButtonInARowHasItsRowsWordsAndItsTwins(t *testing.T) {
	f, _ := files(100, 50)
	var words []screen.Part
	twins := 0
	for _, p := range aroundPoint(t, f, column(line(2), 3).Min).Parts {
		if p.Name == "Delete" {
			twins++
		} else if p.Role == screen.RoleText && screen.InLine(p.Box, line(2)) {
			words = append(words, p)
		}
	}
	if expectParts(t, words, "file51", "51 kB"); twins < 2 {
		t.Errorf("it has %d buttons", twins)
	}
}

func TestSheetsCellHasItsRow(t *testing.T) {
	expectParts(t, aroundPoint(t, grid(50, true), column(line(7), 1).Min).Row, "A8=a8", "B8=b8")
}

func TestPageIsReadOnlyNearTheElement(t *testing.T) {
	f := newForm()
	page := f.add(root, node(RoleDocument, "Shop", window.Area))
	f.add(page, node(screen.RoleText, "Advert", line(0)))
	f.add(page, node(RoleHeading, "Delete 12 files?", line(7)))
	f.add(page, node(screen.RoleButton, "Yes", line(8)))
	expectParts(t, aroundPoint(t, f, line(8).Min).Parts, "Delete 12 files?", "Yes")
}
