// The page as a list of lines, and as running text.

/**
 * @typedef {object} Item
 * @property {Element} el
 * @property {Element} [part] the link or button that a click on it works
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

/**
 * Lists what is under root, in reading order. The list is marked as partial if the page is too large to be read whole.
 * @param {Element} root @param {boolean} onlyInView
 * @param {{cells?: boolean, thin?: Thinner}} [options] cells keeps a grid's cells apart, so that each can be given a ref
 * @returns {Item[] & {partial?: boolean}}
 */
function walk(root, onlyInView, { cells = false, thin } = {}) {
  const items = [];
  const deadline = performance.now() + 5000;
  if (thin && !isHuge()) thin = undefined;
  const holders = onlyInView ? holdersOfFloats() : null;
  let run = null;
  const endRun = () => {
    if (run && (run.name = tidy(run.name).replace(/^\| | \|$/g, '')) && /[\p{L}\p{N}\p{S}]/u.test(run.name.replaceAll('|', '').replaceAll(cells ? '|' : emptyCell, ''))) items.push(run);
    run = null;
  };
  const write = (text, el, depth, inView) => {
    if (run) run.name += text;
    else if (text.trim()) run = { el, depth, role: 'text', name: text, inView: inView() };
  };

  // muted says that the text here is unseen, or already part of a name. flat says that it is in a short cell.
  const visit = (el, depth, view, muted, flat) => {
    // A long page has tens of thousands of elements, so each style is read once, and a box only if it is needed.
    const style = getComputedStyle(el);
    const { display } = style;
    if (isHidden(el, display) || (el !== root && (attr(el, 'aria-hidden') === 'true' || attr(el, 'inert') !== null))) return;
    const inline = display === 'inline'; // which no floating element is
    if (!inline && /^(fixed|absolute)$/.test(style.position) && !flat && !is(el, '[role=row],[role=gridcell]')) view = viewport();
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

    const marks = !inline && isCell(el, display) ? cellMarks(el, true) : null;
    const around = marks ?? (/^(sup|s|del|strike)$/.test(tag) ? inlineMarks(el, run?.name ?? '') : null);
    const apart = cells && attr(el, 'role') === 'gridcell';
    const block = apart || attr(el, 'role') === 'row' || (!flat && (tag === 'br' || !(marks || display.startsWith('inline') || display === 'contents')));
    if (block) endRun();
    else if (run && (!inline || tag === 'br')) run.name += marks ? ' | ' : ' ';
    if (around && !apart && !muted) write(around.before, el, depth, inView);

    const visible = style.visibility === 'visible';
    // Out of view, transparent text is mostly waiting to fade in as it is scrolled to.
    muted ||= style.opacity === '0' && inView();
    let subject = el;
    if (el instanceof HTMLLabelElement && el.control) {
      muted = true;
      if (!rendered(el.control)) subject = el.control; // a styled label stands in for it
    }
    const code = tag === 'div' || tag === 'pre' ? codeFieldOf(el) : null;
    subject = code ?? subject;
    const role = visible && !isDressed(subject) ? roleOf(subject, subject === el ? style : undefined) : '';
    const group = groupRoles.has(role);
    let item = null;
    if (role && (group || !onlyInView || inView())) {
      const name = nameOf(subject, role);
      const last = items.at(-1);
      if (!cells && last?.name === name && last.depth === depth - 1 && workedPart(last.el) === el) {
        last.part = el; // one line does for both
      } else if (role === 'img' ? name && !muted : name || !isBare(el, role)) {
        endRun();
        items.push((item = { el: subject, depth, role, name, inView: inView() }));
      }
      // A long name was cut, so the text is given as well.
      muted ||= namedByContent.has(role) && name.length < 200;
    }
    if (isField(el) || el instanceof HTMLSelectElement || isFrame(el) || code || (item && isEditor(el))) return;

    const inner = item ? depth + 1 : depth;
    const first = items.length;
    let children = childrenInOrder(el);
    if (thin && children.length > longList) {
      const all = [...children];
      children = thin(all);
      items.partial ||= children.length < all.length;
    }
    for (const node of children) {
      if (node instanceof Element) {
        if (children.length > 20 && performance.now() > deadline) return void (items.partial = true);
        visit(node, inner, view, muted, marks ? marks.short : flat);
      } else if (node instanceof Text && visible && !muted && role !== 'combobox') {
        const tall = onlyInView && (rect().top < view.top || rect().bottom > view.bottom || !sized());
        if (tall && node.data.trim() && !overlaps(textRect(node), view)) continue;
        write(node.data, el, inner, inView);
      }
    }
    if (around && !item && !muted) write(around.after, el, inner, inView);
    if (apart && run && items.length === first) run.el = el;
    if (block || item) endRun();
    if (group && items.at(-1) === item) items.pop();
    else if (!cells && !item?.name && /^(form|table|group)$/.test(role) && items.at(-2) === item) items.splice(-2, 2, { ...items.at(-1), depth });
  };
  forgetTables();
  labelIndex = new Map();
  try {
    if (root && !isPDF()) visit(root, 0, viewport(), false, false);
  } finally {
    labelIndex = null;
  }
  endRun();
  return items;
}

