package config

// A Price is in US dollars for a million tokens.
type Price struct {
	Input, CacheWrite, CacheRead, Output float64
}

// These are list prices. CacheWrite is for the five-minute cache.
var prices = map[string]Price{
	"claude-fable-5-2":  {Input: 8, CacheWrite: 10, CacheRead: 0.20, Output: 40},
	"claude-opus-5-5":   {Input: 4, CacheWrite: 5, CacheRead: 0.20, Output: 20},
	"claude-sonnet-5-5": {Input: 2, CacheWrite: 2.50, CacheRead: 0.10, Output: 10},
	"claude-haiku-5-5":  {Input: 0.10, CacheWrite: 0.125, CacheRead: 0.01, Output: 0.50},
}

// PriceOf returns a model's list price, if it is known.
func PriceOf(name string) (Price, bool) {
	price, ok := prices[name]
	return price, ok
}
