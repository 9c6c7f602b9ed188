/**
 * The question on the Search page. It outlives the page, so that one can look at a candidate and come back.
 */

import { form } from "../lib/http.js";
import { go } from "../lib/navigation.js";
import { fieldsOf } from "../parts/subject.js";

/** @import { Subject } from "../parts/subject.js" */
/** @typedef {{where: string, label: string, ruledOut?: boolean, personId?: number | null}} Filter */

export const FIRST_TEN = 10;

const blank = () => ({
  subject: /** @type {Subject | undefined} */ (undefined),
  describe: "",
  text: "",
  filters: /** @type {Filter[]} */ ([]),
  skipped: /** @type {string[]} */ ([]),
  method: "best",
  by: "person",
  top: FIRST_TEN,
  /** The candidate that the keys act on. */
  active: 0,
});

export const query = blank();

/** Change the question. The list starts again at its top. @param {Partial<typeof query>} changes */
export function revise(changes) {
  Object.assign(query, { top: FIRST_TEN, active: 0 }, changes);
  dispatchEvent(new Event("query"));
}

/** What was ruled out for another picture says nothing of this one. @param {Subject | undefined} subject */
export const chooseSubject = (subject) =>
  revise({ subject, filters: query.filters.filter(({ ruledOut }) => !ruledOut) });

export const startAgain = () => revise(blank());

/** From another page. @param {Subject} subject @param {Partial<typeof query>} settings */
export function searchFor(subject, settings = {}) {
  revise({ ...blank(), ...settings, subject });
  go("search");
}

export const isRanked = () => Boolean(query.subject || query.describe);
export const isAsked = () => isRanked() || Boolean(query.text || query.filters.length);
export const filters = () => ({ where: query.filters.map(({ where }) => where), text: query.text });

export function searchForm() {
  const { subject, describe, method, by, top } = query;
  return form({ ...fieldsOf(subject), ...filters(), describe, method, by, top });
}
