// The files of this folder are joined into one function, which runs in an
// isolated world: it shares the page's DOM, and none of its JavaScript.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** Stale is thrown for the id of an element that has left the document. */
class Stale extends Error {}

// A form's fields shadow its properties (<input name="action">), in an isolated
// world too, so whatever may be a form is read through the prototypes.
const getter = (type, name) => {
  const get = Object.getOwnPropertyDescriptor(type.prototype, name).get;
  return (node) => get.call(node);
};
/** @type {(el: Element) => string} */
const tagOf = getter(Element, 'localName');
/** @type {(node: Node) => NodeListOf<ChildNode>} */
const childNodesOf = getter(Node, 'childNodes');
/** @type {(node: Node) => ?Node} */
const parentNodeOf = getter(Node, 'parentNode');
/** @type {(node: Node) => ?ChildNode} */
const firstChildOf = getter(Node, 'firstChild');
/** @type {(node: Node) => ?ChildNode} */
const nextSiblingOf = getter(Node, 'nextSibling');
/** @type {(node: Node) => string} */
const rawTextOf = getter(Node, 'textContent');
/** @type {(el: Element) => ?ShadowRoot} */
const openRootOf = getter(Element, 'shadowRoot');
/** @type {(el: Element, name: string) => ?string} */
const attr = (el, name) => Element.prototype.getAttribute.call(el, name);
/** @type {(el: Element, selector: string) => boolean} */
const is = (el, selector) => Element.prototype.matches.call(el, selector);
/** @type {(el: Element, selector: string) => ?Element} */
const inside = (el, selector) => Element.prototype.querySelector.call(el, selector);
/** @type {(el: Element) => DOMRect} */
const rectOf = (el) => Element.prototype.getBoundingClientRect.call(el);
/** @type {(el: Element) => boolean} */
const rendered = (el) => Element.prototype.checkVisibility.call(el, { visibilityProperty: true });

/** @type {(text: ?string) => string} */
const tidy = (text) => (text ?? '').replace(/[\u00ad\u200b\ufeff]/g, '').replace(/\s+/g, ' ').trim();

/** The texts shortened since the last reply, for Go to see whether a secret was cut in two. @type {{kept: string, rest: string}[]} */
const cuts = [];

/** @param {string} text @param {number} limit */
function clip(text, limit) {
  if (text.length <= limit) return text;
  const longestSecret = 8192;
  const kept = text.slice(0, limit - 1).replace(/\p{Cs}$/u, '');
  cuts.push({ kept, rest: text.slice(kept.length, kept.length + longestSecret) });
  return kept + '…';
}

/** @type {() => Box} */
const viewport = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });
/** @type {(a: Box, b: Box) => boolean} */
const overlaps = (a, b) => a.left < b.right && a.right > b.left && a.top < b.bottom && a.bottom > b.top;
/** @type {(a: Box, b: Box) => Box} */
const intersect = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});
/** @type {(r: Box) => Box} */
const plainBox = ({ left, top, right, bottom }) => ({ left, top, right, bottom });

/** @type {WeakMap<Element, number>} */
const ids = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const elements = new Map();
// An id may have passed to an element that was drawn again.
const forget = new FinalizationRegistry((id) => elements.get(id)?.deref() || elements.delete(id));
let lastID = 0;

/** Returns the number by which Go knows an element of this document. @param {Element} el */
function idOf(el) {
  if (!ids.has(el)) {
    ids.set(el, ++lastID);
    elements.set(lastID, new WeakRef(el));
    forget.register(el, lastID);
  }
  return ids.get(el);
}

/** @param {number} id @returns {Element} */
function element(id) {
  let el = elements.get(id)?.deref();
  if (el && !el.isConnected && (el = drawnAgain(el))) {
    ids.set(el, id);
    elements.set(id, new WeakRef(el));
  }
  if (!el?.isConnected) throw new Stale();
  return el;
}

