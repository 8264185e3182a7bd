package run

import (
	"testing"
	"time"
)

func TestCountdownChangesSeldomUntilTheEnd(t *testing.T) {
	changes := 0
	for left := 5 * time.Minute; left > 0; changes++ {
		text, lasts := countdown(left)
		if same, _ := countdown(left - lasts + 1); same != text {
			t.Errorf("%q becomes %q before its time", text, same)
		}
		left -= lasts
	}
	if text, _ := countdown(61 * time.Second); changes != 4+5+10 || text != "stops within 2 min" {
		t.Errorf("%d changes, and with 61 s left: %q", changes, text)
	}
}
