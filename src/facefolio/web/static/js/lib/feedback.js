/** Empty, loading and error states, notices and dialogs. */

import { button, formOf } from "./controls.js";
import { div, fill, fixture, h, refill, set } from "./dom.js";
import { icon } from "./icons.js";
import { clearDraft, draftedForm } from "./memory.js";
import { here, whileShown } from "./navigation.js";

/** @import { Child } from "./dom.js" */

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** The user went away, or thought better of it. @param {unknown} error */
export const isAbort = (error) => error instanceof DOMException && error.name === "AbortError";

/**
 * @param {import("./icons.js").IconName} picture
 * @param {string} title
 * @param {string} text
 * @param {Child[]} actions
 */
export function emptyState(picture, title, text, ...actions) {
  return div("state", icon(picture), h("h2", {}, title), h("p", {}, text), div("row centred", actions));
}

/** @param {unknown} error @param {() => unknown} retry */
export function errorState(error, retry) {
  // What the server refused, it would refuse again.
  const isFinal =
    error instanceof Error && "status" in error && [400, 404, 422].includes(Number(error.status));
  const again = !isFinal && button("Try again", retry);
  return set(emptyState("alert", "That did not work", messageOf(error), again), { role: "alert" });
}

/** @param {string} text */
export const loadingState = (text) =>
  h("div", { class: "state loading", role: "status" }, div("spinner"), h("p", {}, text));

/** @type {WeakMap<Element, AbortController>} */
const loading = new WeakMap();

/**
 * Fill a region with what `build` makes, saying so meanwhile and if it fails. The latest call wins.
 * @template {HTMLElement} E
 * @param {E} region @param {string} waiting @param {(signal: AbortSignal) => Promise<Child | Child[]>} build
 */
export function load(region, waiting, build) {
  loading.get(region)?.abort();
  const attempt = new AbortController();
  loading.set(region, attempt);
  if (region.querySelector(":scope > :not(.state)")) region.classList.add("stale");
  else fill(region, loadingState(waiting));
  build(attempt.signal)
    .catch((error) => errorState(error, () => load(region, waiting, build)))
    .then((content) => attempt.signal.aborted || refill(region, content).classList.remove("stale"));
  return region;
}

/**
 * A line at the foot of the window. It takes the place of the last of its kind; a lasting one waits to be
 * read.
 * @param {string} text @param {{lasting?: boolean, action?: Child | Child[]}} options
 */
export function notify(text, { lasting, action } = {}) {
  const kind = lasting ? "lasting" : "passing";
  const close = button("Dismiss", () => notice.remove(), { icon: "close", look: "quiet", iconOnly: true });
  const notice = set(div(`notice ${kind}`, h("p", {}, text), action, close), { "data-at": Date.now() });
  document.querySelector(`.notice.${kind}`)?.remove();
  fixture("#notices").append(notice);
  setTimeout(() => notice.remove(), lasting ? 60_000 : 20_000);
}

/** Take away the notices of what went before. One that has only just come is about what happens now. */
export function clearNotices(sinceMilliseconds = 500) {
  for (const notice of document.querySelectorAll(".notice"))
    if (Date.now() - Number(notice.getAttribute("data-at")) >= sinceMilliseconds) notice.remove();
}

/**
 * A modal dialog, which is removed when it closes.
 * @param {string} title
 * @param {(Child | Child[])[]} content
 */
function openDialog(title, ...content) {
  const dialog = h("dialog", { "aria-label": title }, div("stack", h("h2", {}, title), ...content));
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** A dialog that is only read. @param {string} title @param {Child[]} content */
export function tell(title, ...content) {
  const close = button("Close", () => dialog.close());
  const dialog = openDialog(title, content, h("footer", { class: "row" }, close));
}

/**
 * Ask in a dialog, and give what `submit` returns, or nothing on Cancel. While `submit` runs there is no
 * cancelling. If it fails or gives `false`, the dialog stays open with the reason and all that was typed.
 * After Esc, Back or a reload, that is there again when the same is asked `about` the same.
 * @template T
 * @param {{title: string, body: Child[], confirm: string, danger?: boolean, wide?: boolean, about?: number | number[],
 *   submit: () => T | Promise<T>}} question
 * @returns {Promise<T | undefined>}
 */
export function ask({ title, body, confirm, danger, wide, about, submit }) {
  return new Promise((resolve) => {
    const problem = h("p", { class: "note", role: "alert" });
    const accept = h("button", { class: danger ? "primary danger" : "primary" }, confirm);
    const key = `${here().path} ${title} ${about}`;
    function finish() {
      clearDraft(key);
      dialog.close();
    }
    const cancel = button("Cancel", finish);
    async function run() {
      accept.disabled = cancel.disabled = true;
      try {
        const result = await submit();
        if (result === false) return;
        resolve(result);
        finish();
      } catch (error) {
        fill(problem, !isAbort(error) && messageOf(error));
      } finally {
        accept.disabled = cancel.disabled = false;
      }
    }
    const dialog = openDialog(
      title,
      formOf("stack", run, body, problem, h("footer", { class: "row" }, cancel, accept)),
    );
    dialog.classList.toggle("wide", Boolean(wide));
    dialog.addEventListener("cancel", (event) => cancel.disabled && event.preventDefault());
    const { hidden, isEmpty } = draftedForm(key, dialog);
    if (!isEmpty())
      problem.before(h("p", { class: "soft small" }, "What you had typed is back. Cancel discards it."));
    if (hidden.length) fill(problem, `Saving replaces what was changed meanwhile: ${hidden.join(", ")}.`);
    whileShown(dialog, window, "beforeunload", (event) => !isEmpty() && event.preventDefault());
    dialog.addEventListener("close", () => {
      if (!isEmpty()) notify(`What you typed is kept until you open “${title}” again.`);
      resolve(undefined);
    });
  });
}