// No script can open a closed shadow root, but DevTools can. Elements that may
// hold one are put in suspects, and Go hands back the roots that it finds.
/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** @type {WeakSet<Element>} */
const cleared = new WeakSet();
/** @type {Set<Element>} */
const suspects = new Set();
const shadowHosts = /-|^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;

/** @type {(el: Element) => ?ShadowRoot} */
const rootOf = (el) => openRootOf(el) ?? closedRoots.get(el) ?? null;

/** @param {Element} el */
function suspect(el) {
  if (!cleared.has(el) && !rootOf(el) && shadowHosts.test(tagOf(el)) && is(el, ':defined')) suspects.add(el);
}

/** @returns {Element[]} */
function takeSuspects() {
  const taken = [...suspects];
  suspects.clear();
  taken.forEach((el) => cleared.add(el));
  return taken;
}

/** Returns a node's children as they are drawn. @param {Element} el @returns {Iterable<Node>} */
function childrenOf(el) {
  const root = rootOf(el);
  if (root) return root.childNodes;
  if (el instanceof HTMLSlotElement && el.assignedNodes().length) return el.assignedNodes();
  if (el instanceof HTMLDetailsElement && !el.open) return el.querySelectorAll(':scope > summary');
  const children = []; // a NodeList is slower to make and to go through
  for (let node = firstChildOf(el); node; node = nextSiblingOf(node)) children.push(node);
  return children;
}

/** Unlike assignedSlot, this sees into closed roots. @param {Node} node @returns {?HTMLSlotElement} */
function slotOf(node) {
  const parent = parentNodeOf(node);
  const root = parent instanceof Element && rootOf(parent);
  return root ? ([...root.querySelectorAll('slot')].find((slot) => slot.assignedNodes().includes(node)) ?? null) : null;
}

/** @param {Text} node */
function textRect(node) {
  const range = new Range();
  range.selectNode(node);
  return range.getBoundingClientRect();
}

/** Yields an element and those that it is drawn in. @param {?Element} el @returns {Generator<Element>} */
function* lineage(el) {
  while (el instanceof Element) {
    yield el;
    const parent = slotOf(el) ?? parentNodeOf(el);
    el = parent instanceof ShadowRoot ? parent.host : parent;
  }
}

/** @type {(el: ?Element, test: (el: Element) => unknown) => ?Element} */
const nearest = (el, test) => [...lineage(el)].find(test) ?? null;
/** @type {(outer: Element, el: ?Element) => boolean} */
const holds = (outer, el) => nearest(el, (e) => e === outer) !== null;

/** Descends through shadow roots. @param {(root: DocumentOrShadowRoot) => ?Element} pick */
function deepest(pick) {
  let el = pick(document);
  for (let inner; el && rootOf(el) && (inner = pick(rootOf(el))) && inner !== el; ) el = inner;
  return el;
}

/** @param {Point} p @returns {?Element} */
function hitAt({ x, y }) {
  const hit = deepest((root) => root.elementFromPoint(x, y));
  if (!hit || !rootOf(hit)) return hit;
  // A component's own text hits the component, though it is drawn in a slot, such as its button's.
  const pixel = { left: x - 1, top: y - 1, right: x + 1, bottom: y + 1 };
  const text = [...childNodesOf(hit)].find((node) => node instanceof Text && overlaps(textRect(node), pixel));
  return (text && slotOf(text)) ?? hit;
}

/** @type {() => Element} */
const focused = () => deepest((root) => root.activeElement) ?? document.body ?? document.documentElement;
/** @type {(el: Element) => boolean} */
const isFrame = (el) =>
  el instanceof HTMLIFrameElement || el instanceof HTMLFrameElement ||
  ((el instanceof HTMLObjectElement || el instanceof HTMLEmbedElement) && (el.type === 'application/pdf' || /\.pdf($|[?#])/i.test(el.data ?? el.src)));
