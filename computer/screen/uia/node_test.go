package uia

import (
	"testing"

	"chaperone/computer/screen"
	"chaperone/computer/screen/controltree"
)

const kindPane kind = 50033

func TestRoleGoesByWhatAnElementDoes(t *testing.T) {
	for d, want := range map[description]string{
		{kind: kindDocument}:                                 controltree.RoleDocument,
		{kind: kindDocument, writable: true}:                 screen.RoleTextBox,
		{kind: kindComboBox, writable: true}:                 screen.RoleTextBox,
		{kind: kindPane, password: true}:                     screen.RoleTextBox,
		{kind: kindText, class: "TermControl"}:               screen.RoleTerminal,
		{kind: kindEdit, class: "UIProperty"}:                screen.RoleCell,
		{kind: kindEdit, class: "UIProperty", focused: true}: screen.RoleTextBox,
		{kind: kindPane}:                                     "",
	} {
		if got := d.node(0).Role; got != want {
			t.Errorf("%+v is a %q, want %q", d, got, want)
		}
	}
}

func TestChosenRadioButtonIsChecked(t *testing.T) {
	if n := (description{kind: 50013, selected: true, accessKey: "Alt+Ü"}).node(0); !n.Checked || n.Selected || n.Mnemonic != "ü" {
		t.Errorf("got %+v", n)
	}
}

func TestOnlyAFieldWithItsOwnWindowIsSentMessages(t *testing.T) {
	for d, want := range map[description]bool{{window: 7, class: "WindowsForms10.EDIT.app"}: true, {class: "Edit"}: false, {window: 7, class: "Chrome"}: false} {
		if d.isClassicField() != want {
			t.Errorf("%+v: want %v", d, want)
		}
	}
}
