package write

import (
	"net/http"
	"net/url"
	"testing"
)

func FuzzAnyBodyIsReadAndNoneExcusesADeletion(f *testing.F) {
	f.Add("a=1&do[save]=", "", `[{"query":"{a}"},{"operationName":"B","variables":{"c":[1]}}]`, false)
	f.Add("_method=put", "application/x-www-form-urlencoded", "q=maps&page=2&action=list", true)
	f.Add("", "multipart/form-data; boundary=b", "--b\r\nContent-Disposition: form-data; name=\"f\"; filename=\"a\"\r\n\r\n1\r\n--b--", false)
	f.Fuzz(func(t *testing.T, query, contentType, body string, beacon bool) {
		r := Parse(http.MethodPost, &url.URL{Host: "shop.test", Path: "/items/7/delete", RawQuery: query}, contentType, []byte(body), beacon)
		if r.Reads() || r.Reports() || r.Bland() || r.Signature() == "" || r.Identity() == "" {
			t.Errorf("it passes, with the fields %q", r.Fields)
		}
		r.URL.Path = "/graphql"
		if r.Method = http.MethodPut; r.Reads() || r.Reports() {
			t.Errorf("a PUT passes, with the fields %q", r.Fields)
		}
	})
}
