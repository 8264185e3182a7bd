package kit

import (
	"slices"
	"testing"
)

func TestQueueKeepsItsOrderAndDropsOnlyWhatALaterOneReplaces(t *testing.T) {
	var q Queue
	var ran []string
	note := func(name string) func() { return func() { ran = append(ran, name) } }
	begin := make(chan struct{})
	q.Add(func() { <-begin })
	q.AddLatest(note("move 1"))
	q.AddLatest(note("move 2"))
	q.Add(note("press"))
	q.AddLatest(note("move 3"))
	close(begin)
	if q.Wait(); !slices.Equal(ran, []string{"move 2", "press", "move 3"}) {
		t.Errorf("it ran %q", ran)
	}
}
