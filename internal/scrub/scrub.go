// Package scrub takes secret values out of text, also in the encodings that a
// page or an address commonly gives them.
package scrub

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Shortest is the length below which a value cannot be scrubbed: taking it out
// of every text would garble them, and show which value it is.
const Shortest = 4

// A Secret is a value and what stands in its place.
type Secret struct{ Value, StandIn string }

// How a form, and encodeURIComponent, differ from url.QueryEscape.
var (
	formEscape      = strings.NewReplacer("%2A", "*", "~", "%7E")
	componentEscape = strings.NewReplacer("%2A", "*", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "+", "%20")
)

// New returns a replacer for the secrets. It leaves their stand-ins alone, so
// a text may pass through it twice.
func New(secrets []Secret) *strings.Replacer {
	var all []Secret
	for _, s := range secrets {
		if len(s.Value) < Shortest {
			continue
		}
		quoted, query := strconv.Quote(s.Value), url.QueryEscape(s.Value)
		inJSON, _ := json.Marshal(s.Value) // a string always encodes
		for _, form := range []string{
			s.StandIn, s.Value, strings.ToUpper(s.Value), strings.ToLower(s.Value), quoted[1 : len(quoted)-1],
			query, url.PathEscape(s.Value), formEscape.Replace(query), componentEscape.Replace(query),
			string(inJSON[1 : len(inJSON)-1]), html.EscapeString(s.Value), base64.RawStdEncoding.EncodeToString([]byte(s.Value)),
		} {
			if form != "" {
				all = append(all, Secret{form, s.StandIn})
			}
		}
	}
	// The longest goes first, as one may begin with another.
	slices.SortStableFunc(all, func(a, b Secret) int { return cmp.Compare(len(b.Value), len(a.Value)) })
	var pairs []string
	for _, s := range all {
		pairs = append(pairs, s.Value, s.StandIn)
	}
	return strings.NewReplacer(pairs...)
}
