/** The ranked list. One candidate is active, and single keys act on it. */

import { button } from "../lib/controls.js";
import { div, h, isShortcut, set } from "../lib/dom.js";
import { go, whileShown } from "../lib/navigation.js";
import { badge, personLink, photoLink, provisionalBadge, recordList, thumbnail } from "../parts/records.js";
import { keyOf } from "../parts/subject.js";
import { confirm, ruleOut } from "./deciding.js";
import { query, searchFor } from "./state.js";

/** @import { Candidate, Face } from "../lib/types.js" */

/** @param {Candidate[]} candidates @param {Face} [own] the query's record, if it is stored */
export function candidateList(candidates, own) {
  const list = h(
    "ol",
    { class: "candidates" },
    candidates.map((candidate) => candidateRow(candidate, own)),
  );
  for (const [index, row] of [...list.children].entries()) {
    // Not on a mouse's focus: the row would grow under the pointer before the click lands.
    set(row, {
      onclick: () => activate(list, index),
      onfocusin: () => row.matches(":focus-visible, :has(:focus-visible)") && activate(list, index),
    });
  }
  activate(list, Math.min(query.active, candidates.length - 1));
  return list;
}

/** @param {Element} list @param {number} index */
function activate(list, index) {
  query.active = index;
  for (const [at, row] of [...list.children].entries()) row.ariaCurrent = at === index ? "true" : null;
}

/** @param {Element} list @param {number} index */
function goTo(list, index) {
  const row = list.children[index];
  if (!(row instanceof HTMLElement)) return;
  activate(list, index);
  row.focus();
}

/** @param {Candidate} candidate @param {Face} [own] */
function candidateRow(candidate, own) {
  const { subject } = query;
  const settled = Boolean(own?.person_id) && own?.person_id === candidate.person_id && !own?.provisional;
  const [standing, ...rest] = candidate.summary.split(". ");
  const title = h("h3", {}, personLink(candidate));
  const actions = div(
    "row actions",
    subject &&
      !settled &&
      button(subject.file ? "Keep and confirm" : "Confirm", () => confirm(candidate), {
        look: standing === "Strong" ? "primary" : "",
        key: "C",
      }),
    button("Rule out", () => ruleOut(candidate), { key: "X" }),
    subject && button("Compare", () => go("compare", keyOf(subject), candidate.id), { key: "V" }),
    !subject && button("Search with this face", () => searchFor({ faceId: candidate.id }), { key: "S" }),
  );
  return h(
    "li",
    { tabindex: 0 },
    h("span", { class: "rank" }, String(candidate.rank)),
    thumbnail(candidate.id, `Candidate ${candidate.rank}`),
    div(
      "stack tight grow",
      div(
        "row",
        title,
        standing && badge(standing, standing.toLowerCase()),
        settled && badge("Confirmed", "strong"),
        provisionalBadge(candidate.provisional),
        candidate.marks.map((mark) => badge(mark, "outlined")),
        div("small clipped file", photoLink(candidate)),
      ),
      rest.length > 0 && h("p", { class: "soft small" }, rest.join(". ")),
      recordList(candidate.profile),
      actions,
    ),
  );
}

/** @type {Record<string, number | undefined>} */
const STEPS = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };

/** @param {HTMLElement} results */
export function listenForKeys(results) {
  /** @param {KeyboardEvent} event */
  function pressed(event) {
    const list = results.querySelector("ol");
    if (!list || !isShortcut(event) || results.classList.contains("stale")) return;
    const step = STEPS[event.key];
    const buttons = [...list.children[query.active].querySelectorAll("button")];
    const action = buttons.find((each) => each.ariaKeyShortcuts === event.key.toUpperCase());
    if (step) goTo(list, query.active + step);
    else if (action && !event.repeat) action.click();
    else return;
    event.preventDefault();
  }
  whileShown(results, document, "keydown", pressed);
}
