package grid

import (
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"chaperone/agent/model"
	"chaperone/internal/plain"
)

var numberPair = regexp.MustCompile(`\b(\d+), (\d+)\b`)

// textOnGrid returns a result's text with its coordinates on the grid. Those are
// the numbers that its call and its fields give as pixels, and none in a page's words.
func textOnGrid(result model.Result, size image.Point) string {
	var pixels [2][]int
	collect := func(value float64, axis int) (int, error) {
		pixels[axis] = append(pixels[axis], int(value))
		return 0, nil
	}
	_, _ = convert(result.Call.Args, collect) // a malformed call has no result with a point
	for _, p := range result.Points {
		pixels[0], pixels[1] = append(pixels[0], p.X), append(pixels[1], p.Y)
	}
	replacements := []string{fmt.Sprintf("%d×%d", size.X, size.Y), fmt.Sprintf("%d×%d", side, side)}
	for _, args := range result.Corrections {
		_, _ = convert(args, collect) // they have been normalised
		if converted, err := convert(args, toGrid(size)); err == nil {
			replacements = append(replacements, string(args), string(converted))
		}
	}
	return plain.OutsideFences(result.Text, func(own string) string {
		return numberPair.ReplaceAllStringFunc(strings.NewReplacer(replacements...).Replace(own), func(pair string) string {
			across, down, _ := strings.Cut(pair, ", ")
			x, _ := strconv.Atoi(across)
			y, _ := strconv.Atoi(down)
			if !slices.Contains(pixels[0], x) || !slices.Contains(pixels[1], y) {
				return pair
			}
			return fmt.Sprintf("%d, %d", onGrid(x, size.X), onGrid(y, size.Y))
		})
	})
}
