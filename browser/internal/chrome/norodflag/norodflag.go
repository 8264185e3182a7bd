// Package norodflag stops rod from reading a "-rod" flag off the command line,
// with which a task's text could open a monitor port or crash the program.
//
// Rod reads the flag while it is initialised. Of the packages that are ready,
// Go initialises first the one whose path sorts first, which is this one as
// long as it imports only os.
package norodflag

import "os"

func init() {
	_ = os.Setenv("DISABLE_ROD_FLAG", "1") // it fails only for a malformed name
}
