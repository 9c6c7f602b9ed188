/** The answer to a search: the verdict, copies of the picture, and the candidates. */

import { button } from "../lib/controls.js";
import { div, h } from "../lib/dom.js";
import { emptyState } from "../lib/feedback.js";
import { download } from "../lib/http.js";
import { go } from "../lib/navigation.js";
import { counted, dotted } from "../lib/words.js";
import { personLink, photoLink, recordList, thumbnail } from "../parts/records.js";
import { keyOf, recordOf } from "../parts/subject.js";
import { methodName, verdictPanel } from "../parts/verdict.js";
import { candidateList } from "./candidates.js";
import { FIRST_TEN, query, revise, searchForm } from "./state.js";

/** @import { Face, SearchResult } from "../lib/types.js" */

/** @param {SearchResult} result */
export async function resultsOf(result) {
  const { candidates, screening } = result;
  if (result.verdict === "no_face") {
    const mark = button("Mark the face", () => go("points", keyOf(query.subject)), {
      look: "primary",
      icon: "points",
    });
    return emptyState(
      "points",
      "No face was found",
      "Faded prints and drawings can hide one. Place seven points on it, and it becomes searchable.",
      mark,
    );
  }
  const copies = aside("The same picture is in the collection", result.same_picture);
  if (!candidates.length)
    return [
      copies,
      emptyState(
        "search",
        "Nobody fits",
        "No other face in the collection passes these filters. Take one away, or add more photos.",
      ),
    ];

  const basis = dotted(
    `${counted(result.searched, "face")} searched`,
    result.methods.map(methodName).join(" + "),
    screening && `${screening.kept} left after screening`,
    result.extrapolated && "Chances are extrapolated",
  );
  const scope = Boolean(result.where.length || result.text) && h("p", { class: "soft small" }, result.scope);
  const understood = recordList(
    Object.fromEntries(result.understood.map(({ text, meaning }) => [`“${text}”`, meaning])),
  );
  const more = () => revise({ top: query.top + FIRST_TEN, active: query.top });
  return [
    verdictPanel(result, understood, h("p", { class: "soft small" }, basis), scope),
    copies,
    candidateList(candidates, query.subject && (await recordOf(query.subject))),
    div(
      "row apart",
      button("More candidates", more, { disabled: candidates.length < query.top }),
      h("p", { class: "soft small" }, h("kbd", {}, "↑"), " ", h("kbd", {}, "↓"), " choose a candidate"),
      button("Save the short list", () => download("/search/report", searchForm()), {
        icon: "download",
        look: "quiet",
      }),
    ),
    aside("Ruled out earlier", result.ruled_out),
  ];
}

/** Faces that are worth knowing of, but are not candidates. @param {string} title @param {Face[]} faces */
function aside(title, faces) {
  const items = faces.map((face) =>
    h(
      "li",
      { class: "row" },
      thumbnail(face.id),
      h("div", {}, personLink(face), div("small", photoLink(face))),
    ),
  );
  return (
    items.length > 0 &&
    div("card stack aside", h("h3", { class: "eyebrow" }, title), h("ul", { class: "row" }, items))
  );
}