/** @param {Item} item @param {boolean} [addressed] whether text and headings get an id too */
function lineOf({ el, part, depth, role, name, inView }, addressed = false) {
  const control = controlRoles.has(role);
  const passive = role === 'text' || role === 'heading' || role === 'img';
  return {
    id: passive && !addressed ? 0 : idOf(el),
    depth, role, name, inView, control,
    frame: isFrame(el),
    password: isPassword(el),
    states: control ? [statesOf(el, role), part && statesOf(part, role), hintsOf(el, role, name)].filter(Boolean).join(' ') : placeOf(el, role),
  };
}

/** Returns the values of the password fields, which Go keeps out of every result. @param {Iterable<Element>} fields */
const passwordsIn = (fields) => [...fields].filter(isPassword).map((el) => el.value).filter(Boolean);

/**
 * @param {{root: number, scope: 'view'|'page'|'addressed'|'auto', query: string}} options With 'auto', a
 * page that would be slow to read whole is read only where it is in view. query has the words of what is looked for.
 */
function outline({ root, scope, query }) {
  const large = () => document.getElementsByTagName('*').length > 2500;
  const onlyInView = scope === 'view' || (scope === 'auto' && large());
  const thin = onlyInView ? undefined : query ? rowsWith(query) : rowsFromView;
  const items = walk(root ? element(root) : reachable(), onlyInView, { cells: scope === 'addressed', thin });
  const scroller = document.scrollingElement;
  return {
    lines: items.map((item) => lineOf(item, scope === 'addressed')),
    passwords: passwordsIn(new Set([...items.map((item) => item.el), ...document.querySelectorAll('input')])),
    partial: items.partial,
    messages: watchMessages(),
    title: document.title,
    pdf: isPDF(),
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
  const write = (words) => {
    if (words) [text, gap] = [text + gap + words, ''];
  };
  const visit = (el, flat) => {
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
    const marks = style.display !== 'inline' && isCell(el, style.display) ? cellMarks(el, false) : null;
    const around = marks ?? (/^(sup|s|del|strike)$/.test(tag) ? inlineMarks(el, gap ? '' : text.slice(-1)) : null);
    const edge = attr(el, 'role') === 'row' ? '\n' : inline || marks ? '' : flat ? ' ' : '\n';
    if (marks || edge) space(marks ? ' | ' : edge);
    if (codeFieldOf(el)) return write(drawnCode(el)), space('\n');
    if (is(el, gridSelector) && undrawnRows(el)) write(`(This grid ${undrawnRows(el)}.)`), space('\n');
    write(around?.before);
    for (const node of childrenInOrder(el)) {
      if (node instanceof Element) visit(node, marks ? marks.short : flat);
      if (!(node instanceof Text) || style.visibility !== 'visible') continue;
      const verbatim = style.whiteSpaceCollapse !== 'collapse';
      if (!verbatim && /^\s/.test(node.data)) space(' ');
      const words = verbatim ? node.data : tidy(node.data);
      if (!words) continue;
      write(words);
      gap = !verbatim && /\s$/.test(node.data) ? ' ' : '';
    }
    write(around?.after);
    if (edge) space(edge);
  };
  const root = document.body ?? document.documentElement;
  forgetTables();
  if (root && !isPDF()) visit(root, false);
  return { pdf: isPDF(), pieces: [...pieces, { text }], passwords: passwordsIn(document.querySelectorAll('input')) };
}
