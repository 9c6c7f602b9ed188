/** The answer to a search: the verdict, copies of the picture, and the candidates. */

import { button } from "../lib/controls.js";
import { div, h } from "../lib/dom.js";
import { emptyState } from "../lib/feedback.js";
import { download } from "../lib/http.js";
import { photosAreComing } from "../lib/status.js";
import { counted, dotted } from "../lib/words.js";
import { namedLink, photoLink, recordList, thumbnail } from "../parts/records.js";
import { markButton } from "../parts/subject.js";
import { methodName, verdictPanel } from "../parts/verdict.js";
import { candidateList } from "./candidates.js";
import { nextQuestion } from "./narrowing.js";
import { FIRST_TEN, question, revise, searchForm } from "./state.js";

/** @import { Face, SearchResult } from "../lib/types.js" */
/** @import { Subject } from "../parts/subject.js" */

/** @param {SearchResult} result @param {Subject | undefined} subject */
export async function resultsOf(result, subject) {
  const { candidates, screening } = result;
  if (result.verdict === "no_face") {
    return emptyState(
      "points",
      "No face was found",
      "Faded prints and drawings can hide one. Place seven points on it, and it becomes searchable.",
      markButton(subject),
    );
  }
  const copies = aside("The same picture is in the collection", result.same_picture);
  const ruledOut = aside("Ruled out earlier", result.ruled_out);
  if (!candidates.length) return [copies, nobody(result), ruledOut];

  const basis = dotted(
    `${counted(result.searched, "face")} searched`,
    result.methods.map(methodName).join(" + "),
    screening && `${screening.kept} left after screening`,
    result.extrapolated && "Chances are extrapolated",
    photosAreComing() && "Photos are still being added",
  );
  const understood = recordList(
    Object.fromEntries(result.understood.map(({ text, meaning }) => [`“${text}”`, meaning])),
  );
  const { top } = question();
  return [
    verdictPanel(result, understood, h("p", { class: "soft small" }, basis)),
    await nextQuestion(result, subject),
    copies,
    candidateList(candidates, { subject, own: subject?.record ?? result.same_picture[0] }),
    div(
      "row apart",
      button("More candidates", () => revise({ top: top + FIRST_TEN }), {
        disabled: candidates.length < top,
      }),
      h("p", { class: "soft small keys" }, h("kbd", {}, "↑"), " ", h("kbd", {}, "↓"), " choose a candidate"),
      button("Save the short list", () => download("/search/report", searchForm(subject)), {
        icon: "download",
        look: "quiet",
      }),
    ),
    ruledOut,
  ];
}

/** Why the list is empty. @param {SearchResult} result */
function nobody({ where, text, gallery_size }) {
  if (gallery_size && (where.length || text))
    return emptyState("search", "Nobody fits", "No other face passes the filters above. Take one away.");
  if (photosAreComing())
    return emptyState(
      "photo",
      "Your photos are still being added",
      "The list fills by itself as they come in.",
    );
  return emptyState(
    "photo",
    "There is nobody to find yet",
    "The collection has no other face. Press Add, at the top.",
  );
}

/** Faces that are worth knowing of, but are not candidates. @param {string} title @param {Face[]} faces */
function aside(title, faces) {
  const items = faces.map((face) =>
    h(
      "li",
      { class: "row" },
      thumbnail(face.id),
      h("div", {}, namedLink(face), div("small", photoLink(face))),
    ),
  );
  return (
    items.length > 0 &&
    div("card stack aside", h("h3", { class: "eyebrow" }, title), h("ul", { class: "row" }, items))
  );
}
