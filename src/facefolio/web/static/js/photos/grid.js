/** A grid of photos, of which many can be edited at a time. */

import { button } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { ask } from "../lib/feedback.js";
import { listState, tileLink, virtualGrid } from "../lib/grid.js";
import { get } from "../lib/http.js";
import { remembered } from "../lib/memory.js";
import { leaving } from "../lib/navigation.js";
import { counted, dotted, fileName, remarksOn } from "../lib/words.js";
import { decideBy } from "../parts/deciding.js";
import { fieldsEditor, PHOTO_FIELDS } from "../parts/editing.js";
import { photoAddress, photoThumbnail } from "../parts/records.js";

/** @import { Fields } from "../lib/navigation.js" */
/** @import { Photo } from "../lib/types.js" */

/** The list that was last on show, which Previous and Next go through. */
const browsed = () => remembered("browsed", { query: /** @type {Fields} */ ({}) });

/** "1890 to 1902?" for a photo without a date of its own. @param {Photo} photo */
export function inferredDate({ date_bounds }) {
  const [first, last] = date_bounds ?? [];
  return first && last
    ? `${first} to ${last}`
    : first
      ? `${first} or later`
      : last
        ? `${last} or earlier`
        : "";
}

/** @param {Fields} query @param {() => HTMLElement} empty @param {number} [said] who is said to be in them */
export function photoGrid(query, empty, said) {
  browsed().query = query;
  return virtualGrid({
    path: "/photos",
    query,
    idOf: (/** @type {Photo} */ photo) => photo.photo_id,
    tile(photo) {
      const { path, faces, fields, missing, appears } = photo;
      const doubt = appears.find(({ person_id }) => person_id === said)?.certainty;
      const named = faces.filter(({ person }) => person).length;
      const who =
        faces.length === 1
          ? dotted(remarksOn(faces[0]), faces[0].person ?? "unnamed") // First, since a long name is cut off.
          : faces.length
            ? `${named} of ${faces.length} named`
            : "no face";
      return tileLink(
        photoAddress(photo),
        photoThumbnail(photo),
        fileName(path),
        dotted(doubt, missing && "missing", fields.date, who),
      );
    },
    empty,
    width: 170,
    selection: {
      hint: "Tick photos to edit many at a time.",
      actions: (photos) => [button("Edit these", () => askEdit(photos), { look: "primary", key: "E" })],
    },
  });
}

/** @param {number[]} photos */
function askEdit(photos) {
  const [editor, these] = [fieldsEditor({}, PHOTO_FIELDS), counted(photos.length, "photo")];
  return ask({
    title: `Edit ${these}`,
    about: photos,
    body: [
      h(
        "p",
        { class: "soft" },
        "What you fill in is set on each of them. What you leave empty stays as it is.",
      ),
      editor.element,
    ],
    confirm: "Save",
    submit: () =>
      decideBy(
        `Saved for ${these}.`,
        "/photos",
        { photos, fields: editor.changes(), seen: photos.flatMap((id) => editor.seen("photo", id)) },
        "PATCH",
      ),
  });
}

/** The photos before and after one, in the list that led to it, or else as they were added. @param {number} id */
export async function neighboursOf(id) {
  const { query } = browsed();
  const { ids } = listState("/photos", query);
  /** @param {Fields} asked @returns {Promise<number[]>} */
  const idsOf = async (asked) =>
    (await get("/photos", asked)).map((/** @type {Photo} */ photo) => photo.photo_id);
  if (ids.at(-1) === id) ids.push(...(await idsOf({ ...query, after: id, limit: 20 })));
  const order = ids.includes(id) ? ids : await idsOf({ where: `photo_id=${Math.max(1, id - 5)}..${id + 5}` });
  return [-1, 1].map((step) => /** @type {number | undefined} */ (order[order.indexOf(id) + step]));
}

const SIDE = /(?:(?:[ _.-]+|(?<=\d))(?:(v|verso|back|reverse)|r|recto|front|obverse))?\.[^./\\]*$/i;

/** Where no catalogue has linked two sides, their names may: card.jpg and card_back.jpg. @param {Photo} photo */
export async function otherSidesByName(photo) {
  const printOf = (/** @type {Photo} */ { path }) => path.replace(SIDE, "");
  const isBack = (/** @type {Photo} */ { path }) => Boolean(path.match(SIDE)?.[1]);
  const words = fileName(printOf(photo)).match(/[\p{L}\p{N}]+/gu);
  /** @type {Photo[]} */
  const alike = words ? await get("/photos", { text: `${words.join("-")}*`, limit: 200 }, leaving()) : [];
  return alike.filter((other) => printOf(other) === printOf(photo) && isBack(other) !== isBack(photo));
}
