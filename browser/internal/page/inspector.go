package page

import (
	"context"
	"slices"
	"sync"

	"github.com/go-rod/rod/lib/proto"
	"github.com/ysmood/gson"
)

// openRoots hands the script the closed shadow roots of the elements that it
// suspects, and reports whether there were any.
func (d *Doc) openRoots(ctx context.Context) (found bool) {
	group, release := d.group(ctx)
	defer release()
	list, err := d.evaluate(d.on(ctx), proto.RuntimeEvaluate{
		Expression: "chaperone.takeSuspects()", ObjectGroup: group,
		SerializationOptions: &proto.RuntimeSerializationOptions{
			Serialization:        proto.RuntimeSerializationOptionsSerializationDeep,
			AdditionalParameters: map[string]gson.JSON{"maxNodeDepth": gson.New(0), "includeShadowTree": gson.New("none")},
		},
	})
	if err != nil || list.DeepSerializedValue == nil {
		return false
	}
	for _, host := range list.DeepSerializedValue.Value.Arr() {
		if root := host.Get("value.shadowRoot.value"); root.Get("mode").Str() == "closed" {
			found = d.passNode(ctx, group, "addRoot", proto.DOMBackendNodeID(root.Get("backendNodeId").Int())) || found
		}
	}
	return found
}

// passNode passes a node to a function of the page script.
func (d *Doc) passNode(ctx context.Context, group, function string, node proto.DOMBackendNodeID) bool {
	resolved, err := proto.DOMResolveNode{BackendNodeID: node, ExecutionContextID: d.context, ObjectGroup: group}.Call(d.on(ctx))
	if err != nil || d.Gone() {
		return false
	}
	_, err = proto.RuntimeCallFunctionOn{
		ObjectID: resolved.Object.ObjectID, FunctionDeclaration: "function () { chaperone." + function + "(this) }", Silent: true,
	}.Call(d.on(ctx))
	return err == nil
}

// noteListeners tells the script which elements have mouse listeners, which it
// cannot see for itself. Without that, it only knows fewer clickable ones.
func (d *Doc) noteListeners(ctx context.Context) {
	const most = 200
	document, err := d.pageDocument(ctx)
	if err != nil {
		return
	}
	// Pierce would reach shadow roots too, but it crashes the page when it
	// meets the listeners of a world other than the handle's.
	found, err := proto.DOMDebuggerGetEventListeners{ObjectID: document, Depth: new(-1)}.Call(d.on(ctx))
	if err != nil {
		return
	}
	var fresh []proto.DOMBackendNodeID
	d.tab.browser.update(func() {
		if d.listeners == nil {
			d.listeners = map[proto.DOMBackendNodeID]bool{}
		}
		for _, l := range found.Listeners {
			mouse := slices.Contains([]string{"click", "dblclick", "mousedown", "mouseup", "pointerdown"}, l.Type)
			if mouse && l.BackendNodeID != 0 && !d.listeners[l.BackendNodeID] && len(fresh) < most {
				d.listeners[l.BackendNodeID], fresh = true, append(fresh, l.BackendNodeID)
			}
		}
	})
	if len(fresh) == 0 {
		return
	}
	group, release := d.group(ctx)
	defer release()
	var all sync.WaitGroup
	for _, node := range fresh {
		all.Go(func() { d.passNode(ctx, group, "addListening", node) })
	}
	all.Wait()
}

// pageDocument returns a handle on the document in the page's own world. It
// is in no group, which spares a handle for each listener, and lasts as long as the page.
func (d *Doc) pageDocument(ctx context.Context) (proto.RuntimeRemoteObjectID, error) {
	if handle := locked(d.tab.browser, func() proto.RuntimeRemoteObjectID { return d.document }); handle != "" {
		return handle, nil
	}
	group, release := d.group(ctx)
	defer release()
	ours, err := d.evaluate(d.on(ctx), proto.RuntimeEvaluate{Expression: "document", ObjectGroup: group})
	if err != nil {
		return "", err
	}
	described, err := proto.DOMDescribeNode{ObjectID: ours.ObjectID, Depth: new(0)}.Call(d.on(ctx))
	if err != nil {
		return "", err
	}
	theirs, err := proto.DOMResolveNode{BackendNodeID: described.Node.BackendNodeID}.Call(d.on(ctx))
	if err != nil {
		return "", err
	}
	d.tab.browser.update(func() { d.document = theirs.Object.ObjectID })
	return theirs.Object.ObjectID, nil
}
