// Package elements is how a model is told of the controls of a page or a window:
// their refs, the one-line format, and finding one by its role and name. Each
// surface supplies its own type of element.
package elements

import (
	"errors"
	"maps"
	"strconv"
	"strings"
)

// An Element is a surface's own handle on a control. Its zero value is none.
type Element interface {
	comparable
	// Gone reports whether its page or window no longer exists.
	Gone() bool
}

// Why [Refs.Element] fails.
var (
	ErrNoRef = errors.New("there is no such ref")
	ErrGone  = errors.New("the ref's page or window is gone")
)

// Refs are the names that a model has for elements. A number is given out once,
// so a ref from an earlier page or window can never mean another element.
type Refs[E Element] struct {
	last     int
	elements map[int]E
	numbers  map[E]int
}

// Of returns an element's ref, such as "ref_4".
func (r *Refs[E]) Of(e E) string {
	if r.numbers == nil {
		r.elements, r.numbers = map[int]E{}, map[E]int{}
	}
	if r.numbers[e] == 0 {
		r.last++
		r.elements[r.last], r.numbers[e] = e, r.last
	}
	return "ref_" + strconv.Itoa(r.numbers[e])
}

// Longest returns a ref as long as any that the next count elements will get.
func (r *Refs[E]) Longest(count int) string { return "ref_" + strconv.Itoa(r.last+count) }

// Element returns the one that a ref names, with or without its brackets.
func (r *Refs[E]) Element(ref string) (none E, _ error) {
	n, err := strconv.Atoi(strings.TrimPrefix(strings.Trim(ref, "[] "), "ref_"))
	if err != nil || n < 1 || n > r.last {
		return none, ErrNoRef
	}
	if e, ok := r.elements[n]; ok && !e.Gone() {
		return e, nil
	}
	return none, ErrGone
}

// Sweep forgets the elements that are gone.
func (r *Refs[E]) Sweep() {
	maps.DeleteFunc(r.elements, func(_ int, e E) bool { return e.Gone() })
	maps.DeleteFunc(r.numbers, func(e E, _ int) bool { return e.Gone() })
}
