package atspi

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strings"

	"chaperone/computer/screen"
)

// roleName returns what a control is called, or "" for any other node.
func (n *node) roleName() string {
	roleName := controls[n.role]
	if (roleName == "" || n.role == roleComboBox) && n.is(stateEditable) && n.role != roleTable {
		return screen.RoleTextBox
	}
	return roleName
}

// control returns the control that a node is or lies in, or nil. What lies in
// a tab's page or in a menu is no part of the tab or the menu.
func (n *node) control() *node {
	if document := n.document(); document != nil {
		return document
	}
	if n.roleName() == screen.RoleButton && n.parent != nil && n.parent.role == roleComboBox {
		return n.parent
	}
	for at := n; at != nil; at = at.parent {
		if at.role == rolePopupMenu || at != n && (at.role == rolePageTab || at.role == roleMenu) {
			break
		}
		if isPart := at.role == roleCell && at.parent != nil && at.parent.role == roleCell; at.roleName() != "" && !isPart {
			return at
		}
	}
	return nil
}

// element describes what input on a node works. A container gives the zero Element.
func (v *view) element(n *node) screen.Element {
	if n == nil {
		return screen.Element{}
	}
	if cell := n.editedCell(); cell != nil {
		name := cellName.FindString(v.name(cell.ref))
		return screen.Element{ID: cell.parent.id() + name, Role: screen.RoleCell, Name: name, Box: v.box(cell), InSheet: true}
	}
	control := n.control()
	if control == nil {
		if roleName := captions[n.role]; roleName != "" {
			return screen.Element{ID: n.id(), Role: roleName, Name: v.title(n), Box: v.box(n)}
		}
		return screen.Element{}
	}
	e := screen.Element{
		ID: control.id(), Role: control.roleName(), Box: v.box(control),
		Password: v.isPassword(control), Multiline: control.is(stateMultiline) || control.role == roleTextDocument, Checked: control.is(stateChecked),
		Focusable: control.is(stateFocusable) && control.is(stateSensitive), Toggles: control.role == roleToggleButton,
		Opens: v.opensMenu(control), InBar: control.liesIn(roleToolBar),
	}
	if control.role == roleCell {
		// A table makes its cells anew each time that it is asked.
		e.ID = control.parent.id() + e.Box.String()
		e.InSheet = control.parent.parent != nil && control.parent.parent.role == roleSpreadsheet
	}
	if e.TakesText() {
		v.nameField(&e, control)
	} else {
		v.nameControl(&e, control)
	}
	if e.Name == "" && control.role != roleCell && !control.liesIn(roleWebDocument) {
		e.Name = v.nearestName(e, control)
	}
	if control.isHeader() {
		e.ID = control.headerID(e.Name)
	}
	if e.InSheet {
		e.ID, e.Multiline = control.parent.parent.id()+e.Name, false
	}
	return e
}

func (q *query) isPassword(n *node) bool {
	if n.role == rolePassword {
		q.passwords.Store(n.id(), true)
	}
	_, ever := q.passwords.Load(n.id())
	return ever
}

func (v *view) opensMenu(n *node) bool {
	switch {
	case n.role == roleMenu, n.role == roleComboBox, n.role == roleMenuButton, n.is(stateHasPopup):
		return true
	case n.role != roleMenuItem && n.role != roleButton, property[int32](v.query, n.ref, "Accessible", "ChildCount") != 1:
		return false
	}
	// Qt's only sign is the menu, as the child of an ordinary item or button.
	child := call[ref](v.query, n.ref, prefix+"Accessible.GetChildAtIndex", int32(0))
	return role(call[uint32](v.query, child, prefix+"Accessible.GetRole")) == rolePopupMenu
}

func (v *view) nameField(e *screen.Element, field *node) {
	e.HidesFocus = field.toolkit == gtk4 // A row of libadwaita's keeps it in a part that it does not describe.
	attributes := call[map[string]string](v.query, field.ref, prefix+"Accessible.GetAttributes")
	e.Name = cmp.Or(v.label(field), v.ownTitle(field), strings.TrimSpace(attributes["placeholder-text"]))
	if e.Name == "" && field.parent != nil && field.parent.role == roleComboBox {
		e.Name = v.label(field.parent)
	}
	if field.toolkit == gecko || field.toolkit == chromium { // There a label's name has the text of the field inside it.
		e.Name = cmp.Or(v.name(field.ref), strings.TrimSpace(attributes["placeholder-text"]))
	}
	if attributes["text-input-type"] == "search" || attributes["xml-roles"] == "searchbox" {
		e.Role = screen.RoleSearchBox
	}
}

