// @ts-check
// Code editors: Monaco, CodeMirror and Ace. Each draws its text apart from the
// field that takes the keys, and indents and closes brackets as keys come.

const codeSelector = '.monaco-editor,.CodeMirror,.cm-editor,.ace_editor';
const codeFieldSelector = 'textarea.inputarea,.native-edit-context,.ace_text-input,.cm-content,.CodeMirror>div>textarea,.CodeMirror-code[contenteditable]';

/** Returns the editor whose field an element is, or null. @param {Element} el */
const codeEditorOf = (el) => (is(el, codeFieldSelector) ? el.closest(codeSelector) : null);

/** Returns the field of an element that is an editor, or null. @param {Element} el */
const codeFieldOf = (el) => (is(el, codeSelector) ? inside(el, codeFieldSelector) : null);

/** @param {Element} editor */
const linesOf = (editor) => [...editor.querySelectorAll('.view-line,.CodeMirror-code .CodeMirror-line,.cm-line,.ace_line')].sort((a, b) => rectOf(a).top - rectOf(b).top);

/** Reports whether an editor's lines fill it, or its first has been scrolled away. @param {Element} editor */
function isFull(editor) {
  const [first, last] = [linesOf(editor)[0], linesOf(editor).at(-1)];
  return first instanceof HTMLElement && !!last && (rectOf(last).bottom > rectOf(editor).bottom || (is(first, '.view-line,.ace_line') && first.offsetTop > 0));
}

/** Returns the lines that an editor draws, which of a long text are those near the view. @param {Element} editor */
function drawnCode(editor) {
  return linesOf(editor).map((line) => rawTextOf(line).replaceAll('\u00a0', ' ').replaceAll('\u200b', '')).join('\n');
}

/**
 * Pastes a text over an editor's selection, or copies that, without the system's clipboard.
 * @param {{id: number, type: 'paste'|'copy', text: string}} options
 * @returns {?string} the text, or null if the editor did not take the event
 */
function exchange({ id, type, text }) {
  const el = element(id);
  const clipboardData = new DataTransfer();
  if (type === 'paste') clipboardData.setData('text/plain', text);
  const taken = focused() === el && !el.dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }));
  return taken ? clipboardData.getData('text/plain').replaceAll('\r\n', '\n') : null;
}
