package browser

import (
	"fmt"
	"maps"
	"strconv"
	"strings"

	"chaperone/browser/internal/page"
)

// refs are the names that a model has for elements. A number is given out
// once, so a ref from an earlier page or browser can never mean another element.
type refs struct {
	last     int
	elements map[int]page.Element
	numbers  map[page.Element]int
}

func (r *refs) of(e page.Element) string {
	if r.numbers == nil {
		r.elements, r.numbers = map[int]page.Element{}, map[page.Element]int{}
	}
	if r.numbers[e] == 0 {
		r.last++
		r.elements[r.last], r.numbers[e] = e, r.last
	}
	return "ref_" + strconv.Itoa(r.numbers[e])
}

func (r *refs) element(ref string) (page.Element, error) {
	n, err := strconv.Atoi(strings.TrimPrefix(strings.Trim(ref, "[] "), "ref_"))
	if err != nil || n < 1 || n > r.last {
		return page.Element{}, fmt.Errorf("there is no ref %.40q; get one from %sread_page or %[2]sfind", ref, prefix)
	}
	e, ok := r.elements[n]
	if !ok || e.Doc.Gone() {
		return page.Element{}, fmt.Errorf("ref_%d is from a page that has been left; read the page again with %sread_page", n, prefix)
	}
	return e, nil
}

// sweep forgets the elements of pages that are gone.
func (r *refs) sweep() {
	maps.DeleteFunc(r.elements, func(_ int, e page.Element) bool { return e.Doc.Gone() })
	maps.DeleteFunc(r.numbers, func(e page.Element, _ int) bool { return e.Doc.Gone() })
}
