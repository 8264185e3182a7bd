package controltree

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"chaperone/computer/screen"
)

func outlineOf(t *testing.T, f *form) []screen.Item {
	t.Helper()
	items, err := f.reader().Outline(t.Context(), window)
	if err != nil {
		t.Fatal(err)
	}
	return items
}

func expectOutline(t *testing.T, f *form, want string) {
	t.Helper()
	if got := lines(outlineOf(t, f)); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestOutlineIsInReadingOrderAndHasNoPassword(t *testing.T) {
	f := order()
	slices.Reverse(f.children[1])
	f.add(f.add(root, node(RoleToolBar, "Tools", line(4))), node(screen.RoleButton, "Bold", line(4)))
	f.add(root, node(screen.RoleText, "Below the window", line(11)))
	expectOutline(t, f, "textbox|Ada\ntextbox|Password|•••••••\nbutton|Pay\ntable\n  cell|A1\ntoolbar|Tools\n  button|Bold\n")
}

func TestLongListCostsTheSameAsAShortOne(t *testing.T) {
	var costs []int
	for _, count := range []int{100, 20_000} {
		f, _ := files(count, count/2)
		want := fmt.Sprintf("list|Files|only 5 of its %d are listed\n  columnheader|Name\n", count)
		for i := count / 2; i < count/2+5; i++ {
			want += fmt.Sprintf("  cell|file%d|%[1]d kB\n    button|Delete\n", i)
		}
		expectOutline(t, f, want)
		costs = append(costs, f.given)
	}
	if costs[0] != costs[1] || costs[0] > 100 {
		t.Errorf("they took %v nodes", costs)
	}
}

func TestScrolledListBeneathOurWindowSaysThatItWasNotRead(t *testing.T) {
	f, _ := files(100, 50)
	f.covered = true
	expectOutline(t, f, "list|Files|its rows could not be read; work it by its pixels\n  columnheader|Name\n")
}

func TestServiceThatListsTheRowsInViewNeedsNoSteps(t *testing.T) {
	f, rows := files(100, 50)
	f.children[1] = rows[50:52]
	items, err := NewReader(func(screen.Window) (Tree, error) { return struct{ Tree }{f}, nil }).Outline(t.Context(), window)
	if got := lines(items); !strings.HasPrefix(got, "list|Files|only 2 of its 100 are listed\n  cell|file50|50 kB\n") {
		t.Errorf("got %s (%v)", got, err)
	}
}

func TestKeyEndsWhenARowIsUsedForAnotherRecord(t *testing.T) {
	f, rows := files(2, 0)
	before := outlineOf(t, f)
	f.nodes[rows[1]+2].Value = "7 MB"
	for i, item := range outlineOf(t, f) {
		if inThatRow := i >= 4; (item.Key != before[i].Key) != inThatRow {
			t.Errorf("%q became %q", before[i].Key, item.Key)
		}
	}
}

func TestEachControlIsFoundAgainAtItsPlace(t *testing.T) {
	f, _ := files(100, 50)
	for _, item := range outlineOf(t, f)[1:] {
		if e, err := f.reader().ElementAt(t.Context(), window, item.Box.Min); e.ID != item.ID || e.Role != item.Role || e.Name != item.Name {
			t.Errorf("at %+v there is %+v (%v)", item.Element, e, err)
		}
	}
}

func TestTreeListsTheItemsOfAFolderThatIsScrolledAway(t *testing.T) {
	f := newForm()
	tree := f.add(root, node(RoleTree, "Folders", image.Rect(0, 0, 400, 300)))
	open := func(n *Node) { n.Expanded = true }
	home := f.add(tree, node(RoleTreeItem, "Home", line(-1)), open)
	f.add(f.add(home, node(RoleTreeItem, "Music", line(0)), open), node(RoleTreeItem, "Bach", line(1)))
	f.add(tree, node(RoleTreeItem, "Bin", line(2)))
	expectOutline(t, f, "tree|Folders|more are out of view\n  treeitem|Music\n    treeitem|Bach\n  treeitem|Bin\n")
}

// grid has cells that stand straight in their table.
func grid(rows int, inSheet bool) *form {
	f := newForm()
	table := f.add(root, node(RoleTable, "", window.Area))
	for row := range rows {
		for i, letter := range "AB" {
			name := fmt.Sprintf("%c%d", letter, row+1)
			f.add(table, node(screen.RoleCell, name, column(line(row), i)), holding(strings.ToLower(name)), func(n *Node) { n.InSheet = inSheet })
		}
	}
	return f
}

func TestCellsAreJoinedInRowsExceptInASheet(t *testing.T) {
	expectOutline(t, grid(2, false), "table\n  cell|A1|a1|b1\n  cell|A2|a2|b2\n")
	expectOutline(t, grid(1, true), "table|only A1 to B1 are listed\n  cell|A1|a1\n  cell|B1|b1\n")
}

func TestSlowSheetIsCutShortAndTheRestIsRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := grid(10, true)
		f.add(root, node(screen.RoleButton, "Save", line(9)))
		f.covered, f.delay = true, 300*time.Millisecond
		expectOutline(t, f, "table|only A1 to A2 are listed\n  cell|A1|a1\n  cell|B1|b1\n  cell|A2|a2\nbutton|Save\n")
	})
}

func TestEditorGivesThePartOfItsTextThatIsInView(t *testing.T) {
	f := newForm()
	whole := strings.Repeat("word ", 500)
	f.texts[f.add(root, node(screen.RoleTextBox, "Text", line(0)))] = Text{Value: whole, Shown: "word word"}
	if item := outlineOf(t, f)[0]; item.Value != whole || item.Shown != "word word" || item.Note == "" {
		t.Errorf("got %+v", item)
	}
}
