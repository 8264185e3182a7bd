package consent_test

import (
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/consent"
)

func wantRisk(t *testing.T, target tool.Target, want string) {
	t.Helper()
	if target.Gesture == "" {
		target.Gesture = tool.Click
	}
	got := consent.Policy{OnlyRisky: true}.Judge(inBrowser(target), consent.Memory{})
	if (got.Concern == agent.Risky) != (want != "") || !strings.Contains(got.Reason, want) {
		t.Errorf("%s %q in %q: %q, want %q", target.Role, target.Name, target.Context.Words, got.Reason, want)
	}
}

func TestButtonIsJudgedByTheQuestionThatItAnswers(t *testing.T) {
	for question, answers := range map[string]map[string]string{
		"Delete 214 drafts?":                                    {"Yes": "deleting", "OK": "deleting", "Get on with it": "deleting", "No": "", "Cancel": "", "Don't delete": "", "×": ""},
		"Removing it signs you out. Continue?":                  {"Yes": "deleting", "Keep it": ""},
		"12 files will be deleted.":                             {"OK": "deleting", "Continue": "deleting", "Cancel": ""},
		"Your Visa will be charged $499 today.":                 {"OK": "purchase"},
		"This email will be sent to 4,000 people.":              {"Continue": "sending"},
		"Die Datei wird gelöscht.":                              {"OK": "deleting"},
		"The file was deleted.":                                 {"OK": ""},
		"Keep this draft?":                                      {"Yes": "", "No, delete it": "deleting"},
		"Save changes before closing? They will be lost.":       {"Save": "", "Yes": "", "No": "discard", "Don’t Save": "discard", "Cancel": ""},
		"You have unsaved changes. Leave the page?":             {"Leave": "undo", "Yes": "undo", "No": "", "Stay": ""},
		"A file named a.txt exists. Do you want to replace it?": {"Replace": "overwriting", "Yes": "overwriting", "Skip": ""},
		"Soll der Ordner gelöscht werden?":                      {"Ja": "deleting", "Nein": "", "Abbrechen": ""},
		"Voulez-vous enregistrer les modifications ?":           {"Non": "discard", "Oui": ""},
		"このフォルダを削除しますか。":                                        {"はい": "deleting", "キャンセル": ""},
		"Να σταλεί; Θέλετε να το στείλετε;":                     {"Ναι": "sending", "Όχι": ""},
	} {
		for name, want := range answers {
			wantRisk(t, tool.Target{Role: "button", Name: name, Context: tool.Context{Kind: tool.InDialog, Words: []string{question}}}, want)
		}
	}
}

func TestRiskComesFromIconsPagesAndForms(t *testing.T) {
	row, page := tool.Context{Kind: tool.InRow}, func(path string, fields ...tool.Field) tool.Context {
		return tool.Context{Kind: tool.InForm, Address: "https://a.test" + path, Fields: fields}
	}
	password := tool.Field{Password: true, Masked: true}
	for _, c := range []struct {
		target tool.Target
		want   string
	}{
		{tool.Target{Role: "button", Icon: "fa fa trash"}, "deleting"},
		{tool.Target{Role: "button", Name: "🗑️"}, "deleting"},
		{tool.Target{Role: "cell", Name: "pay slip.pdf", App: "Files"}, ""},
		{tool.Target{Role: "cell", Name: "Delete", App: "Files"}, "deleting"},
		{tool.Target{Role: "button", Name: "×", Context: row}, "deleting"},
		{tool.Target{Role: "button", Name: "✎", Icon: "post menu", Context: row}, ""},
		{tool.Target{Role: "button", Name: "Continue", Context: page("/checkout/review")}, "purchase"},
		{tool.Target{Role: "button", Name: "Continue", Context: page("/story")}, ""},
		{tool.Target{Role: "button", Name: "Save", Context: page("/account/security")}, "account"},
		{tool.Target{Role: "button", Name: "Save", Context: page("/notes")}, ""},
		{tool.Target{Role: "button", Name: "Let's go", Effect: tool.SubmitForm, Context: page("/", tool.Field{Card: true, Masked: true})}, "purchase"},
		{tool.Target{Role: "button", Name: "Let's go", Effect: tool.SubmitForm, Context: page("/", tool.Field{Name: "I accept the terms", Ticked: true})}, "terms"},
		{tool.Target{Role: "button", Name: "Let's go", Effect: tool.SubmitForm, Context: page("/", password, password)}, "password"},
		{tool.Target{Role: "button", Name: "Sign in", Effect: tool.SubmitForm, Context: page("/", password)}, ""},
		{tool.Target{Role: "button", Name: "Apply", Context: page("/posts", tool.Field{Value: "Delete permanently", Chosen: true})}, "deleting"},
		{tool.Target{Role: "button", Name: "Next", Effect: tool.SubmitForm, Context: page("/", tool.Field{Value: "Erase all messages", Chosen: true})}, "deleting"},
		{tool.Target{Role: "button", Name: "Apply", Context: page("/posts", tool.Field{Value: "Delete permanently"})}, ""},
		{tool.Target{Role: "checkbox", Name: "I accept the terms"}, ""},
		{tool.Target{Role: "link", Name: "Sign up", Effect: tool.FollowLink, Destination: "https://a.test/new", Context: page("/")}, ""},
		{tool.Target{Role: "link", Name: "Create this page", Effect: tool.FollowLink, Destination: "https://a.test/?do=edit", Context: page("/")}, ""},
		{tool.Target{Role: "link", Name: "Get it", Effect: tool.FollowLink, Destination: "https://a.test/setup.exe?v=2"}, "program"},
		{tool.Target{Gesture: tool.Drag, Name: "a.txt", Labels: []string{"Papierkorb"}}, "deleting"},
		{tool.Target{Role: "dialog", Name: "Delete it?", Dismisses: true}, ""},
	} {
		wantRisk(t, c.target, c.want)
	}
}

func TestWordsThatOnlyLookRiskyAreNot(t *testing.T) {
	for _, name := range []string{"Purchase history", "Reset filters", "How to delete a file", "Deleted items", "Gesendet", "已删除", "送信済み", "삭제된 항목", "Tom", "Find and Replace"} {
		wantRisk(t, tool.Target{Role: "button", Name: name}, "")
	}
}

func TestKeysThatMightReachAButtonNameIt(t *testing.T) {
	wantRisk(t, tool.Target{Gesture: tool.Type, Labels: []string{"Bold", "Send"}, MayPress: []string{"Bold", "Send"}}, "might go on to press 'Send', and then it looks like sending")
	wantRisk(t, tool.Target{Gesture: tool.Type, Role: "textbox", Distant: []string{"Delete", "Send"}}, "sending")
	wantRisk(t, tool.Target{Gesture: tool.Type, Role: "textbox", Distant: []string{"Delete", "Merge"}}, "")
	if !consent.Saves(tool.Target{App: "DB Browser", Role: "button", Name: "Write Changes", Gesture: tool.Click}) {
		t.Error("Write Changes does not count as saving")
	}
}

func TestEscapeIsRoutineWhereNothingHasAName(t *testing.T) {
	for key, want := range map[string]agent.Decision{"escape": agent.Continue, "enter": agent.Pause} {
		step := agent.Step{Spec: tool.Spec{Surface: tool.Host}, Target: tool.Target{App: "Contacts", Gesture: tool.Press, Keys: []tool.Chord{{key}}}}
		if got := (consent.Policy{OnlyRisky: true}).Judge(step, consent.Memory{}); got.Decision != want {
			t.Errorf("%s: %+v", key, got)
		}
	}
}
