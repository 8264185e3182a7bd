package native

// WatchUser calls active when the user presses a key or a button, turns the
// wheel or moves the pointer on their display. Modifiers alone, this process's
// own input and input on Chaperone's windows do not count. All calls come on one
// goroutine, and stop waits for one that is under way, so active must not call it.
func WatchUser(active func()) (stop func(), err error) { return watchUser(active) }
