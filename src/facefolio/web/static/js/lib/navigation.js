/** Where the user is. An address is `#/page/part/part`. */

let visit = new AbortController();

/** Aborts when the page on show is left or drawn anew. */
export const leaving = () => visit.signal;

export function beginVisit() {
  visit.abort();
  visit = new AbortController();
}

export const redraw = () => void dispatchEvent(new Event("redraw"));

/** @param {(string | number)[]} parts */
export const address = (...parts) => `#/${parts.join("/")}`;

/** @param {(string | number)[]} parts */
export function go(...parts) {
  if (location.hash === address(...parts)) redraw();
  else location.hash = address(...parts);
}
