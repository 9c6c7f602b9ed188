/** Where the user is. An address is `#/page/part/part`. */

let visit = new AbortController();

/** Aborts when the page on show is left or drawn anew. */
export const leaving = () => visit.signal;

export function beginVisit() {
  visit.abort();
  visit = new AbortController();
}

/**
 * Listen for as long as an element is on show. One whose page was left before it had loaded hears nothing.
 * @param {Element} owner
 * @param {EventTarget} source
 * @param {string} type
 * @param {(event: any) => unknown} listener
 */
export function whileShown(owner, source, type, listener) {
  // Capturing, so that a page's own keys come before those of its parts.
  source.addEventListener(type, (event) => owner.isConnected && listener(event), {
    capture: true,
    signal: leaving(),
  });
}

export const redraw = () => void dispatchEvent(new Event("redraw"));

/** @param {(string | number)[]} parts */
export const address = (...parts) => `#/${parts.join("/")}`;

/** @param {(string | number)[]} parts */
export function go(...parts) {
  if (location.hash === address(...parts)) redraw();
  else location.hash = address(...parts);
}
