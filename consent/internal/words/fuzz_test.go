package words

import "testing"

func FuzzNoTextHidesAWordThatStandsBesideIt(f *testing.F) {
	f.Add("Order №7 ﬁ", "?^a/b* + töm")
	f.Add("削除\u200b\u0301", "=*")
	f.Fuzz(func(t *testing.T, text, written string) {
		Of(text).WithoutHarmless().Ends().Asked().matches(parse(written, false))
		Of(text).Mentions(written)
		if !Of("Delete - "+text).Has(Delete) || !Of(text+" - Delete").Has(Delete) {
			t.Errorf("%q hides the word", text)
		}
	})
}
