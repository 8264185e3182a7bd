// What an element is and what it is called, after the ARIA rules, with
// fallbacks for the many pages that do not follow them.

const wordSet = (text) => new Set(text.split(' '));
const controlRoles = wordSet(
  'button link textbox searchbox checkbox radio switch combobox listbox option slider spinbutton ' +
    'tab menuitem menuitemcheckbox menuitemradio treeitem clickable',
);
const groupRoles = wordSet(
  'dialog alertdialog alert status form search navigation main banner contentinfo complementary ' +
    'group radiogroup menu menubar tablist tabpanel tree toolbar table grid treegrid',
);
const namedByContent = wordSet(
  'button link checkbox radio switch option tab menuitem menuitemcheckbox menuitemradio treeitem clickable heading',
);
const toggleRoles = wordSet('checkbox radio switch menuitemcheckbox menuitemradio');
const unseenTags = wordSet('script style noscript template head title desc defs datalist');
const valueTypes = wordSet('date time datetime-local month week color range');

const tagRoles = new Map(Object.entries({
  button: 'button', summary: 'button', textarea: 'textbox', option: 'option', img: 'img', canvas: 'canvas',
  h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading', h6: 'heading',
  dialog: 'dialog', form: 'form', search: 'search', nav: 'navigation', main: 'main', aside: 'complementary',
  fieldset: 'group', table: 'table', iframe: 'iframe', frame: 'iframe', progress: 'progress', meter: 'meter', video: 'video', audio: 'audio',
}));
const inputRoles = new Map(Object.entries({
  button: 'button', submit: 'button', reset: 'button', image: 'button', file: 'button', checkbox: 'checkbox',
  radio: 'radio', range: 'slider', number: 'spinbutton', search: 'searchbox',
}));

const controlSelector =
  'a[href],button,input,select,textarea,summary,iframe,[contenteditable],[onclick],[tabindex],' +
  [...controlRoles].map((role) => `[role=${role}]`).join();

/** Elements on which DevTools found a mouse listener. @type {WeakSet<Element>} */
const listening = new WeakSet();

/** @type {(el: Element) => boolean} */
const isEditor = (el) => el.isContentEditable === true && !parentNodeOf(el)?.isContentEditable;
/** @type {(el: Element) => boolean} */
const isField = (el) => el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement;

/** Returns the role that the markup gives, or ''. @param {Element} el */
function declaredRole(el) {
  const given = attr(el, 'role')?.trim().split(/\s+/)[0].toLowerCase();
  if (controlRoles.has(given) || groupRoles.has(given) || given === 'heading' || given === 'img') return given;
  if (el instanceof HTMLInputElement) return inputRoles.get(el.type) ?? 'textbox';
  if (el instanceof HTMLSelectElement) return el.multiple || el.size > 1 ? 'listbox' : 'combobox';
  if (isEditor(el)) return 'textbox';
  if (isFrame(el)) return 'iframe';
  const tag = tagOf(el);
  if (tag === 'a' || tag === 'area') return attr(el, 'href') === null ? '' : 'link';
  return given === 'presentation' && tag === 'table' ? '' : (tagRoles.get(tag) ?? '');
}

/** Reports whether an element listens on behalf of its items, as a board's column does. @param {?Node} el */
function delegates(el) {
  if (!listening.has(el) || el instanceof HTMLFormElement || el === document.body || !el.firstElementChild) return false;
  const [first, last] = [el.firstElementChild, el.lastElementChild];
  return is(el, 'ul,ol') || (first !== last && tagOf(first) === 'div' && attr(first, 'class') !== null && attr(first, 'class') === attr(last, 'class'));
}

/** Reports whether an element with no role seems to take clicks. @param {Element} el @param {CSSStyleDeclaration} style */
function seemsClickable(el, style) {
  if (el === document.body || el === document.documentElement) return false;
  if (el instanceof HTMLLabelElement && el.control) return false;
  if (attr(el, 'draggable') === 'true') return true;
  const { cursor } = style;
  if (cursor === 'pointer' || cursor === 'grab') {
    const [, parent] = lineage(el);
    if (!parent || getComputedStyle(parent).cursor !== cursor) return true;
  }
  // A listener on something large only delegates, and a tab stop there only scrolls.
  const hinted = (listening.has(el) && !delegates(el)) || delegates(parentNodeOf(el)) || attr(el, 'onclick') !== null || attr(el, 'tabindex') === '0' || (attr(el, 'tabindex') !== null && is(el, 'span[aria-label]'));
  if (!hinted || rawTextOf(el).length > 300 || inside(el, `${controlSelector},[role]`)) return false;
  // One with no size only traps the focus, and a label only passes it on.
  const labels = attr(el, 'id') && el.getRootNode().querySelector(`[aria-labelledby~="${CSS.escape(attr(el, 'id'))}"]`);
  return rectOf(el).width > 0 && rectOf(el).height > 0 && !labels;
}

