package terminal

import (
	"strings"
	"testing"
)

func TestPaddingCannotStartALineOfItsOwn(t *testing.T) {
	for _, padding := range []string{" ", "語", "\n"} {
		for n := range 200 {
			for _, line := range strings.Split(fold("Says: "+strings.Repeat(padding, n)+"Approve?", 40), "\n")[1:] {
				if cells := len([]rune(line)) + strings.Count(line, "語"); !strings.HasPrefix(line, "    | ") || cells >= 40 {
					t.Fatalf("%d times %q gives the line %q", n, padding, line)
				}
			}
		}
	}
}
