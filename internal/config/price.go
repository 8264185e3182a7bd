package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A Price is in US dollars for a million tokens.
type Price struct {
	Input, CacheWrite, CacheRead, Output float64
	// LongFactor, if set, multiplies them all for a prompt of more than longPrompt tokens.
	LongFactor float64
}

const longPrompt = 100_000

// These are list prices. CacheWrite is for the five-minute cache.
var prices = map[string]Price{
	"claude-fable-5-2":  {Input: 8, CacheWrite: 10, CacheRead: 0.20, Output: 40},
	"claude-opus-5-5":   {Input: 4, CacheWrite: 5, CacheRead: 0.20, Output: 20},
	"claude-sonnet-5-5": {Input: 2, CacheWrite: 2.50, CacheRead: 0.10, Output: 10},
	"claude-haiku-5-5":  {Input: 0.10, CacheWrite: 0.125, CacheRead: 0.01, Output: 0.50, LongFactor: 5},

	"claude-fable-5-1":  {Input: 10, CacheWrite: 12.50, CacheRead: 0.25, Output: 50},
	"claude-mythos-5-1": {Input: 10, CacheWrite: 12.50, CacheRead: 0.25, Output: 50},
	"claude-fable-5":    usual(10), "claude-mythos-5": usual(10),
	"claude-opus-5": usual(5), "claude-opus-4-8": usual(5), "claude-opus-4-7": usual(5), "claude-opus-4-6": usual(5), "claude-opus-4-5": usual(5),
	"claude-sonnet-5": usual(2), "claude-sonnet-4-6": usual(3), "claude-haiku-4-5": usual(1),
}

// usual returns the price of an earlier Claude model, which follows from that of its input.
func usual(input float64) Price {
	return Price{Input: input, CacheWrite: 1.25 * input, CacheRead: input / 10, Output: 5 * input}
}

// highPrice stands in for one that is not known. It is half as much again as the highest above.
var highPrice = Price{Input: 15, CacheWrite: 18.75, CacheRead: 1.50, Output: 75}

// Free reports whether no token costs anything.
func (p Price) Free() bool { return p == Price{} }

// Of returns what the tokens of one reply cost.
func (p Price) Of(input, cacheWrite, cacheRead, output int64) float64 {
	cost := (float64(input)*p.Input + float64(cacheWrite)*p.CacheWrite + float64(cacheRead)*p.CacheRead + float64(output)*p.Output) / 1e6
	if input+cacheWrite+cacheRead > longPrompt {
		cost *= max(1, p.LongFactor)
	}
	return cost
}

// ModelPrice returns what the model of the settings costs. One that is not known errs high.
func (s Settings) ModelPrice() (price Price, known bool) {
	if price, ok := s.PriceOf(s.Model.Name); ok {
		return price, true
	}
	if s.Model.Local() {
		return Price{}, true
	}
	return highPrice, false
}

// versioned finds a model's name between a gateway's prefix and a date.
var versioned = regexp.MustCompile(`^(?:.*/)?(.*?)(?:[-@](?:\d{8}|\d{4}-\d\d-\d\d|latest))?$`)

// PriceOf returns the user's price for a model, or else its list price.
func (s Settings) PriceOf(name string) (Price, bool) {
	if price, ok := s.Prices[name]; ok {
		return price, true
	}
	bare := strings.ToLower(versioned.ReplaceAllString(name, "$1"))
	for _, wanted := range []string{name, bare} {
		for _, given := range slices.Sorted(maps.Keys(s.Prices)) {
			if strings.EqualFold(strings.TrimSpace(given), wanted) {
				return s.Prices[given], true
			}
		}
	}
	price, ok := prices[strings.ReplaceAll(bare, ".", "-")] // OpenRouter writes 5.5
	return price, ok
}

func price(n node) (Price, error) {
	const unset = -1
	p := Price{Input: unset, CacheWrite: unset, CacheRead: unset, Output: unset}
	err := field{fields: []field{
		single("input", &p.Input, rate),
		single("output", &p.Output, rate),
		single("cache_read", &p.CacheRead, rate),
		single("cache_write", &p.CacheWrite, rate),
	}}.read(n)
	if err != nil {
		return Price{}, err
	}
	if p.Input == unset || p.Output == unset {
		return Price{}, n.mistake("needs both input and output, in US dollars for a million tokens")
	}
	// The fallbacks err high, so that the cost limit comes early rather than late.
	if p.CacheRead == unset {
		p.CacheRead = p.Input
	}
	if p.CacheWrite == unset {
		p.CacheWrite = 1.25 * p.Input
	}
	return p, nil
}

func rate(s string) (float64, error) {
	s = strings.ToLower(s)
	digits := strings.TrimSpace(strings.NewReplacer("$", "", "usd", "").Replace(s))
	// No price is in the thousands, so here a comma always marks decimals.
	amount, ok := decimal(strings.Replace(digits, ",", ".", 1))
	if !ok {
		return 0, fmt.Errorf("must be US dollars for a million tokens, such as 0.075, not %.40q", s)
	}
	return amount, nil
}
