package history

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"io"
	"slices"
	"strings"

	"chaperone/agent"
	"chaperone/internal/card"
)

// maxSlides bounds the memory that a GIF takes to make, at 0.6 MB each.
const maxSlides = 300

func (r *Run) writeGIF(w io.Writer) error {
	const stepTime, cardTime, endTime = 160, 400, 300 // hundredths of a second
	painter, err := newPainter()
	if err != nil {
		return err
	}
	var film gif.GIF
	add := func(slide *image.RGBA, delay int) {
		film.Image, film.Delay = append(film.Image, quantise(slide)), append(film.Delay, delay)
	}
	var last image.Image
	ending, _, _ := strings.Cut(r.Text, "\n")
	for i, step := range r.Steps {
		if r.Progress != nil {
			if err := r.Progress(max(100*i/len(r.Steps), 100*len(film.Image)/(maxSlides+2))); err != nil {
				return err
			}
		}
		if len(film.Image) >= maxSlides {
			ending = fmt.Sprintf("Steps %d and later are left out.", step.Number)
			break
		}
		title := fmt.Sprintf("%d. %s", step.Number, step.Action())
		for _, view := range step.Views() {
			frame := r.Load(view.Frame)
			if frame == nil {
				continue
			}
			if picture, err := frame.Decode(); err == nil {
				last = picture
				add(painter.slide(picture, view.Target, title, step.Notice(), step.Ruling()), stepTime)
			}
		}
		for _, asked := range step.otherCards() {
			slide := painter.slide(cmp.Or[image.Image](last, image.NewGray(pictureArea)), nil, title, "", asked.answer)
			add(painter.withCard(slide, asked.Card), cardTime)
		}
	}
	if last == nil {
		return errors.New("this run has no screenshots to make a GIF of")
	}
	add(painter.slide(last, nil, "The run: "+string(r.Outcome), "", ending), endTime)
	return gif.EncodeAll(w, &film)
}

type answeredCard struct {
	card.Card
	answer string
}

// otherCards returns those that no screenshot shows: a plan, and the writes that the user was asked about.
func (s *Step) otherCards() (cards []answeredCard) {
	if e := s.planAnswer; e != nil {
		answer := tell(agent.Entry{Kind: e.Kind, Asked: e.Asked, Choice: e.Choice, By: e.By})
		cards = append(cards, answeredCard{card.Of(agent.Request{Kind: agent.AskPlan, Plan: e.Plan}), answer})
	}
	for _, w := range s.Writes {
		if held := (agent.Step{Target: w.Target}); w.By == agent.ByUser && s.By != agent.ByUser { // Else the yes to the step covered it.
			if held.Verdict.Reason = w.Reason; w.Risk != "" {
				held.Verdict = agent.Verdict{Concern: agent.Risky, Reason: w.Risk}
			}
			answer := card.Capital(string(w.Verdict)) + " by " + who(w.By)
			cards = append(cards, answeredCard{card.Of(agent.Request{Kind: agent.AskCalls, Steps: []agent.Step{held}}), answer})
		}
	}
	return cards
}

// quantise keeps a picture's commonest colours, with no dithering: a screen is
// mostly flat, and speckles would spoil both its text and its compression.
func quantise(picture *image.RGBA) *image.Paletted {
	type bucket struct{ r, g, b, count int }
	key := func(p []uint8) int { return int(p[0]>>3)<<10 | int(p[1]>>3)<<5 | int(p[2]>>3) }
	buckets := make([]bucket, 1<<15)
	for p := range slices.Chunk(picture.Pix, 4) {
		b := &buckets[key(p)]
		*b = bucket{b.r + int(p[0]), b.g + int(p[1]), b.b + int(p[2]), b.count + 1}
	}
	mean := func(b bucket) color.Color {
		return color.RGBA{R: uint8(b.r / b.count), G: uint8(b.g / b.count), B: uint8(b.b / b.count), A: 0xff}
	}
	common := slices.DeleteFunc(slices.Clone(buckets), func(b bucket) bool { return b.count == 0 })
	slices.SortStableFunc(common, func(a, b bucket) int { return cmp.Compare(b.count, a.count) })
	palette := color.Palette{markerColor}
	for _, b := range common[:min(len(common), 255)] {
		palette = append(palette, mean(b))
	}
	nearest := make([]uint8, len(buckets))
	for i, b := range buckets {
		if b.count > 0 {
			nearest[i] = uint8(palette.Index(mean(b)))
		}
	}
	out := image.NewPaletted(picture.Rect, palette)
	for i := range out.Pix {
		out.Pix[i] = nearest[key(picture.Pix[4*i:])]
	}
	return out
}
