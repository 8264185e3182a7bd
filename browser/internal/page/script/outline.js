// The page as a list of lines, and as running text.

/**
 * @typedef {object} Item
 * @property {Element} el
 * @property {number} depth
 * @property {string} role 'text' for running text
 * @property {string} name
 * @property {boolean} inView
 */

/** Returns the element that the user can reach: an open modal dialog makes the rest inert. */
const reachable = () => [...document.querySelectorAll('dialog:modal')].at(-1) ?? document.body ?? document.documentElement;

/** Returns the elements that lie out of view themselves but hold something that floats in it. */
function holdersOfFloats() {
  const holders = new Set();
  const view = viewport();
  for (const el of document.querySelectorAll(`${controlSelector},dialog,[role],[aria-live],[popover]`)) {
    if (overlaps(rectOf(el), view)) for (const outer of lineage(el)) holders.add(outer);
  }
  return holders;
}

/** Reports whether an element and all in it can be left out. @param {Element} el @param {string} display */
function isHidden(el, display) {
  if (display === 'none' || unseenTags.has(tagOf(el))) return true;
  return display !== 'contents' && !Element.prototype.checkVisibility.call(el);
}

/** Lists what is under root, in reading order. @param {Element} root @param {boolean} onlyInView @returns {Item[]} */
function walk(root, onlyInView) {
  const items = [];
  const holders = onlyInView ? holdersOfFloats() : null;
  let run = null;
  const endRun = () => {
    if (run && (run.name = tidy(run.name).replace(/^\| | \|$/g, '')) && /[\p{L}\p{N}\p{S}]/u.test(run.name.replaceAll('|', ''))) items.push(run);
    run = null;
  };

  // muted says that the text here is unseen, or already part of a name.
  const visit = (el, depth, view, muted) => {
    // A long page has tens of thousands of elements, so each style is read once, and a box only if it is needed.
    const style = getComputedStyle(el);
    const { display } = style;
    if (isHidden(el, display) || (el !== root && (attr(el, 'aria-hidden') === 'true' || attr(el, 'inert') !== null))) return;
    const inline = display === 'inline'; // which no floating element is
    if (!inline && /^(fixed|absolute)$/.test(style.position)) view = viewport();
    const tag = tagOf(el);
    const seenIn = view;
    let box = null;
    // A select's focus may rest in a speck of an input, pushed out of sight.
    const rect = () => (box ??= rectOf((tag === 'input' && el.role === 'combobox' && surfacesOf(el)[0]) || el));
    const inView = () => overlaps(rect(), seenIn);
    const sized = () => rect().width > 0 && rect().height > 0;
    if (onlyInView && !inView() && sized() && el !== root && !holders.has(el)) return;
    if (!inline && display !== 'contents' && el !== document.body && style.overflow !== 'visible') {
      if (!sized() && !holders?.has(el) && !is(el, controlSelector)) return;
      view = intersect(view, rect());
    }
    if (tag.includes('-') || (firstChildOf(el) === null && sized())) suspect(el);

    const cell = display === 'table-cell';
    const block = tag === 'br' || !(cell || display.startsWith('inline') || display === 'contents');
    if (block) endRun();
    else if (run && !inline) run.name += cell ? ' | ' : ' ';

    const visible = style.visibility === 'visible';
    // Out of view, transparent text is mostly waiting to fade in as it is scrolled to.
    muted ||= style.opacity === '0' && inView();
    let subject = el;
    if (el instanceof HTMLLabelElement && el.control) {
      muted = true;
      if (!rendered(el.control)) subject = el.control; // a styled label stands in for it
    }
    const role = visible ? roleOf(subject, subject === el ? style : undefined) : '';
    const group = groupRoles.has(role);
    let item = null;
    if (role && (group || !onlyInView || inView())) {
      const name = nameOf(subject, role);
      if (role !== 'img' || (name && !muted)) {
        endRun();
        items.push((item = { el: subject, depth, role, name, inView: inView() }));
      }
      // A long name was cut, so the text is given as well.
      muted ||= namedByContent.has(role) && name.length < 200;
    }
    if (isField(el) || el instanceof HTMLSelectElement || isFrame(el) || (item && isEditor(el))) return;

    const inner = item ? depth + 1 : depth;
    for (const node of childrenOf(el)) {
      if (node instanceof Element) {
        visit(node, inner, view, muted);
      } else if (node instanceof Text && visible && !muted && role !== 'combobox') {
        const tall = onlyInView && (rect().top < view.top || rect().bottom > view.bottom || !sized());
        if (tall && node.data.trim() && !overlaps(textRect(node), view)) continue;
        if (run) run.name += node.data;
        else if (node.data.trim()) run = { el, depth: inner, role: 'text', name: node.data, inView: inView() };
      }
    }
    if (block || item) endRun();
    if (group && items.at(-1) === item) items.pop();
  };
  if (root) visit(root, 0, viewport(), false);
  endRun();
  return items;
}

