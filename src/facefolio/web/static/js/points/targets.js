/** What points are entered for: a stored face, a query, or a face that was missed in a stored photo. */

import { button } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { ask, notify } from "../lib/feedback.js";
import { get, patch, post, remove } from "../lib/http.js";
import { go, redraw } from "../lib/navigation.js";
import { refreshStatus } from "../lib/status.js";
import { fileName } from "../lib/words.js";
import { FACE_VIEW, image, uprightFace } from "../parts/scene.js";
import { facesIn, pictureOf } from "../parts/subject.js";
import { query, searchFor } from "../search/state.js";

/** @import { Face, FoundFace, XY } from "../lib/types.js" */
/** @import { Picture, Subject } from "../parts/subject.js" */

/**
 * @typedef {{toScene: DOMMatrix, draw: () => SVGElement, home: number[], title: string, face?: FoundFace,
 *   trouble?: string}} Scene
 * @typedef {Scene & {
 *   saveLabel: string,
 *   save: (points: XY[], traits: Record<string, string>, moved: boolean) => unknown,
 *   actions: (HTMLElement | false)[],
 * }} Target
 */

/** @param {Picture} picture @param {string} title @returns {Scene} */
const wholePicture = (picture, title) => ({
  toScene: new DOMMatrix(),
  draw: () => image(picture),
  home: [0, 0, ...picture.size],
  title,
});

/** @param {Subject} subject */
const closeUp = async (subject) => ({ ...(await uprightFace(subject)), home: FACE_VIEW });

/** @param {Subject} subject @param {File} file @param {boolean} afresh @returns {Promise<Target>} */
export async function queryTarget(subject, file, afresh) {
  const hasFace = !afresh && (subject.points || (await facesIn(file)).length);
  return {
    ...(hasFace ? await closeUp(subject) : wholePicture(await pictureOf(file), file.name)),
    saveLabel: "Search with these points",
    save(points, traits, moved) {
      const revised = {
        ...subject,
        points: moved ? points : subject.points,
        traits: { ...subject.traits, ...traits },
      };
      searchFor(revised, subject === query.subject ? query : {});
    },
    actions: [
      Boolean(hasFace) && button("Mark another face", () => (location.hash += "/afresh"), { look: "quiet" }),
    ],
  };
}

/** @param {number} faceId @returns {Promise<Target>} */
export async function storedTarget(faceId) {
  const scene = await closeUp({ faceId });
  /** @param {object} entered @param {string} done */
  async function enter(entered, done) {
    await patch(`/faces/${faceId}`, entered);
    redraw();
    notify(done);
  }
  return {
    ...scene,
    saveLabel: "Save",
    save: (points, traits, moved) =>
      enter(moved ? { points, traits } : { traits }, "Saved. Searches use it from now on."),
    actions: [
      button("Not a face", () => removeFace(faceId, scene.record?.photo_id ?? 0), {
        icon: "trash",
        look: "quiet danger",
      }),
      scene.face.entered &&
        button("Back to the found points", () => enter({ points: null }, "The found points are back."), {
          icon: "undo",
          look: "quiet",
        }),
    ],
  };
}

/** @param {number} photoId @param {number} page @returns {Promise<Target>} */
export async function missedTarget(photoId, page) {
  const [photo, picture] = await Promise.all([get(`/photos/${photoId}`), pictureOf(photoId, page, 6000)]);
  return {
    ...wholePicture(picture, fileName(photo.path)),
    saveLabel: "Add this face",
    async save(points, traits) {
      /** @type {Face} */
      const face = await post(`/photos/${photoId}/faces`, { points, page });
      await patch(`/faces/${face.id}`, { traits });
      await backToPhoto(photoId, page, "The face was added, and can be named and searched for.");
    },
    actions: [],
  };
}

/** @param {number} faceId @param {number} photoId */
async function removeFace(faceId, photoId) {
  const removed = await ask({
    title: "Remove this false face?",
    body: [
      h("p", {}, "It leaves the collection, with any name it has, and is not found again. The photo stays."),
    ],
    confirm: "Remove it",
    danger: true,
    submit: () => remove(`/faces/${faceId}`).then(() => true),
  });
  if (removed) await backToPhoto(photoId, 1, "The false face was removed.");
}

/** @param {number} photoId @param {number} page @param {string} done */
async function backToPhoto(photoId, page, done) {
  await refreshStatus();
  go("collection", "photos", photoId, page);
  notify(done);
}
