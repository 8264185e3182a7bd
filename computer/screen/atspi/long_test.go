package atspi

import (
	"strings"
	"testing"

	"chaperone/computer/screen"
)

func TestALongListOfWhichNothingWasFoundSaysSo(t *testing.T) {
	if note := new(view).leftOut(&node{}, []screen.Item{}); !strings.Contains(note, "could not be read") {
		t.Errorf("the note is %q", note)
	}
}