/** @param {Item} item @param {boolean} [addressed] whether text and headings get an id too */
function lineOf({ el, depth, role, name, inView }, addressed = false) {
  const control = controlRoles.has(role);
  const passive = role === 'text' || role === 'heading' || role === 'img';
  return {
    id: passive && !addressed ? 0 : idOf(el),
    depth, role, name, inView, control,
    frame: isFrame(el),
    password: isPassword(el),
    states: control ? statesOf(el, role) : '',
  };
}

/** Returns the values of the password fields, which Go keeps out of every result. @param {Iterable<Element>} fields */
const passwordsIn = (fields) => [...fields].filter(isPassword).map((el) => el.value).filter(Boolean);

/**
 * @param {{root: number, scope: 'view'|'page'|'addressed'|'auto'}} options With 'auto', a
 * page that would be slow to read whole is read only where it is in view.
 */
function outline({ root, scope }) {
  const large = () => document.getElementsByTagName('*').length > 2500;
  const items = walk(root ? element(root) : reachable(), scope === 'view' || (scope === 'auto' && large()));
  const scroller = document.scrollingElement;
  return {
    lines: items.map((item) => lineOf(item, scope === 'addressed')),
    passwords: passwordsIn(new Set([...items.map((item) => item.el), ...document.querySelectorAll('input')])),
    title: document.title,
    pdf: document.contentType === 'application/pdf',
    above: Math.round(scrollY),
    below: scroller ? Math.max(0, Math.round(scroller.scrollHeight - scroller.clientHeight - scrollY)) : 0,
  };
}

/** Returns the page's text in pieces, with the id of each frame in its place. */
function pageText() {
  const pieces = [{ text: '' }];
  let text = '';
  let gap = '';
  const space = (kind) => {
    if (gap !== '\n' && (kind !== ' ' || !gap)) gap = kind;
  };
  const visit = (el) => {
    const style = getComputedStyle(el);
    if (isHidden(el, style.display) || isField(el) || concealed.has(el)) return;
    if (isFrame(el)) {
      pieces.push({ text }, { frame: idOf(el) });
      text = '';
      return;
    }
    const tag = tagOf(el);
    if (tag.includes('-') || (tag === 'div' && childNodesOf(el).length === 0)) suspect(el);
    const inline = tag !== 'br' && (style.display.startsWith('inline') || style.display === 'contents');
    const cell = style.display === 'table-cell';
    if (!inline) space(cell ? ' | ' : '\n');
    for (const node of childrenOf(el)) {
      if (node instanceof Element) visit(node);
      if (!(node instanceof Text) || style.visibility !== 'visible') continue;
      const verbatim = style.whiteSpaceCollapse !== 'collapse';
      if (!verbatim && /^\s/.test(node.data)) space(' ');
      const words = verbatim ? node.data : tidy(node.data);
      if (!words) continue;
      text += gap + words;
      gap = !verbatim && /\s$/.test(node.data) ? ' ' : '';
    }
    if (!inline && !cell) space('\n');
  };
  const root = document.body ?? document.documentElement;
  if (root) visit(root);
  return { pieces: [...pieces, { text }], passwords: passwordsIn(document.querySelectorAll('input')) };
}
