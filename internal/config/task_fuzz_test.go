package config

import "testing"

func FuzzTaskThatOpensIsWrittenBackAsTheSameTask(f *testing.F) {
	f.Add(sampleTask)
	f.Add("format: 1\ndesktop: host\napps: [Calc]\nsteps:\n  - tool: computer_zoom\n    args: {region: [0, 0, 9, 9]}\n    expect: {in: x}\n")
	f.Fuzz(func(t *testing.T, text string) {
		task, err := readTask(text)
		if err != nil {
			return
		}
		for _, step := range task.Steps {
			task.Filled(step).Call()
		}
		if again, err := readTask(task.String()); err != nil || again.String() != task.String() {
			t.Errorf("%v\n%s\nbecame\n%s", err, task, again)
		}
	})
}
