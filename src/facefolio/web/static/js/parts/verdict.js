/** The verdict and the method, as Search and Compare show them. */

import { field, select } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { status } from "../lib/status.js";
import { capitalised } from "../lib/words.js";

/** @type {Record<string, string | undefined>} */
const METHOD_NAMES = {
  best: "Best available",
  embedding: "Neural descriptor",
  edges: "Edges",
  geometry: "Measurements",
  curves: "Curves",
  "geometry-1993": "Seven points, as in 1993",
  "curves-2004": "Bezier curves, as in 2004",
};

/** @param {string} method */
export const methodName = (method) => METHOD_NAMES[method] ?? capitalised(method);

/** @param {string} chosen @param {(method: string) => void} changed */
export function methodField(chosen, changed) {
  return field(
    "Method",
    select(Object.fromEntries(status.methods.map((method) => [method, methodName(method)])), chosen, changed),
  );
}

/**
 * The server's own sentence. What it says before a colon becomes the headline.
 * @param {{verdict: string, summary: string, caution: string | null}} result
 * @param {import("../lib/dom.js").Child[]} more
 */
export function verdictPanel({ verdict, summary, caution }, ...more) {
  const [, headline, rest] = summary.match(/^(.*?)[:.](?: (.*))?$/s) ?? ["", summary];
  return h(
    "section",
    { class: `verdict ${verdict}`, role: "status" },
    h("h2", {}, headline),
    h("p", {}, [capitalised(rest ?? ""), caution].join(" ")),
    more,
  );
}
