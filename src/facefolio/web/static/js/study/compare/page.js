/** Compare: two faces on a light table, beside what each method makes of them. */

import { button, toggle } from "../../lib/controls.js";
import { div, h } from "../../lib/dom.js";
import { emptyState, load, messageOf } from "../../lib/feedback.js";
import { download, form, post } from "../../lib/http.js";
import { amend, amended, goInstead, param } from "../../lib/navigation.js";
import { uprightFace } from "../../parts/scene.js";
import { fieldsOf, markButton } from "../../parts/subject.js";
import { methodField } from "../../parts/verdict.js";
import { promptFor, subjectHead } from "../subject.js";
import { evidenceOf } from "./evidence.js";
import { lightTable, loneFace } from "./table.js";

/** @import { Subject } from "../../parts/subject.js" */

/** @param {Subject | undefined} first @param {Subject | undefined} second */
export async function comparison(first, second) {
  // The server mirrors the face, so that the page, the figures and the report all show the same.
  const mirror = Boolean(param("mirror"));
  const sides = await Promise.all([side(first, "face"), side(second, "other", mirror)]);
  const [a, b] = sides.map(({ face }) => face);
  if (!a || !b)
    return div(
      "sides unpaired",
      sides.map(({ head, body }) => div("stack", head, body)),
    );

  const method = () => param("method") || "best";
  const pair = () =>
    form({ ...fieldsOf(first, "a"), ...fieldsOf({ ...second, mirror }, "b"), method: method() });
  const evidence = div("page");
  const weigh = () =>
    load(evidence, "Comparing…", async (signal) => evidenceOf(await post("/compare", pair(), signal)));
  const methods = methodField(method(), (chosen) => {
    amend({ method: chosen });
    weigh();
  });
  const report = button("Save the report", () => download("/compare/report", pair()), {
    icon: "download",
    look: "primary",
  });
  const mirroring = toggle(
    "Mirror the second",
    mirror,
    (on) => goInstead(amended({ mirror: on || null })),
    "mirror",
  );
  return div(
    "compare",
    lightTable(
      a,
      b,
      div(
        "sides",
        sides.map(({ head }) => head),
      ),
      mirroring,
    ),
    div("page", div("row ending", div("grow", methods), report), weigh()),
  );
}

/**
 * One of the two places: a face, the reason why it cannot be shown, or the request for one.
 * @param {Subject | undefined} subject @param {import("../subject.js").Place} place
 */
async function side(subject, place, mirror = false) {
  if (!subject) return { head: div("row side-head", h("h2", {}, "Choose a face")), body: promptFor(place) };
  const head = await subjectHead(subject, place);
  try {
    const face = await uprightFace({ ...subject, mirror });
    return { face, head, body: loneFace(face) };
  } catch (error) {
    const cure = subject.file && markButton(subject);
    return {
      head,
      body: div("card", emptyState("alert", "This one cannot be compared", messageOf(error), cure)),
    };
  }
}
