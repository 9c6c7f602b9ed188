import { button, pageHead, table } from "../lib/controls.js";
import { div, fill, h } from "../lib/dom.js";
import { go, whileShown } from "../lib/navigation.js";
import { capitalised } from "../lib/words.js";
import { facePrompt } from "../parts/prompt.js";
import { keyOf, subjectAt } from "../parts/subject.js";
import { View, zoomButtons } from "../parts/viewer.js";
import { query } from "../search/state.js";
import { pointCanvas } from "./canvas.js";
import { genericFace, POINTS } from "./drawings.js";
import { Entry } from "./entry.js";
import { missedTarget, queryTarget, storedTarget } from "./targets.js";
import { traitPickers } from "./traits.js";

const LEAD =
  "Correct the seven points of a face, or mark one that was missed. Left and right are the picture's.";

/** At `points/SUBJECT`, `points/SUBJECT/afresh` or `points/photo/ID/PAGE`. @param {string[]} rest */
export async function pointsPage(key = keyOf(query.subject), ...rest) {
  const subject = subjectAt(key);
  if (key === "photo") return editor(await missedTarget(Number(rest[0]), Number(rest[1] ?? 1)));
  if (subject?.file) return editor(await queryTarget(subject, subject.file, rest.includes("afresh")));
  if (subject?.faceId) return editor(await storedTarget(subject.faceId));
  return div(
    "page",
    pageHead("Points", LEAD),
    facePrompt((chosen) => go("points", keyOf(chosen)), true),
  );
}

/** @param {import("./targets.js").Target} target */
function editor(target) {
  const view = new View(target.home);
  const entry = new Entry(
    POINTS.map(({ letter }) => target.face?.points[letter] ?? null),
    () => ({ centre: [view.centre.x, view.centre.y], width: Math.min(view.box[2], view.box[3]) / 2 }),
  );
  const canvas = pointCanvas(entry, view, target);
  /** @type {Record<string, string>} */
  const traits = {};
  const save = button(
    target.saveLabel,
    () => entry.complete && target.save(entry.complete, traits, entry.edited),
    { look: "primary" },
  );
  const fix = button("Fix it", () => entry.fix(), { key: "Enter" });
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
      ? `Click ${wanted.letter}: ${wanted.name.toLowerCase()}.`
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
    save.disabled = !entry.complete;
    fix.disabled = !entry.cursor;
  });
  whileShown(canvas.frame, document, "keydown", canvas.pressed);
  entry.pick(0);

  return div(
    "page",
    pageHead(`Points of ${target.title}`, LEAD, ...target.actions, save),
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
          traitPickers(target.face?.traits ?? {}, (values) => Object.assign(traits, values)),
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

/** @param {import("../lib/types.js").Figure} figure */
export function measurementTable({ measurements }) {
  const rows = Object.entries(measurements).map(([name, value]) => [
    h("span", {}, capitalised(name), " ", h("span", { class: "soft small" }, MEANINGS[name])),
    value.toFixed(MEANINGS[name] ? 1 : 4),
  ]);
  return table(["Corrected for the turn", "Pixels"], rows);
}
