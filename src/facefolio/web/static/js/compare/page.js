import { button, pageHead, select } from "../lib/controls.js";
import { div, h, set } from "../lib/dom.js";
import { emptyState, load, messageOf } from "../lib/feedback.js";
import { download, form, post } from "../lib/http.js";
import { go } from "../lib/navigation.js";
import { facePrompt } from "../parts/prompt.js";
import { personLink, photoLink, provisionalBadge } from "../parts/records.js";
import { uprightFace } from "../parts/scene.js";
import { faceNumbers, facesIn, fieldsOf, keyOf, subjectAt } from "../parts/subject.js";
import { methodField } from "../parts/verdict.js";
import { query } from "../search/state.js";
import { evidenceOf } from "./evidence.js";
import { lightTable, loneFace } from "./table.js";

/** @import { Subject } from "../parts/subject.js" */

const LEAD = "The pictures are only turned, scaled and shifted, never warped.";

/** At `compare/SUBJECT/SUBJECT`. */
export async function comparePage(first = keyOf(query.subject), second = "none") {
  const subjects = [first, second].map(subjectAt);
  const sides = await Promise.all(
    subjects.map((subject, index) =>
      side(subject, subjects.indexOf(undefined) === index, (other) =>
        go("compare", ...subjects.with(index, other).map(keyOf)),
      ),
    ),
  );
  const [a, b] = sides.map(({ face }) => face);
  const heads = div(
    "sides",
    sides.map(({ head }) => head),
  );
  if (!a || !b)
    return div(
      "page",
      pageHead("Compare", "Choose two faces to see them side by side."),
      div(
        "sides",
        sides.map(({ head, body }) => div("stack", head, body)),
      ),
    );

  let { method } = query;
  const pair = () => form({ ...fieldsOf(subjects[0], "a"), ...fieldsOf(subjects[1], "b"), method });
  const evidence = div("page");
  const weigh = () =>
    load(evidence, "Comparing…", async (signal) => evidenceOf(await post("/compare", pair(), signal)));
  const methods = methodField(method, (chosen) => {
    method = chosen;
    weigh();
  });
  const report = button("Save the report", () => download("/compare/report", pair()), {
    icon: "download",
    look: "primary",
  });
  return div(
    "page",
    pageHead("Compare", LEAD),
    div(
      "compare",
      lightTable(a, b, heads),
      div("page", div("row ending", div("grow", methods), report), weigh()),
    ),
  );
}

/**
 * One of the two places: a face, the reason why it cannot be shown, or the request for one.
 * @param {Subject | undefined} subject
 * @param {boolean} takesPastes
 * @param {(subject: Subject | undefined) => void} replace
 */
async function side(subject, takesPastes, replace) {
  if (!subject)
    return {
      head: div("row side-head", h("h2", {}, "Choose a face")),
      body: facePrompt(replace, takesPastes),
    };
  const change = button("Change", () => replace(undefined), { look: "quiet" });
  try {
    const { file, sketch } = subject;
    const [face, found] = await Promise.all([uprightFace(subject), file ? facesIn(file) : []]);
    const { record } = face;
    const numbers =
      found.length > 1 &&
      select(faceNumbers(found), String(subject.face ?? 1), (number) =>
        replace({ file, sketch, face: Number(number) }),
      );
    const title = record
      ? [
          h("h2", { class: "clipped" }, personLink(record)),
          provisionalBadge(record.provisional),
          div("small clipped", photoLink(record)),
        ]
      : h("h2", { class: "clipped" }, face.title);
    const head = div(
      "row side-head",
      title,
      div("grow"),
      numbers && set(numbers, { "aria-label": "Which face" }),
      change,
    );
    return { face, head, body: loneFace(face) };
  } catch (error) {
    const mark =
      subject.file && button("Mark the face", () => go("points", keyOf(subject)), { icon: "points" });
    return {
      head: div(
        "row side-head apart",
        h("h2", { class: "clipped" }, subject.file?.name ?? "A stored face"),
        change,
      ),
      body: div("card", emptyState("alert", "This one cannot be compared", messageOf(error), mark)),
    };
  }
}