/** @param {Element} el @param {CSSStyleDeclaration} [style] */
function roleOf(el, style = getComputedStyle(el)) {
  const role = declaredRole(el);
  return (role === '' || role === 'img' || role === 'heading') && seemsClickable(el, style) ? 'clickable' : role;
}

/** Returns the words that an element shows. @param {Element} el @param {?Element} [except] */
function contentOf(el, except = null) {
  const enough = 1000;
  let text = '';
  const add = (parent) => {
    for (const node of childrenOf(parent)) {
      if (text.length > enough) return;
      if (node instanceof Text) text += node.data;
      if (!(node instanceof Element) || node === except || unseenTags.has(tagOf(node))) continue;
      if (attr(node, 'aria-hidden') === 'true' || isField(node) || node instanceof HTMLSelectElement) continue;
      const style = getComputedStyle(node);
      if (style.display === 'none' || (style.visibility !== 'visible' && rendered(el))) continue;
      const gap = style.display === 'inline' && tagOf(node) !== 'br' ? '' : ' ';
      const label = attr(node, 'aria-label') || attr(node, 'alt') || (tagOf(node) === 'svg' && inside(node, 'title')?.textContent);
      text += gap + (tagOf(node) === 'sup' ? (inlineMarks(node, text)?.before ?? '') : '');
      // An icon often has the words beside it as its own.
      if (label) text += node instanceof HTMLImageElement && ` ${tidy(rawTextOf(parent))} `.includes(` ${tidy(label)} `) ? ' ' : ` ${label} `;
      else add(node);
      text += gap;
    }
  };
  add(el);
  return tidy(text);
}

/** The labels of each control, for each root, while many are named. An element's own list searches the whole document. */
let labelIndex = null;

/** @param {Element} el @returns {Element[]} */
function labelsOf(el) {
  if (!is(el, 'input,textarea,select,button,output,meter,progress') && !tagOf(el).includes('-')) return [];
  if (!labelIndex) return [...(el.labels ?? [])];
  const root = el.getRootNode();
  if (!labelIndex.has(root)) labelIndex.set(root, Map.groupBy(root.querySelectorAll('label'), (label) => label.control));
  return labelIndex.get(root).get(el) ?? [];
}

/** @param {Element} el */
function labelOf(el) {
  const labellers = (attr(el, 'aria-labelledby') ?? '').split(/\s+/).map((id) => id && el.getRootNode().getElementById(id));
  const others = labellers.filter((other) => other && (other !== el || namedByContent.has(declaredRole(el))));
  const labels = labelsOf(el);
  return (
    tidy(others.map((other) => attr(other, 'aria-label') || contentOf(other)).join(' ')) ||
    tidy(attr(el, 'aria-label')) ||
    tidy([...new Set(labels.map((label) => contentOf(label, el)))].join(' '))
  );
}

/** Returns a label that is tied to nothing and stands just before a field's wrappers. @param {Element} el */
function looseLabel(el) {
  for (const outer of [...lineage(el)].slice(0, 6)) {
    const before = outer.previousElementSibling;
    if (before instanceof HTMLLabelElement) return before.control ? '' : contentOf(before);
    const field = 'input:not([type=hidden]),textarea,select';
    if (before instanceof Element && (is(before, field) || inside(before, field))) break;
  }
  return '';
}

/** Returns the short text just before a field, which people read as its label. @param {Element} el */
function textBefore(el) {
  for (const outer of [...lineage(el)].slice(0, 3)) {
    for (let node = outer.previousSibling; node instanceof Node; node = node.previousSibling) {
      if (node instanceof Element && (is(node, controlSelector) || inside(node, controlSelector))) return '';
      const text = node instanceof Text ? tidy(node.data) : node instanceof Element && rendered(node) ? contentOf(node) : '';
      if (/[\p{L}\p{N}\p{S}]/u.test(text)) return text.length <= 60 ? text : '';
    }
  }
  return '';
}

/**
 * Returns the label that an icon shows only under the pointer, so that its name is the same before and after.
 * @param {Element} el
 */
function hoverLabel(el) {
  if (!is(el, 'a,button') || !el.firstElementChild || rawTextOf(el).length > 200) return '';
  const labels = [...el.children].filter((child) => is(child, 'span:not([aria-hidden=true])') && /\p{L}/u.test(rawTextOf(child)));
  const only = labels.length === 1 && !/\p{L}/u.test(contentOf(el, labels[0])) && !inside(labels[0], '*');
  return only && (inside(el, 'svg,img,i') || contentOf(el, labels[0]) || !rendered(labels[0])) ? tidy(rawTextOf(labels[0])) : '';
}

