// Package blocking waits for functions that cannot be cancelled.
package blocking

import "context"

// Call returns what f returns, or the context's error if that ends first. In that
// case f goes on in the background, and its result is dropped.
func Call[T any](ctx context.Context, f func() (T, error)) (none T, _ error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = f()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
