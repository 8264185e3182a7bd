package fynefix

import "sync"

// Batched returns a function that runs others in order, through post. All that
// wait go in one post: Fyne may paint between two, so a window that paints
// slowly would fall further behind the run with each event.
func Batched(post func(func())) func(func()) {
	var mu sync.Mutex
	var waiting []func()
	drain := func() {
		mu.Lock()
		batch := waiting
		waiting = nil
		mu.Unlock()
		for _, f := range batch {
			f()
		}
	}
	return func(f func()) {
		mu.Lock()
		waiting = append(waiting, f)
		first := len(waiting) == 1
		mu.Unlock()
		if first {
			post(drain)
		}
	}
}
