/** The face that a page is about: a stored one, or one in a file that only the browser holds. */

import { form, get, post, send, url } from "../lib/http.js";
import { leaving } from "../lib/navigation.js";
import { status } from "../lib/status.js";
import { fileName } from "../lib/words.js";

/** @import { Face, FoundFace, Portrait, XY } from "../lib/types.js" */
/**
 * @typedef {{faceId?: number, file?: File, face?: number, sketch?: boolean, points?: XY[], traits?:
 *   Record<string, string>}} Subject
 */
/** @typedef {{href: string, size: number[]}} Picture */

/**
 * Files cannot go into an address, so they get a key that lasts as long as the page is open.
 * @type {Subject[]}
 */
const unstored = [];

/** @param {Subject | undefined} subject */
export function keyOf(subject) {
  if (!subject?.file) return String(subject?.faceId ?? "none");
  if (!unstored.includes(subject)) unstored.push(subject);
  return `file-${unstored.indexOf(subject)}`;
}

/** @param {string} key @returns {Subject | undefined} */
export const subjectAt = (key) =>
  Number(key) ? { faceId: Number(key) } : unstored[Number(key.match(/^file-(\d+)$/)?.[1])];

/**
 * The form fields that name a subject, or one side of a pair.
 * @param {Subject | undefined} subject
 * @param {"a" | "b"} [side]
 */
export function fieldsOf({ file, faceId, face, sketch, points, traits = {} } = {}, side) {
  if (file) checkSize(file);
  const fields = {
    face_id: faceId,
    face,
    sketch,
    points: points?.flat(),
    traits: Object.entries(traits).map((pair) => pair.join("=")),
  };
  const named = Object.entries(fields).map(
    ([name, value]) => /** @type {const} */ ([side ? `${side}_${name}` : name, value]),
  );
  return { [side ?? "image"]: file, ...Object.fromEntries(named) };
}

/**
 * The server would refuse it too, but a browser hides an answer that comes in the middle of an upload.
 * @param {File} file
 */
export function checkSize(file) {
  if (file.size > status.max_upload)
    throw new Error(`${file.name} is over the upload limit of ${status.max_upload / 2 ** 20} MiB.`);
  return file;
}

/** @type {WeakMap<File, Promise<FoundFace[]>>} */
const found = new WeakMap();

/** @param {File} file @returns {Promise<FoundFace[]>} */
export function facesIn(file) {
  const faces = found.get(file) ?? post("/find", form({ image: checkSize(file) }));
  found.set(file, faces);
  faces.catch(() => found.delete(file));
  return faces;
}

/** The options of a list from which one of a picture's faces is picked. @param {FoundFace[]} faces */
export function faceNumbers(faces) {
  return Object.fromEntries(
    faces.map(({ page }, index) => [
      index + 1,
      `Face ${index + 1} of ${faces.length}${page > 1 ? `, page ${page}` : ""}`,
    ]),
  );
}

/** @param {Subject} subject @returns {Promise<Portrait>} */
export const portraitOf = (subject) => post("/portrait", form(fieldsOf(subject)));

/** @param {Subject} subject @returns {Promise<Face | undefined>} */
export const recordOf = async ({ faceId }) => faceId && get(`/faces/${faceId}`);

/** @param {Subject} subject @param {Face} [record] */
export const titleOf = ({ file }, record) => file?.name ?? record?.person ?? fileName(record?.path ?? "");

/**
 * A page of a file, or of a stored photo, in a form that every browser shows.
 * @param {File | number} photo
 * @returns {Promise<Picture>}
 */
export async function pictureOf(photo, page = 1, long_side = 3000) {
  const response = await (photo instanceof File
    ? send("POST", url("/preview", { page, long_side }), form({ image: checkSize(photo) }))
    : send("GET", url(`/photos/${photo}/picture`, { page, long_side })));
  const href = URL.createObjectURL(await response.blob());
  leaving().addEventListener("abort", () => URL.revokeObjectURL(href));
  return { href, size: String(response.headers.get("Picture-Size")).split("x").map(Number) };
}
