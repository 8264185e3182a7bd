package browser

import (
	"context"
	"errors"
)

// CanSignIn reports whether SignIn can work: not in connect mode, nor with a
// temporary profile.
func (s *Set) CanSignIn() bool { return false }

// SignIn opens the profile in the ordinary browser, and returns when that has closed.
func (s *Set) SignIn(_ context.Context, _ string) error {
	return errors.New("the ordinary browser cannot be opened; sign in through the live view")
}
