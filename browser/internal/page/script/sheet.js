// Stands in for dialogs and the lists of selects, which show in no picture.
// pose and reply run in a blank tab of ours, never in a site's page.

/** @typedef {{id: number, label: string, selected: boolean, disabled: boolean}} Option */
/** @typedef {{accepted: boolean, text?: string, password?: string, option?: number}} Reply */

/** @type {?Reply} */
let replied = null;
const reply = () => replied;

/** @param {Element} parent @param {string} tag @param {string} style @param {object} [properties] @returns {HTMLElement} */
function draw(parent, tag, style, properties) {
  const el = Object.assign(document.createElement(tag), properties);
  el.style.cssText = `box-sizing: border-box; font: 15px system-ui, sans-serif; ${style}`;
  return parent.appendChild(el);
}

/** @param {{title: string, message: string, text: ?string, signIn: boolean, refusable: boolean}} question */
function drawDialog({ title, message, text, signIn, refusable }) {
  const box = draw(document.body, 'div', `position: fixed; top: 0; left: calc(50% - 240px); width: 480px; height: ${signIn ? 280 : 240}px; padding: 20px;
    display: flex; flex-direction: column; gap: 12px; background: white; border-radius: 0 0 8px 8px; box-shadow: 0 0 0 100vmax #0006`);
  draw(box, 'div', 'font-weight: bold; overflow-wrap: anywhere', { textContent: title });
  draw(box, 'div', 'flex: 1; overflow: auto; white-space: pre-wrap; overflow-wrap: anywhere', { textContent: message });
  const input = text === null ? null : draw(box, 'input', 'padding: 6px', { value: text, placeholder: signIn ? 'User name' : '' });
  const password = signIn ? draw(box, 'input', 'padding: 6px', { type: 'password', placeholder: 'Password' }) : null;
  const accept = () => (replied = { accepted: true, text: input?.value, password: password?.value });
  const row = draw(box, 'div', 'display: flex; justify-content: end; gap: 10px');
  const button = (textContent, onclick) => draw(row, 'button', 'width: 90px; height: 34px', { textContent, onclick });
  if (refusable) button('Cancel', () => (replied = { accepted: false }));
  const ok = button('OK', accept);
  for (const field of [input, password]) field?.addEventListener('keydown', (event) => event.key === 'Enter' && accept());
  (input ?? ok).focus();
  input?.select();
}

/** @param {{options: Option[], box: {Left: number, Top: number, Right: number, Bottom: number}}} question */
function drawList({ options, box }) {
  const size = Math.max(2, Math.min(options.length, 14));
  const list = draw(document.body, 'select', `position: fixed; min-width: ${box.Right - box.Left}px; max-width: 100%; box-shadow: 0 2px 8px #0006`, { size });
  for (const { id, label, selected, disabled } of options) {
    draw(list, 'option', 'height: 24px; padding: 2px 8px', { value: id, textContent: label, selected, disabled });
  }
  list.style.left = `${Math.max(0, Math.min(box.Left, innerWidth - list.offsetWidth))}px`;
  list.style.top = `${Math.max(0, box.Bottom + list.offsetHeight > innerHeight ? box.Top - list.offsetHeight : box.Bottom)}px`;
  const accept = () => (replied = { accepted: list.value !== '', option: Number(list.value) });
  list.addEventListener('click', ({ target }) => target instanceof HTMLOptionElement && !target.disabled && accept());
  list.addEventListener('keydown', (event) => /^(Enter|Tab)$/.test(event.key) && accept());
  addEventListener('mousedown', (event) => list.contains(event.target) || (replied = { accepted: false }));
  list.focus();
}

/** Draws a Question, as Go declares it. @param {{backdrop: ?string, options: ?Option[]}} question */
async function pose(question) {
  if (question.backdrop) {
    const src = `data:image/jpeg;base64,${question.backdrop}`;
    await new Promise((done) => draw(document.body, 'img', 'position: fixed; inset: 0; width: 100%; height: 100%; pointer-events: none', { onload: done, onerror: done, src }));
  }
  addEventListener('keydown', (event) => event.key === 'Escape' && (replied = { accepted: false }));
  if (question.options) drawList(question);
  else drawDialog(question);
}

/** @param {{id: number}} options @returns {Option[]} */
function listOptions({ id }) {
  const el = element(id);
  if (getComputedStyle(el, '::picker(select)').appearance === 'base-select') return [];
  return [...el.querySelectorAll('optgroup,option')]
    .filter((line) => getComputedStyle(line).display !== 'none' || line.selected)
    .map((line) => ({ id: idOf(line), label: line.label, selected: line.selected === true, disabled: is(line, 'optgroup,:disabled') }));
}

/** @param {{id: number}} options */
function chooseOption({ id }) {
  const option = element(id);
  if (option.selected) return;
  option.selected = true;
  announce(option.closest('select'));
}
