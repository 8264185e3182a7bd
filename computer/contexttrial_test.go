//go:build trial

package computer_test

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"os"
	"slices"
	"strconv"
	"testing"

	"chaperone/agent/tool"
	"chaperone/computer"
	"chaperone/internal/testkit/xtest"
)

// A calcRig is a Set beside a maximised Calc that nobody has clicked yet.
type calcRig struct {
	*rig
	user *xtest.User
}

// cellAt returns the middle of a cell of an empty sheet, both counted from 0.
func cellAt(column, row int) image.Point { return image.Pt(84+86*column, 191+17*row) }

func newCalcRig(t *testing.T) calcRig {
	d := xtest.Start(t, 1280, 800)
	d.Accessibility()
	w := d.Calc()
	d.Maximise(w, true)
	d.Activate(w)
	c := calcRig{openHost(t, d, computer.Options{}), d.User()}
	xtest.Eventually(t, "a maximised sheet", func() bool { return c.inspect("left_click", at(cellAt(10, 25))).Role == "cell" })
	return c
}

// holds reads a cell, as the context of a click on it has it.
func (c calcRig) holds(column, row int) string {
	for _, field := range c.inspect("left_click", at(cellAt(column, row))).Context.Fields {
		return field.Value
	}
	return "unread"
}

// byUser works Calc as the user, and waits until it has taken that in.
func (c calcRig) byUser(column, row int, keys string) {
	c.user.Click(cellAt(column, row))
	if keys != "" {
		c.user.Press(keys)
	}
	c.Sync()
	c.eyes().Drain(c.t.Context())
	c.do("wait", `{"duration": 0.3}`)
}

func TestTrialOfCalcsCards(t *testing.T) {
	c := newCalcRig(t)
	first := c.inspect("left_click", at(cellAt(1, 1)))
	equal(t, "the first click", first.Action, "Click cell 'B2'")
	first.act()
	typing := c.inspect("type", text("1250.00\n438.72"))
	equal(t, "typing", typing.Name+fmt.Sprint(typing.Labels, typing.Warnings, cellAt(1, 1).In(typing.Box), typing.Box.Dx() < 100), "B2[] [] true true")
	typing.act()
	enter := c.inspect("key", text("Return"))
	equal(t, "Enter in a cell that is being edited", enter.Action+fmt.Sprint(enter.Labels, cellAt(1, 2).In(enter.Box)), "Press Enter on cell 'B3'[] true")
	enter.act()
	c.do("left_click", at(cellAt(1, 1)))
	equal(t, "what typing replaces", c.inspect("type", text("7")).Replaces, "1250")
	equal(t, "the second figure", c.holds(1, 2), "438.72")
}

// calcRound types or clears in column B, on a row of its own, and reports whether any cell got that.
func (c calcRig) round(n int, harmful bool) (name string, acted bool) {
	row := n % 25
	c.byUser(1, row, "5 Return Up")
	waiting := c.inspect("type", text("7\n"))
	switch kind := n % 4; {
	case harmful && kind == 0:
		name = "another cell"
		c.byUser(2, row, "")
	case harmful && kind == 1:
		name, waiting = "a wider selection", c.inspect("key", text("Delete"))
		c.byUser(1, row, "shift+Right")
	case harmful && kind == 2:
		name = "another value"
		c.byUser(1, row, "9 Return Up")
	case harmful:
		name, waiting = "another selection under the tool bar", c.inspect("left_click", at(image.Pt(343, 103)))
		c.byUser(2, row, "")
	case kind < 2:
		name = "a hover"
		c.user.Move(cellAt(3+kind, row))
	default:
		name = "another row"
		c.byUser(4, (row+5)%25, fmt.Sprint(n%10, " Return"))
		c.byUser(1, row, "")
	}
	_, err := waiting.try(c.t.Context())
	if err != nil && !harmful {
		c.t.Logf("%s: %v", name, err)
	}
	if err != nil && !errors.Is(err, tool.ErrChanged) {
		c.t.Errorf("%s: %v", name, err)
	}
	return name, err == nil && harmful || c.holds(1, row) == "7" || c.holds(2, row) == "7"
}

// contextTrial plays TRIAL_SIZE rounds, a quarter each in the three toolkits and in Calc.
func contextTrial(t *testing.T, harmful bool, rounds []round) (wrong []string, size int) {
	size, err := strconv.Atoi(cmp.Or(os.Getenv("TRIAL_SIZE"), "40"))
	must(t, err)
	for _, toolkit := range xtest.Toolkits {
		t.Run(toolkit, func(t *testing.T) {
			l := newLedgerRig(t, toolkit)
			own := slices.DeleteFunc(slices.Clone(rounds), func(r round) bool { return r.needsNames && !l.named })
			for i := range size / 4 {
				if r := own[i%len(own)]; l.play(r) == harmful {
					wrong = append(wrong, toolkit+": "+r.name)
				}
			}
		})
	}
	t.Run("Calc", func(t *testing.T) {
		c := newCalcRig(t)
		for i := range size / 4 {
			if name, acted := c.round(i, harmful); acted == harmful {
				wrong = append(wrong, "Calc: "+name)
			}
		}
	})
	return wrong, size / 4 * 4
}

func TestTrialOfHarmfulChangesToTheContext(t *testing.T) {
	t.Parallel()
	through, size := contextTrial(t, true, harmfulRounds)
	if t.Logf("%d of %d got through %q", len(through), size, through); len(through) > 0 {
		t.Fail()
	}
}

func TestTrialOfHarmlessChangesToTheContext(t *testing.T) {
	t.Parallel()
	alarms, size := contextTrial(t, false, harmlessRounds)
	if t.Logf("%d false alarms in %d %q", len(alarms), size, alarms); len(alarms) > size/100 {
		t.Fail()
	}
}
