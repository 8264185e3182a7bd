package fynefix

import "github.com/ebitengine/purego"

// OnDisplayLost replaces Xlib's answer to a dead server, which is to exit at
// once, and so to cut the record off. The exit function must not return.
func OnDisplayLost(exit func()) {
	library, err := purego.Dlopen("libX11.so.6", purego.RTLD_NOW)
	if err != nil {
		return // Then the window is not on X11.
	}
	set, err := purego.Dlsym(library, "XSetIOErrorHandler")
	if err != nil {
		return
	}
	purego.SyscallN(set, purego.NewCallback(func(uintptr) { exit() }))
}
