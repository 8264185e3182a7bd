//go:build trial

package e2e

import (
	"image"
	"path/filepath"
	"slices"
	"testing"

	"chaperone/agent"
	"chaperone/internal/testkit/xtest"
)

// Where Calc's parts are, once it has been placed.
var calcCell, calcFileMenu, calcSave, calcSaveAs = image.Pt(90, 300), image.Pt(20, 38), image.Pt(70, 300), image.Pt(70, 325)

func seatWithCalc(t *testing.T, named bool) *seat {
	desk := xtest.Start(t, 1280, 800)
	if named {
		desk.Accessibility()
	}
	w := desk.Calc()
	desk.Maximise(w, false)
	desk.Activate(desk.Place(w, image.Rect(0, 25, 860, 725)))
	return seatAt(t, desk)
}

func TestRowOfFiguresIsEnteredInCalcAndSaved(t *testing.T) {
	for name, approve := range map[string]func(*seat){"by mouse": (*seat).approve, "by keys": (*seat).approveByKey} {
		t.Run(name, func(t *testing.T) {
			s, file := seatWithCalc(t, true), filepath.Join(t.TempDir(), "row.ods")
			// A script is blind, so it waits where a model would look.
			const wait = `wait {"duration": 4}`
			s.onHost(wait, clickAt(calcCell), `type {"text": "12.5\t7\t1250\n"}`, clickAt(calcFileMenu), clickAt(calcSave), wait,
				`key {"text": "ctrl+a"}`, `type {"text": "`+file+`"}`, `key {"text": "Return"}`)
			for range 7 {
				approve(s)
			}
			s.wantExit(0)
			rule, user := []string{"allowed by policy"}, []string{"allowed by user"}
			s.wantVerdicts(slices.Concat(rule, slices.Repeat(user, 4), rule, slices.Repeat(user, 3))...)
			for _, e := range s.entries(agent.EntryTarget) {
				t.Log(e.Target.Action, e.Target.Place())
			}
			xtest.Eventually(t, "the saved row", func() bool { return figuresIn(file) == "12.5 7 1250" })
		})
	}
}

func TestDeleteClearsACellInCalc(t *testing.T) {
	for name, named := range map[string]bool{"named": true, "with no names": false} {
		t.Run(name, func(t *testing.T) {
			s, file := seatWithCalc(t, named), filepath.Join(t.TempDir(), "row.ods")
			const wait = `wait {"duration": 4}`
			s.onHost(wait, clickAt(calcCell), `type {"text": "1\t2\t3\n"}`, `key {"text": "Up Right Delete"}`, `key {"text": "ctrl+s"}`, wait,
				`key {"text": "ctrl+a"}`, `type {"text": "`+file+`\n"}`)
			for range 6 {
				s.approve()
			}
			s.wantExit(0)
			xtest.Eventually(t, "the saved row", func() bool { return figuresIn(file) == "1 3" })
		})
	}
}
