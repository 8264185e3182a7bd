package uia

import (
	"context"
	"errors"
	"image"
	"slices"
	"sync"
	"time"

	"chaperone/computer/screen"
)

const (
	// answerTimeout bounds one question, whatever its context allows.
	answerTimeout = 1500 * time.Millisecond
	maxElements   = 2000
	// maxWrapping is how far beneath its control a caption is looked for.
	maxWrapping = 4
)

var errTooMany = errors.New("it has too many elements")

// A Reader is a [screen.Reader]. Its methods may be called from any goroutine.
type Reader struct {
	// connect is called on the goroutine that then uses and closes the tree.
	connect func() (tree, error)
	// exposed reports whether no other window lies over a point of a window, and
	// hasKeyboard whether it is the one with the focus.
	exposed     func(screen.Window, image.Point) bool
	hasKeyboard func(screen.Window) bool

	mu sync.Mutex
	// overdue counts, for each window, the questions that were given up and have not returned.
	overdue map[uint64]int
}

// ask puts a question on a goroutine of its own, since a call into a hung
// application cannot be cancelled. Until it returns, that window is not asked again.
func ask[Answer any](ctx context.Context, r *Reader, w screen.Window, question func(context.Context, tree) (Answer, error)) (none Answer, _ error) {
	if w.ID == 0 || w.Refusal() != nil {
		return none, screen.ErrUnreadable
	}
	if r.addOverdue(w, 0) > 0 {
		return none, screen.ErrStalled
	}
	limited, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	var answer Answer
	done := make(chan error, 1)
	go func() {
		t, err := r.connect()
		if err == nil {
			answer, err = question(limited, t)
			t.close()
		}
		done <- err
	}()
	select {
	case err := <-done:
		if err == nil {
			return answer, nil
		} else if limited.Err() == nil {
			return none, errors.Join(screen.ErrUnreadable, err)
		}
	case <-limited.Done():
		r.addOverdue(w, 1)
		go func() {
			<-done
			r.addOverdue(w, -1)
		}()
	}
	return none, errors.Join(screen.ErrStalled, ctx.Err())
}

func (r *Reader) addOverdue(w screen.Window, change int) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.overdue == nil {
		r.overdue = map[uint64]int{}
	}
	count := r.overdue[w.ID] + change
	if r.overdue[w.ID] = count; count == 0 {
		delete(r.overdue, w.ID)
	}
	return count
}

// walk returns what a window shows, outer elements first, and looks inside those that enter allows.
func walk(ctx context.Context, t tree, w screen.Window, enter func(node) bool) ([]node, error) {
	root, err := t.window(w.ID)
	if err != nil {
		return nil, err
	}
	nodes, described := []node{root}, false
	for i := 0; i < len(nodes); i++ {
		if i > 0 && !enter(nodes[i]) {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		children, err := t.children(nodes[i])
		if err != nil {
			return nil, err
		}
		// Windows describes the title bar even of an application that says nothing.
		described = described || i == 0 && slices.ContainsFunc(children, func(n node) bool { return n.kind != kindTitleBar })
		nodes = append(nodes, slices.DeleteFunc(children, func(n node) bool { return n.offscreen })...)
		if len(nodes) > maxElements {
			return nil, errTooMany
		}
	}
	if !described {
		return nil, errors.New("it has no elements")
	}
	return nodes[1:], nil
}

func outsideTables(n node) bool { return !n.isTable() }

// ElementAt implements [screen.Reader].
func (r *Reader) ElementAt(ctx context.Context, w screen.Window, p image.Point) (screen.Element, error) {
	return ask(ctx, r, w, func(ctx context.Context, t tree) (screen.Element, error) {
		if !r.exposed(w, p) {
			return search(ctx, t, w, p)
		}
		hit, err := t.at(p)
		if err != nil {
			return screen.Element{}, err
		}
		n := hit
		for range maxWrapping {
			if n.control() != "" {
				return n.element(), nil
			}
			if n, err = t.parent(n); err != nil || n.kind == kindDocument {
				break
			}
		}
		return hit.element(), ctx.Err()
	})
}

// search finds an element by its box, for a point that our own window covers.
// Boxes do not say which of two controls is on top, so the others' names go with it.
func search(ctx context.Context, t tree, w screen.Window, p image.Point) (found screen.Element, _ error) {
	nodes, err := walk(ctx, t, w, func(n node) bool { return n.box.Empty() || p.In(n.box) })
	var names []string
	for _, n := range nodes {
		switch {
		case !p.In(n.box):
		case n.control() != "":
			found, names = n.element(), append(names, n.element().Name)
		case names == nil && captions[n.kind] != "":
			found = n.element()
		}
	}
	if len(names) > 1 {
		found.Labels = names[:len(names)-1]
	}
	return found, err
}

// FocusIn implements [screen.Reader].
func (r *Reader) FocusIn(ctx context.Context, w screen.Window) (screen.Element, error) {
	return ask(ctx, r, w, func(ctx context.Context, t tree) (screen.Element, error) {
		if w.Menu {
			return first(ctx, t, w, func(n node) bool { return n.focused })
		}
		n, err := t.focused()
		if err == nil && !r.hasKeyboard(w) {
			err = errors.New("it lacks the focus")
		}
		return n.element(), err
	})
}

// DefaultIn implements [screen.Reader].
func (r *Reader) DefaultIn(ctx context.Context, w screen.Window) (screen.Element, error) {
	return ask(ctx, r, w, func(ctx context.Context, t tree) (screen.Element, error) {
		return first(ctx, t, w, func(n node) bool { return n.isDefault && n.control() == screen.RoleButton })
	})
}

func first(ctx context.Context, t tree, w screen.Window, wanted func(node) bool) (screen.Element, error) {
	nodes, err := walk(ctx, t, w, outsideTables)
	if i := slices.IndexFunc(nodes, func(n node) bool { return n.control() != "" && wanted(n) }); i >= 0 {
		return nodes[i].element(), nil
	}
	return screen.Element{}, err
}

// ControlsIn implements [screen.Reader].
func (r *Reader) ControlsIn(ctx context.Context, w screen.Window) ([]screen.Element, error) {
	return ask(ctx, r, w, func(ctx context.Context, t tree) (found []screen.Element, _ error) {
		nodes, err := walk(ctx, t, w, outsideTables)
		for _, n := range nodes {
			if role := n.control(); role != "" && role != screen.RoleCell {
				found = append(found, n.element())
			}
		}
		return found, err
	})
}

// TextsIn implements [screen.Reader].
func (r *Reader) TextsIn(ctx context.Context, w screen.Window) ([]screen.Text, error) {
	return ask(ctx, r, w, func(ctx context.Context, t tree) (found []screen.Text, _ error) {
		nodes, err := walk(ctx, t, w, outsideTables)
		for _, n := range nodes {
			if text := n.text(w); text.Name != "" || text.Value != "" || text.Masked || text.Partial {
				found = append(found, text)
			}
		}
		return found, err
	})
}
