package history

import (
	"fmt"
	"os"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"chaperone/internal/history"
	"chaperone/ui/internal/kit"
)

const sampleRuns, sampleID = history.Runs("../../../internal/history/testdata/format1"), "20261201-090000-sample"

func testScreen(tb testing.TB) *Screen {
	a := test.NewTempApp(tb)
	a.Settings().SetTheme(kit.Theme{Zoom: 1})
	window := a.NewWindow("")
	window.SetPadded(false)
	window.Resize(fyne.NewSize(1200, 740))
	// The test driver has no main goroutine to come back to.
	return &Screen{Window: &kit.Window{Main: window, Context: tb.Context(), Do: func(func()) {}}}
}

func manyRuns(tb testing.TB, count int) history.Runs {
	runs := history.Runs(tb.TempDir())
	for i := range count {
		if err := os.CopyFS(runs.Dir(fmt.Sprint(sampleID, i)), os.DirFS(sampleRuns.Dir(sampleID))); err != nil {
			tb.Fatal(err)
		}
	}
	return runs
}

func TestHistoryReadsOnlyTheRunsInView(t *testing.T) {
	v := testScreen(t).newList(manyRuns(t, 100))
	v.show()
	if read := len(v.summaries); len(v.ids) != 100 || read == 0 || read > 20 {
		t.Errorf("%d of %d runs were read", read, len(v.ids))
	}
}

// measure times work until it is painted, and also reports the part before the painting.
func measure(b *testing.B, s *Screen, work func()) {
	var unpainted time.Duration
	for b.Loop() {
		began := time.Now()
		work()
		unpainted += time.Since(began)
		s.Main.Canvas().Capture()
	}
	b.ReportMetric(unpainted.Seconds()*1000/float64(b.N), "unpainted-ms/op")
}

func BenchmarkHistoryOpens(b *testing.B) {
	for _, count := range []int{10, 1000} {
		b.Run(fmt.Sprint(count, " runs"), func(b *testing.B) {
			s, runs := testScreen(b), manyRuns(b, count)
			measure(b, s, func() { s.newList(runs).show() })
		})
	}
}

func BenchmarkHistoryScrolls(b *testing.B) {
	for _, count := range []int{40, 1000} {
		b.Run(fmt.Sprint(count, " steps"), func(b *testing.B) {
			run := sampleRuns.Open(sampleID)
			for i := len(run.Steps); i < count; i++ {
				step := *run.Steps[i%4]
				step.Number, run.Steps = i+1, append(run.Steps, &step)
			}
			v := testScreen(b).newReview(sampleRuns, run, func() {})
			v.show()
			measure(b, v.Screen, func() {
				key := fyne.KeyDown
				if v.list.current == count {
					key = fyne.KeyHome
				}
				v.list.TypedKey(&fyne.KeyEvent{Name: key})
			})
		})
	}
}
