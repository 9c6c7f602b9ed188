/** Every change to the records goes through here: who decides, the notice, and Undo. */

import { button, field } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { ask, clearNotices, notify } from "../lib/feedback.js";
import { post, Refusal, send, url } from "../lib/http.js";
import { leaving } from "../lib/navigation.js";
import { subjectOf } from "../lib/seen.js";
import { changed } from "../lib/status.js";
import { counted } from "../lib/words.js";

/** @typedef {(path: string, body?: FormData | object, method?: string) => Promise<any>} Write */
/** @typedef {(reversal: () => Promise<void>) => void} AlsoUndo for a change that is no step of the history */

export const decider = () => localStorage.getItem("decider");

export function askWhoDecides() {
  const name = h("input", { value: decider(), autofocus: true, autocomplete: "name", maxlength: 200 });
  return ask({
    title: "Who is deciding?",
    body: [
      h("p", { class: "soft" }, "Each name is stored with who gave it. This browser asks only once."),
      field("Your name", name),
    ],
    confirm: "Continue",
    submit() {
      localStorage.setItem("decider", name.value.trim());
      return true;
    },
  });
}

/**
 * Make a decision, say so, and offer to undo just that. `work` makes its requests with `write`, and gives
 * the words for the notice, or nothing if the user thought better of it. What it leaves half done is undone.
 * @param {(write: Write, alsoUndo: AlsoUndo) => Promise<string | undefined>} work
 * @param {() => void} [undone] puts the page back where the decision was made
 * @returns {Promise<boolean>} whether it was decided
 */
export async function decide(work, undone) {
  if (decider() === null && !(await askWhoDecides())) return false;
  clearNotices(0);
  /** @type {number[]} */
  const steps = [];
  const checked = new Set();
  /** @type {Write} */
  async function write(path, body, method = "POST") {
    if (body && "seen" in body) {
      // Each value is checked once, since the decision's own earlier requests may have changed it.
      const seen = /** @type {import("../lib/seen.js").Seen[]} */ (body.seen).filter(
        (one) => !checked.has(subjectOf(one)),
      );
      for (const one of seen) checked.add(subjectOf(one));
      body = { ...body, seen };
    }
    const response = await send(method, url(path), body);
    steps.push(...(response.headers.get("Facefolio-Steps")?.split(",").map(Number) ?? []));
    return response.json();
  }
  /** @type {(() => Promise<void>) | undefined} */
  let reverseTheRest;
  let text;
  try {
    text = await work(write, (reversal) => (reverseTheRest = reversal));
  } catch (error) {
    if (error instanceof Refusal && error.status === 409) changed(); // What is on show is out of date.
    throw error;
  } finally {
    if (!text) for (const step of steps.toReversed()) await post("/undo", { step });
    if (!text) await reverseTheRest?.();
  }
  if (!text) return false;
  changed();
  const visit = leaving();
  const goBack = async () => {
    if (!visit.aborted) undone?.();
    await undo(steps);
    await reverseTheRest?.();
  };
  notify(text, { action: Boolean(steps.length || reverseTheRest) && undoButton(goBack) });
  return true;
}

/** Without its key where one press too many would cost a long wait to make good. @param {() => unknown} action */
export const undoButton = (action, hasKey = true) =>
  button("Undo", action, { icon: "undo", look: "quiet", key: hasKey ? "Z" : undefined });

/** A decision that is one request. @param {string} text @param {Parameters<Write>} request */
export const decideBy = (text, ...request) => decide((write) => write(...request).then(() => text));

/** @param {number[]} steps */
export async function undo(steps) {
  await replay("/undo", steps.toReversed());
  notify("Undone.", { action: button("Redo", () => redo(steps), { look: "quiet" }) });
}

/** Adding is no step of the history, so this is its Undo, and has no Redo. @param {number[]} photos */
export async function takeBack(photos) {
  /** @type {number[]} */
  const gone = await post("/photos/take-back", { photos });
  const kept = photos.length - gone.length;
  changed();
  clearNotices(0);
  notify(
    `Took ${counted(gone.length, "photo")} out again. Your own files are untouched.` +
      (kept ? ` Kept ${kept}, with what was decided since: Forget, on a photo's page, erases both.` : ""),
  );
}

/** @param {number[]} steps */
export async function redo(steps) {
  await replay("/redo", steps);
  notify("Redone.", { action: undoButton(() => undo(steps)) });
}

/** @param {string} path @param {number[]} steps */
async function replay(path, steps) {
  clearNotices(0);
  try {
    for (const step of steps) await post(path, { step });
  } finally {
    changed();
  }
}
