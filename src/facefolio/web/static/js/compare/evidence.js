/** What each method makes of a pair. */

import { table } from "../lib/controls.js";
import { div, h } from "../lib/dom.js";
import { capitalised } from "../lib/words.js";
import { badge } from "../parts/records.js";
import { methodName, verdictPanel } from "../parts/verdict.js";

/** @param {import("../lib/types.js").Comparison} comparison */
export function evidenceOf(comparison) {
  const { warnings, evidence, methods } = comparison;
  return [
    div("stack", verdictPanel(comparison), warnings.map((warning) => h("p", { class: "note" }, warning))),
    h("ul", { class: "card ledger", "aria-label": "The evidence" }, evidence.map((each) => evidenceRow(each, methods.includes(each.method)))),
  ];
}

/** @param {import("../lib/types.js").Evidence} evidence @param {boolean} counts */
function evidenceRow({ method, score, summary, parts, unit }, counts) {
  const rows = Object.entries(parts).map(([name, figure]) => [capitalised(name), figure.toFixed(2)]);
  const details = h("details", { class: "small" }, h("summary", {}, "Part by part"), h("p", { class: "soft" }, capitalised(unit)), table(["Part", "Figure"], rows));
  return h(
    "li",
    {},
    div(
      "stack tight grow",
      div("row", h("h3", {}, methodName(method)), !counts && badge("not in the verdict"), div("grow"), h("span", { class: "soft small" }, `score ${score.toFixed(2)}`)),
      h("p", { class: "soft small" }, summary),
      rows.length > 0 && details,
    ),
  );
}
