/** The history of decisions, and the conflicts that wait for one. */

import { button } from "../lib/controls.js";
import { div, h } from "../lib/dom.js";
import { emptyState, load } from "../lib/feedback.js";
import { get, post } from "../lib/http.js";
import { capitalised, counted, dotted, fileName } from "../lib/words.js";
import { decided, redo, undo } from "../parts/naming.js";
import { badge, thumbnail } from "../parts/records.js";

/** @import { Conflict, Decision } from "../lib/types.js" */

const PAGE = 50;

export function historyTab() {
  const list = h("ol", { class: "card ledger" });
  /** @type {number | undefined} */
  let before;
  async function extend() {
    /** @type {Decision[]} */
    const steps = await get("/history", { limit: PAGE, before });
    list.append(...steps.map(stepRow));
    before = steps.at(-1)?.step;
    earlier.hidden = steps.length < PAGE;
  }
  const earlier = button("Earlier decisions", extend);
  return load(div("stack"), "Loading…", async () => {
    await extend();
    if (list.children.length) return [list, div("row", earlier)];
    return emptyState(
      "history",
      "Nothing has been decided yet",
      "Every name, merge and edit is listed here, and can be undone.",
    );
  });
}

/** @param {Decision} decision */
function stepRow({ step, action, people, faces, photos, decided_at, decided_by, undone, edits }) {
  const when = new Date(decided_at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const what = dotted(
    people.map(({ person }) => person).join(", "),
    faces > 0 && counted(faces, "face"),
    photos > 0 && counted(photos, "photo"),
  );
  return h(
    "li",
    {},
    div(
      "grow",
      h("strong", {}, capitalised(action)),
      " ",
      what,
      h("p", { class: "soft small" }, dotted(when, decided_by, ...edits)),
    ),
    undone && badge("undone"),
    undone
      ? button("Redo", () => redo(step), { look: "quiet" })
      : button("Undo", () => undo(step), { icon: "undo", look: "quiet" }),
  );
}

export function conflictsTab() {
  return load(div("stack"), "Loading…", async () => {
    /** @type {Conflict[]} */
    const conflicts = await get("/conflicts");
    if (!conflicts.length)
      return emptyState("check", "No conflicts", "The files and the collection agree on every name.");
    const lead = `${counted(conflicts.length, "face")} where a file and the collection disagree. Neither wins until you choose.`;
    return [
      h("p", { class: "soft" }, lead),
      h("ul", { class: "card ledger" }, conflicts.slice(0, PAGE).map(conflictRow)),
    ];
  });
}

/** @param {Conflict} conflict */
function conflictRow({ id, path, person, claimed }) {
  /** @param {string} keep @param {string} label */
  const choice = (keep, label) =>
    button(label, () => post("/conflicts/resolve", { faces: [id], keep }).then(() => decided("Settled.")));
  return h(
    "li",
    {},
    thumbnail(id),
    div("grow clipped", fileName(path)),
    choice("gallery", `Keep ours: ${person ?? "no name"}`),
    choice("file", `Take the file's: ${claimed ?? "no name"}`),
  );
}
