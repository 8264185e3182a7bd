package tool

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The words of time, in the languages that the policy knows. A page counts up or
// down with them by itself, which is no change to what the user approved.
const (
	seconds = `s|sec\pL*|sek\pL*|seg\pL*|sn|saniye|mp|másodperc\pL*|detik|giây|с|сек\pL*|δευτ\pL*|שני\pL*|ثان\pL*|ثوان\pL*|सेकंड|सेकेंड|秒\pL?|초`
	minutes = `m|min\pL*|dk|dakika|perc\pL*|menit|phút|мин\pL*|хв\pL*|λεπτ\pL*|דק\pL*|دقیق\pL*|دقيق\pL*|دقائق|मिनट|分钟|分鐘|分|분`
	// agoBefore and agoAfter stand before and after the time that has passed.
	agoBefore = `vor|il y a|hace|há|acum|před|pred|преди|πριν(?: από)?|לפני|منذ|قبل`
	agoAfter  = `ago|geleden|fa|atrás|temu|sedan|siden|sitten|önce|ezelőtt|(?:yang )?lalu|trước|назад|тому|πριν|پیش|قبل|पहले|前|전`
	justNow   = `just now|moments? ago|gerade eben|soeben|à l.instant|ahora mismo|justo ahora|agora mesmo|proprio ora|poco fa|zojuist|przed chwilą|` +
		`právě teď|práve teraz|just nu|lige nu|juuri nyt|az önce|épp most|chiar acum|baru saja|vừa xong|только что|щойно|току-що|μόλις τώρα|刚刚|剛剛|たった今|방금(?: 전)?`
	// someCount is a number, or the words for one or a few.
	someCount = `(?:(?:about|less than|over|almost|environ|etwa) )?(?:\p{Nd}+|an?|one|a few|few|einer|einigen|ein paar|une?|quelques|unos|um|alguns|pochi|een|несколько|几|数|몇)`
	shortSpan = `(?:` + someCount + ` ?)?(?:` + seconds + `|` + minutes + `)\.?`
	// Go's \b knows only ASCII.
	wordStart, wordEnd = `(^|[^\pL\p{Nd}]|\p{Han}|\p{Hiragana}|\p{Katakana})`, `($|[^\pL]|\p{Han}|\p{Hiragana}|\p{Katakana})`
)

var (
	// recently matches a time within the last hour, such as "2 min ago".
	recently = regexp.MustCompile(`(?i)` + wordStart + `(?:(?:` + agoBefore + `) ` + shortSpan + `|` + shortSpan + ` ?(?:` + agoAfter + `)|` + justNow + `)` + wordEnd)
	// earlier matches the sign of any time that has passed, such as "3 days ago".
	earlier = regexp.MustCompile(`(?i)` + wordStart + `(?:(?:` + agoBefore + `) ` + someCount + ` ?[\pL\pM]+|` +
		someCount + ` ?[\pL\pM]+\.? ?(?:` + agoAfter + `)|yesterday|today|last (?:week|month|year)|` + justNow + `)` + wordEnd)
	number     = regexp.MustCompile(`\d+(?::\d\d){0,2}`)
	inSeconds  = regexp.MustCompile(`(?i)^ ?(?:` + seconds + `)` + wordEnd)
	inMinutes  = regexp.MustCompile(`(?i)^ ?(?:` + minutes + `)` + wordEnd)
	clockTime  = regexp.MustCompile(`(?i)\d\d?:\d\d:\d\d(?: ?[ap]m)?`)
	spinner    = regexp.MustCompile(`[\x{2800}-\x{28ff}◐◓◑◒◴◷◶◵⏳⌛]|(?:^| )[-\\|/]$|[.…]+$`)
	loneSymbol = regexp.MustCompile(`^[-\\|/.…\s]*$`)
)

// withoutSpinners drops the signs that turn or grow while a page waits.
func withoutSpinners(words []string) []string {
	plain := make([]string, len(words))
	for i, word := range words {
		plain[i] = strings.TrimSpace(spinner.ReplaceAllString(word, ""))
	}
	return slices.DeleteFunc(plain, loneSymbol.MatchString)
}

// withoutMoments is for comparing texts that are days apart.
func withoutMoments(text string) string {
	text = clockTime.ReplaceAllString(earlier.ReplaceAllString(recently.ReplaceAllString(text, "$1⌚$2"), "$1⌚$2"), "⌚")
	return strings.Join(withoutSpinners([]string{text}), "")
}

// sameWords reports whether two texts differ only by what time does. A meeting
// that moves from 14:00 to 15:00 is a change, since no clock ran that far.
func sameWords(before, after string, elapsed time.Duration) bool {
	if before == after {
		return true
	}
	before, after = recently.ReplaceAllString(before, "$1⌚$2"), recently.ReplaceAllString(after, "$1⌚$2")
	between := number.Split(before, -1)
	if !slices.Equal(between, number.Split(after, -1)) {
		return false
	}
	later, ran := number.FindAllString(after, -1), int(elapsed.Seconds())
	for i, first := range number.FindAllString(before, -1) {
		step := valueOf(later[i]) - valueOf(first)
		far, colons := max(step, -step), strings.Count(first, ":")
		switch {
		case first == later[i]:
		case colons != strings.Count(later[i], ":"):
			return false
		case colons == 2 && far <= ran+60:
		case (colons == 1 || inSeconds.MatchString(between[i+1])) && far >= ran-2 && far <= ran+2:
		case (colons == 1 || inMinutes.MatchString(between[i+1])) && far <= ran/60+1:
		case step == 1 && slices.ContainsFunc(earlier.FindAllString(before, -1), func(ago string) bool { return number.FindString(ago) == first }):
		default:
			return false
		}
	}
	return true
}

// valueOf reads a number, or a clock in its smallest unit.
func valueOf(text string) (value int) {
	for part := range strings.SplitSeq(text, ":") {
		n, _ := strconv.Atoi(part) // one that is too long for a clock counts as the largest
		value = 60*value + n
	}
	return value
}
