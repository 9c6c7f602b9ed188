/** The ranked list. One candidate is active, and single keys act on it. */

import { button } from "../lib/controls.js";
import { div, h, set } from "../lib/dom.js";
import { isShortcut } from "../lib/keys.js";
import { remembered } from "../lib/memory.js";
import { address, go, param, whileShown } from "../lib/navigation.js";
import { counted } from "../lib/words.js";
import {
  badge,
  faceMenu,
  nameBadges,
  personLink,
  photoLink,
  recordList,
  thumbnail,
} from "../parts/records.js";
import { doubtOf } from "../parts/naming.js";
import { keyOf } from "../parts/subject.js";
import { confirm, ruleOut } from "./deciding.js";

/** @import { Candidate } from "../lib/types.js" */
/** @import { Query } from "./deciding.js" */

const MORE_SHOWN = 8;

/** The active candidate, and its place for when it has left the list. */
const active = () => remembered(`candidate ${param("face")}`, { id: 0, index: 0 });

/** @param {Candidate[]} candidates @param {Query} query */
export function candidateList(candidates, query) {
  const rows = candidates.map((candidate) => candidateRow(candidate, query));
  /** @param {number} index */
  function activate(index) {
    for (const [at, row] of rows.entries()) set(row, { "aria-current": at === index && "true" });
  }
  for (const [index, row] of rows.entries()) {
    const choose = () => activate(Object.assign(active(), { id: candidates[index].id, index }).index);
    // Not on a mouse's focus: the row would grow under the pointer before the click lands.
    set(row, {
      onclick: choose,
      onfocusin: () => row.matches(":focus-visible, :has(:focus-visible)") && choose(),
    });
  }
  const known = candidates.findIndex(({ id }) => id === active().id);
  activate(known >= 0 ? known : Math.min(active().index, rows.length - 1));
  return h("ol", { class: "candidates" }, rows);
}

/** @param {Candidate} candidate @param {Query} query */
function candidateRow(candidate, query) {
  const { subject, own } = query;
  const isSame = own?.person_id && own.person_id === candidate.person_id && !own.provisional;
  const isSure = isSame && !doubtOf(own);
  const settled = Boolean(isSure || (isSame && doubtOf(candidate)));
  const [standing, ...rest] = candidate.summary.split(". ");
  const more = candidate.more.slice(0, MORE_SHOWN);
  const actions = div(
    "row actions",
    // It stays once it is settled, so that the buttons beside it do not move under the pointer.
    subject &&
      button(own ? "Confirm" : "Keep and confirm", () => confirm(query, candidate), {
        look: candidate.strong ? "primary" : "",
        key: "C",
        disabled: settled,
      }),
    button(subject ? "Rule out" : "Hide", () => ruleOut(query, candidate, [candidate.id, ...more]), {
      key: "X",
    }),
    subject
      ? button("Compare", () => go(address("study/compare", { face: keyOf(subject), other: candidate.id })), {
          key: "V",
        })
      : button("Find this face", () => go(address("find", { face: candidate.id })), { key: "F" }),
    faceMenu(candidate.id),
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
        h("h3", {}, personLink(candidate)),
        standing && badge(standing, candidate.strong ? "strong" : ""),
        candidate.resembles &&
          h("span", { class: "soft small" }, "perhaps ", personLink(candidate.resembles)),
        Boolean(isSure) && badge("Confirmed", "strong"),
        nameBadges({ ...candidate, certainty: doubtOf(candidate) }),
        candidate.marks.map((mark) => badge(mark, "outlined")),
        div("small clipped file", photoLink(candidate)),
      ),
      rest.length > 0 && h("p", { class: "soft small" }, rest.join(". ")),
      candidate.forbidden &&
        !candidate.summary.includes(candidate.forbidden) &&
        h("p", { class: "note" }, candidate.forbidden),
      recordList(candidate.profile),
      more.length > 0 &&
        div(
          "row strip",
          more.map((id) => thumbnail(id)),
          h(
            "span",
            { class: "soft small" },
            `and ${counted(candidate.more.length, "more photo")} in this search`,
          ),
        ),
      actions,
    ),
  );
}

/** @param {HTMLElement} results */
export function listenForKeys(results) {
  whileShown(results, document, "keydown", (/** @type {KeyboardEvent} */ event) => {
    const row = results.querySelector(".candidates > [aria-current]");
    const [after, before] = [row?.nextElementSibling, row?.previousElementSibling];
    const next = { ArrowDown: after, j: after, ArrowUp: before, k: before }[event.key];
    if (!isShortcut(event) || !(next instanceof HTMLElement)) return;
    next.click();
    next.focus();
    event.preventDefault();
  });
}
