/** How the candidates' values spread, and the question that would split them best. */

import { bar, button } from "../lib/controls.js";
import { div, h } from "../lib/dom.js";
import { post } from "../lib/http.js";
import { capitalised, counted, dotted } from "../lib/words.js";
import { filters, isAsked, isRanked, query, revise } from "./state.js";

/** @import { Question, SearchResult, Spread, Statistics } from "../lib/types.js" */

const SPREADS = 4;
const VALUES = 4;
const SHAPES = ["chin", "nose", "eyes"];

/** @param {SearchResult} [result] */
export async function statisticsOf(result) {
  const face_ids = isRanked() ? result?.candidates.map(({ id }) => id) : undefined;
  /** @type {Statistics} */
  const { faces, photos, people, fields, traits, question } = await post("/stats", {
    ...filters(),
    face_ids,
    skip: query.skipped,
  });
  if (!faces) return null;
  const spreads = [...fields, ...traits.filter(({ name }) => SHAPES.includes(name))]
    .map(({ name, values }) => ({ name, values: values.filter((value) => value.faces) }))
    .filter(({ values }) => values.length > 1)
    .slice(0, SPREADS);
  return [
    question && questionCard(question),
    div(
      "card stack",
      h(
        "h2",
        { class: "eyebrow" },
        face_ids ? "Among these candidates" : isAsked() ? "Among those who fit" : "In the collection",
      ),
      h(
        "p",
        {},
        dotted(
          counted(faces, "face"),
          counted(people, "person", "people"),
          !face_ids && counted(photos, "photo"),
        ),
      ),
      spreads.map((spread) => spreadChart(spread, faces)),
    ),
  ];
}

/** @param {Question} question */
function questionCard({ about, text, answers }) {
  const choices = answers.map(({ text: label, where, favoured }) => {
    const onclick = () =>
      revise({
        filters: [
          ...query.filters,
          { where, label: where.startsWith("prefer=") ? label : `${about}: ${label}` },
        ],
      });
    return h(
      "button",
      { type: "button", class: "answer", onclick },
      capitalised(label),
      h("span", { class: "soft small" }, favoured.toLocaleString("en")),
    );
  });
  const pass = button("I cannot tell", () => revise({ skipped: [...query.skipped, about] }), {
    look: "quiet soft",
  });
  return div(
    "card stack",
    h("h2", { class: "eyebrow" }, "The best next question"),
    h("h3", {}, text),
    div("stack tight", choices, pass),
  );
}

/** @param {Spread} spread @param {number} total */
function spreadChart({ name, values }, total) {
  const rows = values
    .slice(0, VALUES)
    .map(({ value, faces }) =>
      h(
        "li",
        {},
        h("span", { class: "clipped", title: value }, value),
        bar(faces / total),
        h("span", { class: "soft" }, faces.toLocaleString("en")),
      ),
    );
  return div(
    "stack tight",
    h("h3", { class: "label" }, capitalised(name)),
    h("ul", { class: "spread small" }, rows),
  );
}
