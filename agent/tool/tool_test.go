package tool_test

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"chaperone/agent/tool"
)

func TestNormalize(t *testing.T) {
	spec := tool.Spec{Name: "t", Params: []tool.Param{
		{Name: "x", Kind: tool.Integer},
		{Name: "n", Kind: tool.Number, Min: 0, Max: 10},
		{Name: "text", Kind: tool.String, Required: true, Max: 3},
		{Name: "way", Kind: tool.String, Enum: []string{"up", "down"}},
		{Name: "on", Kind: tool.Boolean},
		{Name: "region", Kind: tool.Integers, Min: 2, Max: 2},
	}}
	for args, want := range map[string]string{
		`{"text":"日本語","x":" 412 "}`:          `{"text":"日本語","x":412}`,
		`{"text":12,"x":-5.0,"n":null}`:       `{"text":"12","x":-5}`,
		`{"text":"","way":" UP","on":"True"}`: `{"on":true,"text":"","way":"up"}`,
		`{"text":"a","region":"[1,\"2\"]"}`:   `{"region":[1,2],"text":"a"}`,
		`{"text":"a","text":"b"}`:             `{"text":"b"}`,
		``:                                    `needs the argument "text"`,
		`[1]`:                                 `not a JSON object`,
		`{"text":"a","TEXT":"b"}`:             `has no argument "TEXT"`,
		`{"text":"abcd"}`:                     `0 to 3 characters`,
		`{"text":{}}`:                         `must be a string`,
		`{"text":"a","x":1.5}`:                `whole number`,
		`{"text":"a","x":1e30}`:               `too large`,
		`{"text":"a","n":"NaN"}`:              `must be a number`,
		`{"text":"a","n":11}`:                 `from 0 to 10`,
		`{"text":"a","way":"left"}`:           `one of up, down`,
		`{"text":"a","on":1}`:                 `true or false`,
		`{"text":"a","region":[1]}`:           `must hold 2 whole numbers`,
	} {
		got, err := spec.Normalize([]byte(args))
		if string(got) != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s gave %s, %v; want %s", args, got, err, want)
		}
	}
}

func TestSchemaDeclaresEveryArgument(t *testing.T) {
	got := string(tool.Spec{Params: []tool.Param{{Name: "x", Kind: tool.Integer, Required: true, Min: 1, Max: 5}}}.Schema())
	for _, want := range []string{`"x":{"type":"integer","minimum":1,"maximum":5}`, `"required":["x"]`, `"intent":`, `"additionalProperties":false`} {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %s", got, want)
		}
	}
}

func TestChordsInAnySpelling(t *testing.T) {
	for text, want := range map[string]string{
		"W+Control":           "[Ctrl+W]",
		"ctl + w":             "[Ctrl+W]",
		"F4+option":           "[Alt+F4]",
		"cmd+q META+q win+Q":  "[Super+Q Super+Q Super+Q]",
		"Shift_L+KP_Delete":   "[Shift+Delete]",
		"del Return Page_Up":  "[Delete Enter PageUp]",
		"ctrl++ a":            "[Ctrl++ A]",
		"1 + 2":               "[1 + 2]",
		"shift+ctrl+ctrl+Č _": "[Ctrl+Shift+Č _]",
	} {
		if got, err := tool.ParseChords(text); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%q gave %v, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"", " ", "ctrl+", "++", "+a", "ctrl+banana", "f25", "f01", "a\x00", "\x7f", "\xff"} {
		if got, err := tool.ParseChords(text); err == nil {
			t.Errorf("%q gave %v, want an error", text, got)
		}
	}
}

func TestEveryPixelMapsIntoTheAreaAndBack(t *testing.T) {
	for _, c := range []struct {
		area image.Rectangle
		size image.Point
	}{
		{image.Rect(0, 0, 1366, 800), image.Pt(1366, 800)},
		{image.Rect(0, 0, 2560, 1440), image.Pt(1366, 768)},
		{image.Rect(-1920, -200, 0, 880), image.Pt(1366, 768)},
		{image.Rect(1920, 0, 3000, 1920), image.Pt(450, 800)},
	} {
		frame := &tool.Frame{Size: tool.FrameSize(c.area.Size()), Area: c.area}
		if frame.Size != c.size {
			t.Fatalf("%v is scaled to %v, want %v", c.area, frame.Size, c.size)
		}
		for i := range 1366 {
			p := image.Pt(i%c.size.X, i%c.size.Y)
			if on := frame.ToSurface(p); !on.In(c.area) || frame.FromSurface(on) != p {
				t.Fatalf("%v in %v maps to %v and back to %v", p, c.area, on, frame.FromSurface(on))
			}
		}
		if frame.Contains(frame.FromSurface(c.area.Min.Sub(image.Pt(1, 0)))) {
			t.Errorf("a point left of %v maps into the frame", c.area)
		}
	}
}

func TestFrameIsScaledAndNamedByContent(t *testing.T) {
	area := image.Rect(0, 0, 1600, 400)
	picture := image.NewGray(area)
	a, _ := tool.NewFrame(picture, area)
	b, _ := tool.NewFrame(picture, area)
	picture.Pix[5000] = 255
	c, _ := tool.NewFrame(picture, area)
	decoded, err := a.Decode()
	if err != nil || decoded.Bounds().Size() != image.Pt(1366, 342) || a.ID != b.ID || a.ID == c.ID {
		t.Fatalf("%v, size %v, IDs %s %s %s", err, a.Size, a.ID, b.ID, c.ID)
	}
}

func TestPlaceKeepsTheCoordinatesInSight(t *testing.T) {
	for want, target := range map[string]tool.Target{
		"in Mousepad · notes.txt · at 2, 3":               {App: "Mousepad", Window: "notes.txt - Mousepad", Path: []image.Point{{2, 3}}},
		"in Xterm · from 1, 1 to 3, 3":                    {App: "Xterm", Window: "xterm", Path: []image.Point{{1, 1}, {2, 2}, {3, 3}}},
		"…" + strings.Repeat("a", 26) + "/x.md · at 0, 0": {Window: strings.Repeat("a", 90) + "/x.md", Path: []image.Point{{}}},
	} {
		if got := target.Place(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOptionalArgumentsThatAModelOnlyFilledInAreLeftOut(t *testing.T) {
	spec := tool.Spec{Name: "scroll", Params: []tool.Param{
		{Name: "ref", Kind: tool.String},
		{Name: "x", Kind: tool.Integer},
		{Name: "y", Kind: tool.Integer},
		{Name: "amount", Kind: tool.Integer, Min: 1, Max: 9},
		{Name: "filter", Kind: tool.String, Enum: []string{"all"}},
	}}
	for given, want := range map[string]string{
		`{"ref":"ref_1","x":0,"y":0,"amount":0,"filter":""}`: `{"ref":"ref_1"}`,
		`{"ref":"","x":0,"y":0,"amount":""}`:                 `{"ref":"","x":0,"y":0}`,
		`{"ref":"ref_1","x":0,"y":7}`:                        `{"ref":"ref_1","x":0,"y":7}`,
	} {
		if got, err := spec.Normalize([]byte(given)); string(got) != want || err != nil {
			t.Errorf("%s gives %s, %v", given, got, err)
		}
	}
}
