/** The face that a page is about: a stored one, or one in a file that only the browser holds. */

import { button, select } from "../lib/controls.js";
import { set } from "../lib/dom.js";
import { notify } from "../lib/feedback.js";
import { form, get, post, Refusal, send, unlessMissing, url } from "../lib/http.js";
import { address, amend, go, leaving, param } from "../lib/navigation.js";
import { status } from "../lib/status.js";
import { dotted, fileName, nameOf } from "../lib/words.js";

/** @import { Box, Face, FoundFace, Photo, Portrait, XY } from "../lib/types.js" */
/**
 * @typedef {{record?: Face, file?: File, face?: number, sketch?: boolean, mirror?: boolean, points?: XY[],
 *   page?: number, traits?: Record<string, string>}} Subject
 * @typedef {{href: string, size: number[]}} Picture
 */

/**
 * Files cannot go into an address, so they get a key that lasts as long as the page is open.
 * @type {Map<Subject, string>}
 */
const unstored = new Map();

/** How an address names a subject. @param {Subject | undefined} subject */
export function keyOf(subject) {
  if (!subject?.file) return subject?.record ? String(subject.record.id) : "";
  if (!unstored.has(subject)) unstored.set(subject, `file-${crypto.randomUUID().slice(0, 8)}`);
  return String(unstored.get(subject));
}

/**
 * The subject that the address names. One that is no longer there is explained, and taken out of it.
 * @param {string} name @returns {Promise<Subject | undefined>}
 */
export async function subjectIn(name) {
  const [key, visit] = [param(name), leaving()];
  if (!key) return undefined;
  const isStored = /^[1-9]\d{0,8}$/.test(key);
  const record = isStored && (await get(`/faces/${key}`).catch(unlessMissing));
  const subject = record ? { record } : [...unstored].find(([, each]) => each === key)?.[0];
  if (!subject && !visit.aborted) {
    amend({ [name]: null });
    notify(
      isStored ? "That face is no longer in the collection." : "The picture was not kept, so give it again.",
    );
  }
  return subject;
}

/**
 * The form fields that name a subject, or one side of a pair.
 * @param {Subject | undefined} subject
 * @param {"a" | "b"} [side]
 */
export function fieldsOf({ file, record, points, traits = {}, ...plain } = {}, side) {
  if (file) checkSize(file);
  const fields = {
    ...plain,
    face_id: record?.id,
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

/** Every page reads a file this way first, so this is where a bad one is named. @param {File} file */
export async function facesIn(file) {
  const faces = found.get(file) ?? post("/find", form({ image: checkSize(file) }));
  found.set(file, faces);
  return /** @type {Promise<FoundFace[]>} */ (faces).catch((error) => {
    found.delete(file);
    if (!(error instanceof Refusal && error.status === 400)) throw error;
    const cause = error.message.replace(/\.$/, "");
    throw new Error(
      `${file.name} cannot be read (${cause}). Choose another file, or save this one as a JPEG.`,
    );
  });
}

/** The face with this number, by default the main one. @param {FoundFace[]} faces @param {number} [number] */
export const meant = (faces, number) => (number ? faces[number - 1] : faces.find(({ main }) => main));

/** @typedef {{box: Box, page: number, label: string, subject: Subject, chosen: boolean}} Choice */

/** All the faces in a subject's picture. @param {Subject} subject @returns {Promise<Choice[]>} */
export async function facesBeside({ record, file, face, sketch, points }) {
  if (file)
    return (await facesIn(file)).map(({ box, page }, index, all) => ({
      box,
      page,
      label: dotted(`Face ${index + 1}`, page > 1 && `page ${page}`),
      subject: { file, face: index + 1, sketch },
      chosen: all[index] === meant(all, face) && !points,
    }));
  /** @type {Photo} */
  const { faces } = await get(`/photos/${record?.photo_id}`);
  if (!faces.some(({ id }) => id === record?.id)) return []; // It was cropped or painted out.
  return faces.map((each, index) => ({
    box: each.box,
    page: each.page,
    label: dotted(`Face ${index + 1}`, each.page > 1 && `page ${each.page}`, nameOf(each)),
    subject: { record: each },
    chosen: each.id === record?.id,
  }));
}

/** A list to pick from, if there is a choice. @param {Choice[]} faces @param {(subject: Subject) => void} picked */
export function facePicker(faces, picked) {
  const chosen = faces.findIndex((face) => face.chosen);
  const labels = { ...faces.map(({ label }) => label), ...(chosen < 0 && { [-1]: "The face you marked" }) };
  const list = select(/** @type {any} */ (labels), String(chosen), (at) => picked(faces[Number(at)].subject));
  return faces.length > Number(chosen >= 0) && set(list, { "aria-label": "Which face" });
}

/** The way to Points and back, for a picture in which no face was found. @param {Subject | undefined} subject */
export const markButton = (subject) =>
  button("Mark the face", () => go(address("study/points", { face: keyOf(subject), back: location.hash })), {
    look: "primary",
    icon: "points",
  });

/** @param {Subject} subject @returns {Promise<Portrait>} */
export async function portraitOf(subject) {
  if (subject.file) await facesIn(subject.file);
  return post("/portrait", form(fieldsOf(subject)));
}

/** @param {Subject} subject */
export const titleOf = ({ file, record }) =>
  file?.name ?? (record && nameOf(record)) ?? fileName(record?.path ?? "");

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

/**
 * The picture that shows a subject. The photo of a missing face may now show someone else in its place.
 * @param {Subject} subject @param {number} page @param {number} [long_side]
 */
export async function pictureShowing({ file, record }, page, long_side) {
  if (record?.missing) throw new Error(`${record.path} is missing or no longer shows this face.`);
  return pictureOf(file ?? record?.photo_id ?? 0, page, long_side);
}
