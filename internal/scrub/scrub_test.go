package scrub_test

import (
	"testing"

	"chaperone/internal/scrub"
)

func TestValueIsTakenOutInItsCommonEncodings(t *testing.T) {
	r := scrub.New([]scrub.Secret{{Value: `Pa ss"&é*`, StandIn: "{{a}}"}, {Value: "secret", StandIn: "{{secret:b}}"}, {Value: "secret-two", StandIn: "{{c}}"}, {Value: "abc", StandIn: "{{short}}"}})
	for text, want := range map[string]string{
		`<Pa ss"&é*>`: "<{{a}}>", `PA SS"&É*`: "{{a}}", `Pa ss\"&é*`: "{{a}}", `Pa ss\"\u0026é*`: "{{a}}", "Pa ss&#34;&amp;é*": "{{a}}",
		"?p=Pa+ss%22%26%C3%A9*": "?p={{a}}", "Pa%20ss%22%26%C3%A9*": "{{a}}", "UGEgc3MiJsOpKg==": "{{a}}==",
		"secret-two secret": "{{c}} {{secret:b}}", "abc": "abc",
	} {
		if got := r.Replace(text); got != want || r.Replace(got) != want {
			t.Errorf("%s becomes %s, then %s; want %s", text, got, r.Replace(got), want)
		}
	}
}
