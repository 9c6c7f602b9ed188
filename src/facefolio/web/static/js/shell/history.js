/** History: every step, with the faces or files that it concerns, to undo or redo. */

import { button, pageHead } from "../lib/controls.js";
import { div, h } from "../lib/dom.js";
import { emptyState } from "../lib/feedback.js";
import { get } from "../lib/http.js";
import { capitalised, counted, dateAndTime, dotted, fileName, namesOf } from "../lib/words.js";
import { redo, undo } from "../parts/deciding.js";
import { ledger } from "../parts/ledger.js";
import { badge, pictureLink } from "../parts/records.js";

/** @import { Decision } from "../lib/types.js" */

export async function historyPage() {
  const steps = await ledger({
    name: "history",
    read: (limit) => get("/history", { limit }),
    row: stepRow,
    empty: () =>
      emptyState(
        "history",
        "Nothing has been decided yet",
        "Every name, merge and edit is listed here, and can be undone.",
      ),
  });
  return div("page narrow", pageHead("History", "Every decision, newest first. Each can be undone."), steps);
}

/** @param {Decision} decision */
function headline({ action, people, named, unnamed, ruled_out }) {
  if (action === "rule out" || (action === "accept" && ruled_out && !named.length))
    return `Not ${namesOf(people)}`;
  const isRenaming = named.length + unnamed.length > 0;
  if (action === "merge") return `Merged ${people.map(({ person }) => person).join(" into ")}`;
  if (action === "resolve" && !isRenaming) return "Settled a conflict, and left the name as it was";
  if (action.startsWith("remove") || !isRenaming) return dotted(capitalised(action), namesOf(people));
  if (!named.length) return `Name taken off: ${namesOf(unnamed)}`;
  const verb = action === "name" || action === "accept" ? "Named" : `${capitalised(action)}:`;
  return `${verb} ${namesOf(named)}${unnamed.length ? `, in place of ${namesOf(unnamed)}` : ""}`;
}

/**
 * "date of photo 7: nothing to '1950'" becomes "date of a.jpg: '1950'". An edit by hand sets the same on all
 * that it concerns, so it names no owner. Other edits are shown for the photos and people that the row has.
 * @param {Decision} decision
 */
function changesOf({ action, edits, further_edits, concerns, people }) {
  const staying = action === "merge" ? people.slice(-1) : people; // The other's record has only moved.
  /** @type {Map<string, string>} */
  const owners = new Map([
    ...concerns.map(({ photo_id, path }) => /** @type {const} */ ([`photo ${photo_id}`, fileName(path)])),
    ...staying.map(({ person_id, person }) => /** @type {const} */ ([`#${person_id}`, person])),
  ]);
  const worded = [...edits, ...further_edits].flatMap((edit) => {
    const [, what, owner, change] =
      edit.match(/^(.*?) of ((?:face |photo |#)\d+):(?: nothing to)?(.*)/s) ?? [];
    if (["edit", "values"].includes(action)) return `${what}:${change}`;
    return owners.has(owner) ? `${what} of ${owners.get(owner)}:${change}` : [];
  });
  return [...new Set(worded)];
}

/** @param {Decision} decision */
function stepRow(decision) {
  const { step, faces, photos, concerns, source, certainty, decided_at, decided_by, undone, ruled_out } =
    decision;
  const mixed = ruled_out > 0 && decision.named.length > 0;
  const labels = concerns.map((one) => fileName(one.path) + (mixed && one.ruled_out ? " (ruled out)" : ""));
  const files = [...new Set(labels)].join(", ");
  const extent = dotted(
    faces > 1 && counted(faces, "face") + (mixed ? `, ${ruled_out} of them ruled out` : ""),
    photos > 1 && counted(photos, "photo"),
  );
  return [
    div(
      "row strip",
      concerns.map(({ face_id, ...photo }) => pictureLink({ ...photo, id: face_id })),
    ),
    div(
      "grow",
      h("p", {}, h("strong", {}, headline(decision)), " ", undone && badge("undone")),
      h("p", { class: "small" }, dotted(extent, files)),
      changesOf(decision).map((edit) => h("p", { class: "small" }, edit)),
      h(
        "p",
        { class: "soft small" },
        dotted(`Step ${step}`, dateAndTime(decided_at), decided_by, source, certainty),
      ),
    ),
    undone
      ? button("Redo", () => redo([step]), { look: "quiet" })
      : button("Undo", () => undo([step]), { icon: "undo", look: "quiet" }),
  ];
}
