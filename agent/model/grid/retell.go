package grid

import (
	"fmt"
	"image"
	"regexp"
	"strconv"
	"strings"
)

var (
	// A quoted name is matched only so that it is passed over.
	points     = regexp.MustCompile(`'[^']*'|\b(at|from|to) (\d+), (\d+)\b`)
	dimensions = regexp.MustCompile(`(Took a screenshot)(?: of|,) \d+×\d+(?: pixels)?`)
	stepLine   = regexp.MustCompile(`^\d+\. `)
)

// retell puts on the grid the points in our own words, and none in a page's.
func retell(text string, size image.Point) string {
	const correction = "Its arguments became: "
	lines, inPage := strings.Split(text, "\n"), false
	for i, line := range lines {
		before, args, corrected := strings.Cut(line, correction)
		switch {
		case inPage:
			inPage = !strings.HasPrefix(line, "</page-content")
		case strings.HasPrefix(line, "<page-content"):
			inPage = true
		case i == 0 || stepLine.MatchString(line):
			lines[i] = retellLine(line, size)
		case corrected:
			if converted, err := convert([]byte(args), toGrid(size)); err == nil {
				lines[i] = before + correction + string(converted)
			}
		}
	}
	return strings.Join(lines, "\n")
}

func retellLine(line string, size image.Point) string {
	return points.ReplaceAllStringFunc(dimensions.ReplaceAllString(line, "$1"), func(found string) string {
		match := points.FindStringSubmatch(found)
		if match[1] == "" {
			return found
		}
		x, _ := strconv.Atoi(match[2])
		y, _ := strconv.Atoi(match[3])
		return fmt.Sprintf("%s %d, %d", match[1], onGrid(x, size.X), onGrid(y, size.Y))
	})
}