/** Returns the words on a drop-down itself, without those of the list that it holds. @param {Element} el */
const faceOf = (el) => contentOf(el, inside(el, `[id="${CSS.escape(attr(el, 'aria-controls') ?? '')}"],[role=listbox],[role=menu]`));

/** @param {Element} el @param {string} role */
function nameOf(el, role) {
  const own = () => {
    if (el instanceof HTMLInputElement && role === 'button') {
      if (el.type === 'file') return textBefore(el) || 'Choose file';
      return el.alt || el.value || { submit: 'Submit', image: 'Submit', reset: 'Reset' }[el.type];
    }
    if (namedByContent.has(role)) return hoverLabel(el) || contentOf(el) || attr(el, 'alt') || tidy(el.innerText);
    if (role === 'group' || role === 'table') return inside(el, ':scope > legend, :scope > caption')?.innerText;
    if (role === 'dialog' || role === 'alertdialog') return inside(el, 'h1,h2,h3,h4')?.innerText;
    return attr(el, 'alt');
  };
  // A title may only name an access key.
  const hint = () => attr(el, 'title')?.replace(/^\s*\[.\]\s*$/, '') || attr(el, 'placeholder') || attr(el, 'aria-placeholder') || attr(el, 'data-placeholder');
  const nearby = () => {
    if (toggleRoles.has(role)) return clip(tidy(el.nextSibling?.textContent), 60) || textBefore(el);
    if (role === 'clickable' && is(el, 'td,[role=gridcell]') && !inside(el, 'img,svg,i')) return emptyCell;
    if (role === 'clickable' && is(el, 'ul,ol')) return textBefore(el);
    return controlRoles.has(role) && !namedByContent.has(role) ? looseLabel(el) || textBefore(el) : '';
  };
  if (is(el, '.ace_text-input')) return labelOf(el).replace(/,? ?Cursor at row \d+/, '') || 'Code editor';
  return clip(labelOf(el) || tidy(own()) || tidy(hint()) || nearby() || (/^(menu|combobox)$/.test(role) && is(el, ':is(div,span,button):is([aria-expanded],[aria-controls])') ? faceOf(el) : ''), 200);
}

/** Fields that were ever for a password, or that were given a secret. @type {WeakSet<Element>} */
const passwords = new WeakSet();
const concealed = new WeakSet();

/** A "show password" button makes a field plain text, so its past counts too. @param {Element} el */
function isPassword(el) {
  if (!isField(el)) return false;
  const masked = el.type === 'password' || getComputedStyle(el).webkitTextSecurity !== 'none';
  // Some buttons put a new field in its place, and some fields are masked only once they have the focus.
  const named = el.type === 'text' && [el.name, el.id].some((name) => /(passw(or)?d|pwd)\d?\]?$/i.test(name));
  if (masked || named || /(current|new)-password/i.test(attr(el, 'autocomplete') ?? '')) passwords.add(el);
  if (passwords.has(el)) unmaskings.observe(el, typeChanges); // the document hears nothing from a shadow root
  return passwords.has(el);
}

/** Has a field show dots, or a screenshot would read it out. @param {Element} el */
const mask = (el) => el.style?.setProperty('-webkit-text-security', 'disc', 'important');

const typeChanges = { subtree: true, attributeFilter: ['type'], attributeOldValue: true };
const unmaskings = new MutationObserver((records) => {
  for (const { target, oldValue } of records) {
    if (oldValue?.toLowerCase() !== 'password') continue;
    passwords.add(target);
    mask(target);
  }
});
unmaskings.observe(document, typeChanges);

/** @type {(el: Element) => boolean} */
const isDisabled = (el) => is(el, ':disabled') || nearest(el, (e) => attr(e, 'aria-disabled') === 'true') !== null;
/** @type {(el: Element) => boolean} */
const isChecked = (el) => (el instanceof HTMLInputElement ? el.checked : attr(el, 'aria-checked') === 'true');

/** @type {(el: Element) => boolean} */
const isMixed = (el) => el.indeterminate === true || attr(el, 'aria-checked') === 'mixed';

/** Reports whether a select is hidden behind a list of the page's own, which would not show what it is set to. @param {Element} el */
function isDressed(el) {
  if (!(el instanceof HTMLSelectElement) || (rendered(el) && rectOf(el).width > 4)) return false;
  return !!el.parentElement?.closest('[role=combobox]') || !!el.nextElementSibling?.querySelector('[role=combobox]');
}

