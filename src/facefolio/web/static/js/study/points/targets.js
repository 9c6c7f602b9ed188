/** What points are entered for: a stored face, a query, or a face that was missed in a stored photo. */

import { button } from "../../lib/controls.js";
import { get } from "../../lib/http.js";
import { address, amended, go, goInstead, param, redraw, whileShown } from "../../lib/navigation.js";
import { saw } from "../../lib/seen.js";
import { news } from "../../lib/status.js";
import { fileName } from "../../lib/words.js";
import { decide, decideBy } from "../../parts/deciding.js";
import { removeFace } from "../../parts/naming.js";
import { photoAddress } from "../../parts/records.js";
import { FACE_VIEW, image, uprightFace } from "../../parts/scene.js";
import { facesIn, keyOf, meant, pictureOf } from "../../parts/subject.js";

/** @import { Face, FoundFace, XY } from "../../lib/types.js" */
/** @import { Seen } from "../../lib/seen.js" */
/** @import { Picture, Subject } from "../../parts/subject.js" */

/**
 * @typedef {{toScene: DOMMatrix, draw: () => SVGElement, home: number[], title: string, face?: FoundFace,
 *   trouble?: string}} Scene
 * @typedef {Scene & {
 *   saveLabel: string,
 *   seen?: Seen[],
 *   save: (points: XY[], traits: Record<string, string>, moved: boolean, seen?: Seen[]) => Promise<false | (() => void)>,
 *   actions: (HTMLElement | false)[],
 * }} Target If `save` has saved, it gives the way onward.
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

/** @param {Subject} subject @param {boolean} afresh @returns {Promise<Target>} */
export async function queryTarget(subject, afresh) {
  const file = /** @type {File} */ (subject.file);
  const found = meant(await facesIn(file), subject.face);
  const [hasFace, page] = [!afresh && Boolean(subject.points || found), subject.page ?? found?.page ?? 1];
  const back = param("back").startsWith("#/") ? param("back") : address("find", { face: keyOf(subject) });
  return {
    ...(hasFace ? await closeUp(subject) : wholePicture(await pictureOf(file, page), file.name)),
    saveLabel: back.startsWith(address("study")) ? "Compare with these points" : "Search with these points",
    async save(points, traits, moved) {
      const revised = {
        ...subject,
        ...(moved && { points, page }),
        traits: { ...subject.traits, ...traits },
      };
      return () => go(back.replace(keyOf(subject), keyOf(revised)));
    },
    actions: [hasFace && button("Mark another face", () => go(amended({ afresh: true })), { look: "quiet" })],
  };
}

/** @param {Face} record @returns {Promise<Target>} */
export async function storedTarget(record) {
  const scene = await closeUp({ record });
  const { id, photo_id, page } = record;
  async function remove() {
    if (await removeFace(record)) goInstead(address(`photos/${photo_id}`, { page }));
  }
  const shown = saw("points", id, { points: scene.face.points, traits: scene.face.traits });
  const revert = () =>
    decideBy("The found points are back.", `/faces/${id}`, { points: null, seen: shown }, "PATCH");
  const removal = button("Not a face", remove, { icon: "trash", look: "quiet danger" });
  // After the save or the undo that caused it has come to its end.
  whileShown(
    removal,
    news,
    "change",
    ({ detail: own }) => own && setTimeout(() => removal.isConnected && redraw()),
  );
  return {
    ...scene,
    saveLabel: "Save",
    seen: shown,
    save: async (points, traits, moved, seen) =>
      (await decideBy(
        "Saved. Searches use it from now on.",
        `/faces/${id}`,
        { ...(moved && { points }), traits, seen },
        "PATCH",
      )) && redraw,
    actions: [
      removal,
      button("Mark another face", () => go(address("study/points", { photo: photo_id, page })), {
        look: "quiet",
      }),
      scene.face.entered && button("Back to the found points", revert, { icon: "undo", look: "quiet" }),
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
      let face;
      const isAdded = await decide(async (write) => {
        face = await write(`/photos/${photoId}/faces`, { points, page });
        await write(`/faces/${face.id}`, { traits }, "PATCH");
        return "The face was added, and can be named and searched for.";
      });
      return isAdded && (() => go(photoAddress(face)));
    },
    actions: [],
  };
}