// nameControl also notes the words that a control shows, where they are not its name.
func (v *view) nameControl(e *screen.Element, control *node) {
	names := []string{v.title(control), v.label(control)}
	if control.role == roleComboBox {
		slices.Reverse(names) // Its name is often only its value.
	}
	if control.role != rolePageTab && !e.Opens {
		for _, part := range v.walk(v.children(control), func(n *node) bool { return n.roleName() == "" || n.role == roleCell && n.toolkit == gtk4 }) {
			if captions[part.role] == screen.RoleText || part.role == roleCell {
				names = append(names, v.title(part))
				e.Worded = e.Worded || names[len(names)-1] != ""
			}
		}
	}
	if e.Role == screen.RoleButton && names[0] == "" {
		names = append(names, v.tooltip(control))
	}
	for _, name := range names {
		if e.Name == "" {
			e.Name = name
		} else if name != "" && name != e.Name {
			e.Labels = append(e.Labels, name)
		}
	}
}

func (v *view) tooltip(n *node) string {
	text := property[string](v.query, n.ref, "Accessible", "Description")
	if n.toolkit == qt && richTag.MatchString(text) {
		text = html.UnescapeString(richTag.ReplaceAllString(text, " "))
	}
	return n.cleaned(strings.Join(strings.Fields(text), " "))
}

var richTag = regexp.MustCompile(`(?i)</?(html|head|body|qt|p|b|i|u|br|span|nobr|font|h\d)\b[^>]*>`)

// nearestName is for a control with no name: its tooltip, or that of a container that is hardly larger.
func (v *view) nearestName(e screen.Element, control *node) (name string) {
	if e.Role != screen.RoleButton { // nameControl has asked for a button's.
		name = v.tooltip(control)
	}
	own, isField := v.extents(control).Size(), e.TakesText()
	widest := own.X + own.X/2
	if isField {
		widest = own.X + 2*own.Y // with the button of its drop-down
	}
	for n := control.parent; name == "" && n != nil && (n.role == rolePanel || n.role == roleFiller); n = n.parent {
		if size := v.extents(n).Size(); size.X > widest || size.Y > own.Y+own.Y/2 {
			break
		}
		if name = v.tooltip(n); isField { // A container's name does not say what a button in it does.
			name = cmp.Or(v.label(n), v.title(n), name)
		}
	}
	return name
}

func (n *node) isHeader() bool {
	return n.toolkit == qt && strings.HasSuffix(controls[n.role], "header")
}

// headerID is needed because Qt makes a table's headers anew each time that it is asked.
func (n *node) headerID(name string) string { return n.parent.id() + n.roleName() + name }

var typeName = regexp.MustCompile(`^([A-Z][a-z]+){2,}$`)

// title returns a node's name. In place of none, GTK 4 can give that of the widget's
// type, and it says a button's label twice.
func (v *view) title(n *node) string { return n.cleaned(v.name(n.ref)) }

// ownTitle is title, without the name of its group box that Qt gives to a field with none.
func (v *view) ownTitle(n *node) string {
	title := v.title(n)
	if title != "" && n.parent != nil && n.parent.role != roleComboBox && title == v.title(n.parent) {
		return ""
	}
	return title
}

func (n *node) cleaned(name string) string {
	if n.toolkit != gtk4 || n.role == roleLabel && name != "GtkLabel" {
		return name
	}
	for _, whole := range []string{name, strings.Replace(name, "_", "", 1)} { // The first time it has the mark of its underlined letter.
		if half := whole[:len(whole)/2]; whole == half+" "+half {
			return half
		}
	}
	return typeName.ReplaceAllString(name, "")
}

// label returns the text of the label that stands for a control.
func (v *view) label(n *node) string {
	type relation struct {
		Kind    uint32
		Targets []ref
	}
	for _, r := range call[[]relation](v.query, n.ref, prefix+"Accessible.GetRelationSet") {
		// Qt has a group box label all that is in it.
		if r.Targets = slices.DeleteFunc(r.Targets, func(target ref) bool { return n.parent != nil && target == n.parent.ref }); r.Kind == labelledBy && len(r.Targets) > 0 {
			return strings.TrimRight(n.cleaned(v.name(r.Targets[0])), ":： ")
		}
	}
	return ""
}

// mnemonic reads the first part of a key binding such as "a;<Alt>f:a;<Primary>s".
func (v *view) mnemonic(n *node) string {
	if !v.offers(n, "Action") {
		return ""
	}
	key, _, _ := strings.Cut(call[string](v.query, n.ref, prefix+"Action.GetKeyBinding", int32(0)), ";")
	return strings.ToLower(strings.TrimPrefix(key, "<Alt>"))
}
