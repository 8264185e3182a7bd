// @ts-check
// The text of a PDF, from the browser's own viewer, which has PDFium read it.

const isPDF = () => document.contentType === 'application/pdf';

/**
 * Selects all of the document and asks the viewer for that. It has no other way to give its text.
 * @returns {Promise<?string>} null if the viewer has not answered, as when it is still loading or wants a password
 */
async function pdfText() {
  suspect(document.body);
  const viewer = (rootOf(document.body) ?? document).querySelector('iframe')?.contentWindow;
  /** @type {?string} */
  let text = null;
  const listening = new AbortController();
  if (viewer) {
    await within(500, (done) => {
      addEventListener('message', ({ source, data }) => {
        if (source !== viewer || data?.type !== 'getSelectedTextReply') return;
        text = String(data.selectedText);
        done();
      }, { signal: listening.signal });
      for (const type of ['selectAll', 'getSelectedText']) viewer.postMessage({ type }, '*');
    });
  }
  listening.abort();
  return text;
}
