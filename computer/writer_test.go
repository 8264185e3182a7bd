//go:build trial

package computer_test

import (
	"fmt"
	"testing"
)

func TestTrialWritersDocumentIsOneField(t *testing.T) {
	r := namedRig(t)
	r.Office("writer", "LibreOffice Writer")
	const document = `textbox "Untitled 1 - LibreOffice Document"`
	window := r.read(document)
	says(t, window, `textbox "Font Name"`)
	typing := r.inspect("type", fmt.Sprintf(`{"ref": %q, "text": "We meet at nine.\nBring boots."}`, r.refIn(window, document)))
	equal(t, "what its Enter may press", len(typing.Labels), 0)
	says(t, typing.act().Text, `value="We meet at nine.\nBring boots."`)
	r.do("key", text("ctrl+a"))
	equal(t, "what typing would replace", r.inspect("type", text("Called off")).Replaces, "We meet at nine.\nBring boots.")
}
