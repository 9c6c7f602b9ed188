/** Points: the seven points of a face, corrected or placed by hand. */

import { button, table } from "../../lib/controls.js";
import { div, fill, h } from "../../lib/dom.js";
import { remembered } from "../../lib/memory.js";
import { param, redraw, whileShown } from "../../lib/navigation.js";
import { capitalised } from "../../lib/words.js";
import { View, zoomButtons } from "../../parts/viewer.js";
import { subjectHead } from "../subject.js";
import { pointCanvas } from "./canvas.js";
import { genericFace, POINTS } from "./drawings.js";
import { Entry } from "./entry.js";
import { missedTarget, queryTarget, storedTarget } from "./targets.js";
import { traitPickers } from "./traits.js";

/** @import { XY } from "../../lib/types.js" */

/** @param {import("../../parts/subject.js").Subject} subject */
export async function pointsOf(subject) {
  const target = subject.record
    ? storedTarget(subject.record)
    : queryTarget(subject, Boolean(param("afresh")));
  return editor(...(await Promise.all([target, subjectHead(subject, "face")])));
}

/** For a face that was missed in a stored photo. @param {number} photoId @param {number} page */
export async function pointsInPhoto(photoId, page) {
  const target = await missedTarget(photoId, page);
  return editor(target, h("h2", {}, `A missed face in ${target.title}`));
}

/** @param {import("./targets.js").Target} target @param {HTMLElement} head */
function editor(target, head) {
  // What is not saved yet waits here while the user looks at something else.
  const draft = remembered(`points ${["face", "photo", "page", "afresh"].map(param)}`, {
    points: /** @type {(XY | null)[] | null} */ (null),
    traits: /** @type {Record<string, string>} */ ({}),
    seen: target.seen,
  });
  if (!draft.points && !Object.keys(draft.traits).length) draft.seen = target.seen;
  const view = new View(target.home);
  const entry = new Entry(
    draft.points ?? POINTS.map(({ letter }) => target.face?.points[letter] ?? null),
    () => ({
      centre: [view.centre.x, view.centre.y],
      width: Math.min(view.box[2], view.box[3]) / 2,
    }),
  );
  const canvas = pointCanvas(entry, view, target);
  const dropDraft = () => Object.assign(draft, { points: null, traits: {} });
  async function store() {
    if (!entry.complete) return;
    const next = await target.save(entry.complete, draft.traits, Boolean(draft.points), draft.seen);
    if (next) dropDraft() && next();
  }
  const save = button(target.saveLabel, store, { look: "primary" });
  const discard = button("Discard the changes", () => dropDraft() && redraw(), { look: "quiet" });
  const showUnsaved = () => (discard.hidden = !draft.points && !Object.keys(draft.traits).length);
  const fix = button("Fix it", () => entry.fix(), { key: "Enter", repeats: true });
  const [guide, measurements] = [div("guide"), div("stack")];
  const prompt = h("p", { class: "grow", role: "status" });
  const fault = h("p", { class: "note", role: "alert" });
  const rows = POINTS.map(({ letter, name }, index) => {
    const place = h("span", { class: "soft small" });
    const onclick = () => {
      entry.pick(index);
      canvas.frame.focus({ preventScroll: true });
    };
    return {
      place,
      row: h(
        "button",
        { type: "button", class: "quiet", onclick },
        h("strong", {}, letter),
        h("span", { class: "grow" }, name),
        place,
      ),
    };
  });

  entry.addEventListener("change", () => {
    const { current, points, figure } = entry;
    for (const [index, { row, place }] of rows.entries()) {
      row.ariaPressed = String(index === current);
      fill(place, points[index]?.map((value) => value.toFixed(1)).join(", ") ?? "not placed");
    }
    const wanted = current !== null && POINTS[current];
    const words = wanted
      ? `Click ${wanted.letter}: ${wanted.name.toLowerCase()}. Left and right are the picture's.`
      : "Pick a point in the list to redo it.";
    if (prompt.textContent !== words) fill(prompt, words);
    fill(guide, genericFace(current));
    fill(fault, entry.fault);
    fill(
      measurements,
      figure
        ? measurementTable(figure)
        : h("p", { class: "soft" }, "They appear once seven points make a face."),
    );
    if (entry.edited) draft.points = points;
    showUnsaved();
    save.disabled = !entry.complete;
    fix.disabled = !entry.cursor;
  });
  whileShown(canvas.frame, document, "keydown", canvas.pressed);
  entry.pick(Math.max(0, entry.points.indexOf(null)));

  return div(
    "page",
    div("row apart", head, div("row", discard, target.actions, save)),
    div(
      "points",
      div(
        "card stack",
        div("pair", guide, canvas.lens),
        h(
          "div",
          { class: "point-list", role: "group", "aria-label": "Points" },
          rows.map(({ row }) => row),
        ),
        div("row apart", canvas.nudges, fix),
      ),
      div(
        "stack",
        canvas.frame,
        fault,
        target.trouble && h("p", { class: "note" }, target.trouble),
        div("row", prompt, canvas.lines, zoomButtons(view)),
      ),
      div(
        "stack readings",
        div("card stack", h("h2", { class: "eyebrow" }, "Measurements"), measurements),
        div(
          "card stack",
          h("h2", { class: "eyebrow" }, "Judged by eye"),
          traitPickers({ ...target.face?.traits, ...draft.traits }, (values) => {
            Object.assign(draft.traits, values);
            showUnsaved();
          }),
        ),
      ),
    ),
  );
}

/** @type {Record<string, string | undefined>} */
const MEANINGS = {
  "AC′": "outer to far inner corner",
  "AD′": "across both eyes",
  "FG′": "mouth width",
  HM: "eyes to mouth",
  "HE′": "eyes to nose",
};

/** @param {import("../../lib/types.js").Figure} figure */
export function measurementTable({ measurements }) {
  const rows = Object.entries(measurements).map(([name, value]) => [
    h("span", {}, capitalised(name), " ", h("span", { class: "soft small" }, MEANINGS[name])),
    value.toFixed(MEANINGS[name] ? 1 : 4),
  ]);
  return table(["Corrected for the turn", "Pixels"], rows);
}