/** Returns the options that a person is offered, each with a label that tells it from the others. @param {HTMLSelectElement} el */
function choicesOf(el) {
  const options = [...el.options].filter((option) => !option.hidden && option.style.display !== 'none' && !is(option, ':disabled'));
  const byLabel = Map.groupBy(options, (option) => option.label);
  const group = (option) => (byLabel.get(option.label).length > 1 && option.parentElement.label ? `${option.parentElement.label}: ` : '');
  return options.map((option) => ({ option, label: tidy(group(option) + option.label) }));
}

/** Reports whether a person could not change a select or a date, which a script still can. @param {Element} el */
function isLocked(el) {
  const deaf = el.tabIndex < 0 && getComputedStyle(el).pointerEvents === 'none' && rectOf(el).width > 4 && getComputedStyle(el).opacity !== '0';
  const fixed = attr(el, 'aria-readonly') === 'true' || (el.readOnly === true && el.type !== 'range' && el.type !== 'color');
  return deaf || fixed || isDressed(el) || !holds(reachable(), el) || nearest(el, (e) => attr(e, 'inert') !== null) !== null;
}

/** Says how an element takes a value: the Kind of Facts. @param {Element} el @param {string} role */
function kindOf(el, role) {
  if (el instanceof HTMLSelectElement) return isLocked(el) ? '' : 'select';
  if (toggleRoles.has(role)) return 'toggle';
  if (el instanceof HTMLInputElement) {
    if (el.type === 'file') return 'file';
    if (valueTypes.has(el.type)) return isLocked(el) ? '' : 'value';
    if (inputRoles.has(el.type) && el.type !== 'number' && el.type !== 'search') return '';
  }
  if (isField(el) ? !el.readOnly && attr(el, 'aria-readonly') !== 'true' : el.isContentEditable === true || el.editContext) return 'text';
  return role === 'combobox' || role === 'listbox' || attr(el, 'aria-haspopup') === 'listbox' ? 'list' : '';
}

/** @param {Element} el @param {string} role */
function valueOf(el, role) {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(', ');
  if (el instanceof HTMLInputElement && el.type === 'file') return [...el.files].map((file) => file.name).join(', ');
  if (namedByContent.has(role)) return '';
  if (codeEditorOf(el)) return drawnCode(codeEditorOf(el));
  if (isField(el)) return el.value;
  // innerText would put an empty line between paragraphs.
  const paragraphs = isEditor(el) && [...el.childNodes].every((node) => node instanceof HTMLElement && !getComputedStyle(node).display.startsWith('inline'));
  if (isEditor(el)) return (paragraphs ? [...el.children].map((p) => p.innerText.replace(/\n$/, '')).join('\n') : el.innerText).trim();
  return attr(el, 'aria-valuetext') ?? attr(el, 'aria-valuenow') ?? (role === 'combobox' ? faceOf(el) : '');
}

/** Returns what follows the ref on an element's line. @param {Element} el @param {string} role */
function statesOf(el, role) {
  const states = [];
  const add = (state, on) => on && states.push(state);
  const value = valueOf(el, role);
  if (isPassword(el) || concealed.has(el)) {
    add('password', isPassword(el));
    add('filled', value);
  } else {
    add(`value=${JSON.stringify(clip(value, 300))}`, value);
  }
  if (el instanceof HTMLSelectElement) {
    const choices = choicesOf(el);
    const shown = choices.slice(0, choices.length > 25 ? 8 : 25).map(({ label }) => clip(label, 60));
    add(`options=${JSON.stringify(shown)}`, true);
    add(`and ${choices.length - shown.length} more`, choices.length > shown.length);
  }
  add(`type=${el.type}`, el instanceof HTMLInputElement && (el.type === 'file' || valueTypes.has(el.type)));
  add('partly checked', isMixed(el));
  add('(only the lines in view; it may have more)', codeEditorOf(el) && isFull(codeEditorOf(el)));
  add('checked', toggleRoles.has(role) && isChecked(el));
  for (const state of ['selected', 'pressed', 'invalid']) add(state, attr(el, `aria-${state}`) === 'true');
  const expanded = tagOf(el) === 'summary' ? String(el.parentNode.open) : attr(el, 'aria-expanded');
  add(expanded === 'true' ? 'expanded' : 'collapsed', expanded === 'true' || expanded === 'false');
  add('required', el.required === true || attr(el, 'aria-required') === 'true');
  add('readonly', el.readOnly === true);
  add('disabled', is(el, ':disabled,[aria-disabled=true]'));
  // The browser's own bubble, which says why a form was not sent, is in no screenshot.
  if (is(el, ':user-invalid') && !isPassword(el) && !concealed.has(el)) add(`error=${JSON.stringify(el.validationMessage)}`, true);
  return states.join(' ');
}
