// Entering secrets, and finding where they show. No secret is ever sent here to
// be looked for: Go is given the text, and asks where parts of it are drawn.

/**
 * Enters text at the caret of the element that is expected to have the focus.
 * Keys go wherever the focus is by then, but this cannot leave the document.
 * @param {{id: number, text: string}} options
 * @returns {Promise<boolean>} whether all of it was taken
 */
async function confide({ id, text }) {
  const el = element(id);
  concealed.add(el);
  // A row of boxes passes the focus on after each character.
  for (const piece of el.maxLength === 1 && awake() ? text : [text]) {
    if (expected?.el !== el || expected.broken) return false;
    arrive(keyFault(new InputEvent('beforeinput')) || (focused() === el ? difference(el, expected.facts) : ''));
    if (expected.broken || !Document.prototype.execCommand.call(document, 'insertText', false, piece)) return false;
    expected.served = true;
    if (piece !== text) await new Promise((done) => setTimeout(done));
  }
  return true;
}

/** @typedef {{node: Text|Element, start: number, end: number}} Piece */

/** What each text that shownText returned is made of, until boxesOf asks. @type {Map<number, Piece[]>} */
const readings = new Map();

/** Returns the words that an element draws with no text node. @param {Element} el */
function ownWords(el) {
  if (isField(el)) return `${el.value}\n${el.placeholder}`;
  if (el instanceof HTMLSelectElement) return [...el.options].map((option) => option.label).join('\n');
  return el instanceof HTMLImageElement && !el.naturalWidth ? el.alt : '';
}

/** @type {(box: Box) => boolean} */
const isInView = (box) => box.right > box.left && box.bottom > box.top && overlaps(box, viewport());

/**
 * Returns all the document's text, run together so that markup splits no
 * secret, the fields that were given one, and the frames in view.
 * @param {{serial: number}} options
 */
function shownText({ serial }) {
  const pieces = [];
  const apart = [];
  const fields = [];
  const frames = [];
  let text = '';
  const add = (node, words) => pieces.push({ node, start: text.length, end: (text += words).length });
  const visit = (el) => {
    if (/^(script|style|head)$/.test(tagOf(el)) && !rendered(el)) return;
    if (concealed.has(el)) fields.push(plainBox(rectOf(el)));
    if (isFrame(el)) {
      if (rendered(el) && isInView(rectOf(el))) frames.push({ id: idOf(el), box: plainBox(rectOf(el)) });
    } else if (ownWords(el)) {
      apart.push(el);
    } else {
      for (const node of childrenOf(el)) {
        if (node instanceof Text) add(node, node.data);
        else if (node instanceof Element) visit(node);
      }
    }
  };
  if (document.documentElement) visit(document.documentElement);
  for (const el of apart) add(el, `\n${ownWords(el)}`);
  readings.set(serial, pieces);
  if (readings.size > 4) readings.delete(readings.keys().next().value);
  return { text: text.toWellFormed(), fields: fields.filter(isInView), frames };
}

/**
 * Says where parts of a text from shownText are drawn.
 * @param {{serial: number, spans: {start: number, end: number}[]}} options
 * @returns {Box[]}
 */
function boxesOf({ serial, spans }) {
  const pieces = readings.get(serial);
  if (!pieces) throw new Stale();
  const boxes = [];
  for (const { node, start, end } of pieces) {
    for (const span of spans.filter((s) => s.start < end && s.end > start)) {
      if (!node.isConnected || (node instanceof Text && node.length !== end - start)) return [viewport()]; // it has just changed
      if (node instanceof Element) {
        boxes.push(rectOf(node));
        continue;
      }
      const range = new Range();
      range.setStart(node, Math.max(span.start, start) - start);
      range.setEnd(node, Math.min(span.end, end) - start);
      boxes.push(...range.getClientRects());
    }
  }
  return boxes.filter(isInView).map(plainBox);
}
