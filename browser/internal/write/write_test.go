package write

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
)

// parse takes a request as "METHOD address body".
func parse(t *testing.T, line string) Request {
	parts := append(strings.SplitN(line, " ", 3), "")
	u, err := url.Parse(parts[1])
	if err != nil {
		t.Fatal(err)
	}
	return Parse(parts[0], u, "", []byte(parts[2]), false)
}

func TestOnlyWhatReadsOrReportsIsLetThrough(t *testing.T) {
	for passes, lines := range map[bool][]string{
		true: {
			`POST /graphql {"query":"query Cart { cart { id } }"}`, `POST /graphql [{"query":"{a}"},{"query":"{b}"}]`,
			`POST /gql {"operationName":"GetOrder","extensions":{"sha256Hash":"ab"}}`, `POST /api/orders/search {"status":"open"}`,
			`POST /logs-7/_msearch {}`, `POST /1/indexes/*/queries {}`, `POST /rpc {"method":"users.list"}`, `POST /api/getInvoices`,
			`POST /lib/exe/ajax.php call=medialist`, `POST /results q=maps&page=2`, `POST /api/poll`, `POST /auth/refresh`, `POST /api/orders draw=2&start=10&length=10`,
			`POST /graphql {"operationName":"Cart","query":"query Cart { a }"}`, `POST /graphql [{"query":"{a}"},{"operationName":"GetCart"}]`,
			`POST /order action=list`, `POST /collect id=4111111111111111`,
			`POST /g/collect en=add_to_cart`, `POST https://o1.ingest.sentry.io/api/1/store/`, `POST /api/events {"event":"purchase"}`,
		},
		false: {
			`POST /graphql {"query":"mutation { pay }"}`, `POST /graphql [{"query":"{a}"},{"query":"mutation M { b }"}]`,
			`POST /graphql {"query":"query A { a } mutation B { b }","operationName":"B"}`, `POST /gql {"operationName":"Archive"}`,
			`POST /api/lists name=Ideas`, `POST /list item=milk`, `POST /api/filters name=Mine`, `POST /saved/search q=maps`,
			`POST /query {"query":"DELETE FROM users"}`, `POST /rpc {"method":"getOrCreateUser"}`, `POST /ajax action=wishlist`, `POST /checkIn`,
			`POST /search?_method=DELETE`, `PUT /search`, `DELETE /api/events/1`, `POST /api/events {"title":"Lunch"}`, `POST /star page=start`,
			`POST /tracks {"name":"Song"}`, `POST /metrics/delete`,
			`POST /pay {"query":"{a}"}`, `POST /users/7/delete action=get`, `POST /graphql [{"query":"{a}"},{"operationName":"Pay"}]`,
			`POST /collect _method=delete`, `POST /collect card=4111111111111111`, `POST /collect {"query":"mutation { a }"}`,
			`POST /graphql [` + strings.Repeat(`{"query":"{a}"},`, maxFields) + `{"query":"mutation { b }"}]`,
		},
	} {
		for _, line := range lines {
			if r := parse(t, line); (r.Reads() || r.Reports()) != passes {
				t.Errorf("%.200s: reads %t, reports %t", line, r.Reads(), r.Reports())
			}
		}
	}
}

func TestKindIsTheShapeOfThePathWithItsOperation(t *testing.T) {
	for line, want := range map[string]string{
		`PATCH /v2/items/17?x=1`: "PATCH /v2/items/*", `PUT /notes/9f1c2ab7/title`: "PUT /notes/*/title",
		`POST /doku.php do%5Bsave%5D=`: "POST /doku.php (save)", `POST /graphql {"query":"mutation { r: removeItem(id: 1) }"}`: "POST /graphql (removeItem)",
	} {
		if got := parse(t, line).Kind(); got != want {
			t.Errorf("%s is of the kind %q, want %q", line, got, want)
		}
	}
}

func TestFieldsKeepTheirOrderInEveryFormat(t *testing.T) {
	const upload = "--b\r\nContent-Disposition: form-data; name=\"to\"\r\n\r\nAda\r\n--b\r\nContent-Disposition: form-data; name=\"f\"; filename=\"a.png\"\r\n\r\n\r\n--b--"
	for _, c := range [][3]string{
		{"application/x-www-form-urlencoded", "z=1+2&a=%C3%A9", "[{z 1 2} {a é}]"},
		{"text/plain", `{"z":{"b":[1,"x"]},"a":null}`, "[{z.b[0] 1} {z.b[1] x} {a }]"},
		{"multipart/form-data; boundary=b", upload, "[{to Ada} {f the file a.png}]"},
		{"text/xml", `<a b="c"/>`, `[{ <a b="c"/>}]`},
		{"", "\x1f\x8b\x00", "[{ 3 bytes that are not text}]"},
	} {
		if got := fmt.Sprint(bodyFields(c[0], []byte(c[1]))); got != c[2] {
			t.Errorf("%q gives %s, want %s", c[1], got, c[2])
		}
	}
}
