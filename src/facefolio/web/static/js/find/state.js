/** The question on the Find page, which is kept in its address. */

import { form } from "../lib/http.js";
import { address, amend, go, here } from "../lib/navigation.js";
import { asBeginnings } from "../lib/words.js";
import { fieldsOf, keyOf } from "../parts/subject.js";

/** @import { Subject } from "../parts/subject.js" */

export const FIRST_TEN = 10;
const MOST_FILTERS = 50; // That the gallery combines.

export function question() {
  const { params } = here();
  return {
    describe: params.get("describe") ?? "",
    text: params.get("text") ?? "",
    where: params.getAll("where"),
    /** Who was ruled out while there was no stored face to record it with: `person_id!=4` or `id!=7,8`. */
    out: params.getAll("out"),
    /** The questions that the user could not answer. */
    skip: params.getAll("skip"),
    method: params.get("method") ?? "best",
    by: params.get("by") ?? "person",
    top: Number(params.get("top")) || FIRST_TEN,
  };
}

/** Change the question, and search again. @param {Partial<ReturnType<typeof question>>} changes */
export function revise(changes) {
  amend(changes);
  dispatchEvent(new Event("question"));
}

/** @type {WeakMap<File, Map<number | undefined, {subject: Subject, out: string[]}>>} */
const left = new WeakMap();

/** The faces that were searched for before in a picture that is not kept, by number. @param {File} [file] */
export function facesLeftIn(file) {
  if (file && !left.has(file)) left.set(file, new Map());
  return file && left.get(file);
}

/**
 * Another face of the same picture. The question stays, and each face has its own rule-outs.
 * @param {Subject} subject @param {Subject} [from] the present one, with its number
 */
export function pickFace(subject, from) {
  const { describe, text, where, method, by } = question();
  if (from) facesLeftIn(from.file)?.set(from.face, { subject: from, out: question().out });
  const out = facesLeftIn(subject.file)?.get(subject.face)?.out;
  go(address("find", { face: keyOf(subject), describe, text, where, method, by, out }));
}

/** A first picture joins the words that were given. The next one starts afresh. @param {Subject} subject */
export function choosePicture(subject) {
  if (here().params.has("face")) go(address("find", { face: keyOf(subject) }));
  else pickFace(subject);
}

/** @param {Subject | undefined} subject */
export function isAsked(subject) {
  const { describe, text, where } = question();
  return Boolean(subject || describe || text || where.length);
}

export const ruledOut = (out = question().out) =>
  out.map((each) => each.split("!=")).map(([field, ids]) => ({ field, ids: ids.split(",").map(Number) }));

/** Where the filters would be too many, it is the further faces of a ruled-out stranger that come back. */
export function filters() {
  const { where, text } = question();
  const out = ruledOut().map(({ field, ids }) => ids.map((id) => `${field}!=${id}`));
  const needed = [...where, ...out.map(([first]) => first)];
  const further = out.flatMap((each) => each.slice(1)).filter((_, at) => needed.length + at < MOST_FILTERS);
  return { where: [...needed, ...further], text: asBeginnings(text) };
}

/** @param {Subject | undefined} subject */
export function searchForm(subject) {
  const { describe, method, by, top } = question();
  return form({ ...fieldsOf(subject), ...filters(), describe, method, by, top });
}
