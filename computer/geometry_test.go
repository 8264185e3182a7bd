package computer

import (
	"image"
	"testing"

	"chaperone/agent/tool"
	"chaperone/internal/toolarg"
)

// X has no negative coordinates, but other systems put a left monitor there.
func TestPlanOnAMonitorAtANegativeOriginAgreesWithItsMarker(t *testing.T) {
	area := image.Rect(-2560, -300, 0, 1140)
	layout := &tool.Frame{Size: tool.FrameSize(area.Size()), Area: area}
	for _, aim := range []image.Point{{0, 0}, {412, 230}, {1365, 767}} {
		p, err := new(Set).plan(t.Context(), request{name: "left_click", Args: toolarg.Args{X: &aim.X, Y: &aim.Y}}, layout)
		if err != nil {
			t.Fatal(err)
		}
		click := p.stroke.Path[0]
		wantX := -2560 + aim.X*2560/1366
		if p.target.Path[0] != aim || !click.In(area) || click.X < wantX || click.X > wantX+1 {
			t.Errorf("aimed at %v: marked %v, clicked %v", aim, p.target.Path[0], click)
		}
		if detail := toolarg.Detail(tool.Target{Frame: layout, Path: p.target.Path}); !click.In(detail) || !detail.In(area) {
			t.Errorf("the detail of %v is %v", click, detail)
		}
	}
	if whole, err := toolarg.Region(layout, [4]int{0, 0, 1366, 768}); whole != area {
		t.Errorf("a zoom on everything shows %v (%v)", whole, err)
	}
}
