package write

import (
	"bytes"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// maxFields bounds what is read of one request.
const maxFields = 2000

// A Field is one named value of a request. The whole of a body that has no fields is one with no name.
type Field struct{ Name, Value string }

// formFields keeps the order, which [url.ParseQuery] loses.
func formFields(encoded string) (fields []Field) {
	for pair := range strings.SplitSeq(encoded, "&") {
		values, err := url.ParseQuery(pair)
		for name, value := range values {
			fields = append(fields, Field{name, value[0]})
		}
		if err != nil {
			fields = append(fields, Field{Value: pair})
		}
	}
	return fields
}

func jsonFields(name string, value gjson.Result, fields []Field) []Field {
	if !value.IsObject() && !value.IsArray() {
		return append(fields, Field{name, value.String()})
	}
	value.ForEach(func(key, inner gjson.Result) bool {
		if value.IsArray() {
			fields = jsonFields(fmt.Sprintf("%s[%d]", name, key.Int()), inner, fields)
		} else {
			fields = jsonFields(strings.TrimPrefix(name+"."+key.String(), "."), inner, fields)
		}
		return len(fields) < maxFields
	})
	return fields
}

func multipartFields(body []byte, boundary string) (fields []Field) {
	parts := multipart.NewReader(bytes.NewReader(body), boundary)
	for part, err := parts.NextPart(); err == nil && len(fields) < maxFields; part, err = parts.NextPart() {
		value, _ := io.ReadAll(part) // the browser leaves a file's bytes out
		if part.FileName() != "" {
			value = []byte("the file " + part.FileName())
		}
		fields = append(fields, Field{part.FormName(), string(value)})
	}
	return fields
}

// bodyFields goes by the body itself where it can, as scripts often declare no type or a wrong one.
func bodyFields(contentType string, body []byte) []Field {
	kind, params, _ := mime.ParseMediaType(contentType)
	text := strings.TrimSpace(string(body))
	switch name, _, paired := strings.Cut(text, "="); {
	case text == "":
		return nil
	case kind == "multipart/form-data":
		return multipartFields(body, params["boundary"])
	case !utf8.Valid(body) || bytes.IndexByte(body, 0) >= 0:
		return []Field{{Value: fmt.Sprintf("%d bytes that are not text", len(body))}}
	case strings.ContainsAny(text[:1], "[{") && gjson.Valid(text):
		return jsonFields("", gjson.Parse(text), nil)
	case kind == "application/graphql":
		return []Field{{"query", text}}
	case paired && !strings.ContainsAny(name, " <\n") && (kind == "application/x-www-form-urlencoded" || !strings.ContainsAny(text, " \n")):
		return formFields(text)
	}
	return []Field{{Value: text}}
}
