package controltree

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"chaperone/computer/screen"
)

// A form is a Tree and a Stepper in which each node's Handle is its place.
type form struct {
	nodes    []Node
	parents  []int
	children map[int][]int
	texts    map[int]Text
	// covered says that another window lies over it, and has the keyboard.
	covered bool
	// answer, if set, holds up every question about the focus until it is closed.
	answer chan struct{}
	// given counts the nodes that were handed out, and each step takes delay.
	given int
	delay time.Duration
}

var window = screen.Window{ID: 1, Area: image.Rect(0, 0, 400, 1000)}

const root = 0

func newForm() *form {
	f := &form{children: map[int][]int{}, texts: map[int]Text{}}
	f.add(-1, node("", "", window.Area))
	return f
}

func node(role, name string, box image.Rectangle) Node {
	return Node{Element: screen.Element{Role: role, Name: name, Box: box}}
}

func (f *form) add(parent int, n Node, changes ...func(*Node)) int {
	for _, change := range changes {
		change(&n)
	}
	n.Handle, n.ID = len(f.nodes), fmt.Sprint("id", len(f.nodes))
	f.nodes, f.parents, f.children[parent] = append(f.nodes, n), append(f.parents, parent), append(f.children[parent], n.Handle)
	return n.Handle
}

func holding(value string) func(*Node) { return func(n *Node) { n.Value, n.HasValue = value, true } }

func (f *form) reader() *Reader {
	return NewReader(func(screen.Window) (Tree, error) { return f, nil })
}

func (f *form) give(handle int) (Node, error) {
	if f.given++; handle < 0 {
		return Node{}, ErrNone
	}
	return f.nodes[handle], nil
}

func (f *form) last(wanted func(Node) bool) (Node, error) {
	for _, n := range slices.Backward(f.nodes) {
		if wanted(n) {
			return f.give(n.Handle)
		}
	}
	return Node{}, ErrNone
}

func (f *form) Window() (Node, error)       { return f.give(root) }
func (f *form) Parent(n Node) (Node, error) { return f.give(f.parents[n.Handle]) }
func (f *form) Close()                      {}

func (f *form) At(p image.Point) (Node, error) {
	if f.covered {
		return Node{}, screen.ErrCovered
	}
	return f.last(func(n Node) bool { return p.In(n.Box) && !n.Offscreen })
}

func (f *form) Focused() (Node, error) {
	if f.answer != nil {
		<-f.answer
	}
	return f.last(func(n Node) bool { return n.Focused && !f.covered })
}

func (f *form) Children(parent Node, limit int) (nodes []Node, more bool, _ error) {
	all := f.children[parent.Handle]
	for _, handle := range all[:min(len(all), limit)] {
		n, _ := f.give(handle)
		nodes = append(nodes, n)
	}
	return nodes, len(all) > limit, nil
}

func (f *form) Step(from Node, to Direction) (Node, error) {
	time.Sleep(f.delay)
	siblings, i := f.children[from.Handle], 0
	if to != FirstChild {
		siblings = f.children[f.parents[from.Handle]]
		i = slices.Index(siblings, from.Handle) + map[Direction]int{Next: 1, Previous: -1}[to]
	}
	if i < 0 || i >= len(siblings) {
		return Node{}, ErrNone
	}
	return f.give(siblings[i])
}

func (f *form) Selection(list Node, limit int) (rows []Node, total int, _ error) {
	for _, handle := range f.children[list.Handle] {
		if f.nodes[handle].Selected {
			if total++; total <= limit {
				rows = append(rows, f.nodes[handle])
			}
		}
	}
	return rows, total, nil
}

func (f *form) Text(field Node, _ int) (Text, error) {
	if text, ok := f.texts[field.Handle]; ok {
		return text, nil
	}
	return Text{}, errors.ErrUnsupported
}

func line(i int) image.Rectangle { return image.Rect(0, 100*i, 400, 100*i+100) }

// column is one of four in a box.
func column(box image.Rectangle, i int) image.Rectangle {
	return image.Rect(100*i, box.Min.Y, 100*i+100, box.Max.Y)
}

func order() *form {
	f := newForm()
	pane := f.add(root, Node{})
	f.add(pane, node(screen.RoleTextBox, "Ada", line(0)), holding("Ada"))
	f.add(pane, node(screen.RoleTextBox, "Password", line(1)), holding("hunter2"), func(n *Node) { n.Password, n.Focused = true, true })
	pay := f.add(pane, node(screen.RoleButton, "Pay", line(2)), func(n *Node) { n.Mnemonic, n.Default = "p", true })
	f.add(pay, node(screen.RoleText, "€5", line(2)))
	f.add(pane, node(screen.RoleButton, "Hidden", line(2)), func(n *Node) { n.Offscreen = true })
	f.add(f.add(pane, node(RoleTable, "", line(3))), node(screen.RoleCell, "A1", line(3)))
	return f
}

// files has a heading and five rows in view, from the one at top on. Each row has two columns and a button.
func files(count, top int) (f *form, rows []int) {
	f = newForm()
	list := f.add(root, node(RoleList, "Files", image.Rect(0, 0, 400, 600)), func(n *Node) { n.Rows = count })
	f.add(list, node("columnheader", "Name", line(0)))
	for i := range count {
		box, name := line(i-top+1), fmt.Sprintf("file%d", i)
		hide := func(n *Node) { n.Offscreen = i < top || i >= top+5 }
		row := f.add(list, node(RoleOption, name, box), hide)
		f.add(row, node(screen.RoleCell, "Name", column(box, 0)), holding(name), hide)
		f.add(row, node(screen.RoleCell, "Size", column(box, 1)), holding(fmt.Sprint(i, " kB")), hide)
		f.add(row, node(screen.RoleButton, "Delete", column(box, 3)), hide)
		rows = append(rows, row)
	}
	return f, rows
}

// lines writes items for comparison.
func lines(items []screen.Item) string {
	var text strings.Builder
	for _, item := range items {
		words := slices.Concat([]string{item.Role, item.Name, item.Value}, item.Row, []string{item.Note})
		fmt.Fprintf(&text, "%s%s\n", strings.Repeat("  ", item.Depth), strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), "|"))
	}
	return text.String()
}
