/** The tabs that list people, photos and unnamed faces. */

import { afterTyping, button } from "../lib/controls.js";
import { div, fill, h } from "../lib/dom.js";
import { emptyState } from "../lib/feedback.js";
import { get, url } from "../lib/http.js";
import { icon } from "../lib/icons.js";
import { address, go } from "../lib/navigation.js";
import { counted, dotted, fileName } from "../lib/words.js";
import { thumbnail, thumbnailUrl } from "../parts/records.js";
import { faceGrid } from "./faces.js";
import { caption, virtualGrid } from "./grid.js";

/** @import { Person, Photo } from "../lib/types.js" */

/**
 * What was typed in each tab, for when the user comes back to it.
 * @type {Record<string, string | undefined>}
 */
const typed = {};

/** A list under a search field. @param {string} label @param {(text: string) => HTMLElement} list */
function searchable(label, list) {
  const region = div("", list(typed[label] ?? ""));
  const oninput = afterTyping(() => fill(region, list((typed[label] = input.value.trim()))));
  const input = h("input", {
    type: "search",
    class: "finder",
    value: typed[label],
    placeholder: label,
    "aria-label": label,
    oninput,
  });
  return div("page", input, region);
}

/** @param {string} text */
const nothingFits = (text) => emptyState("search", "Nothing fits", `No record has the words “${text}”.`);

export function peopleTab() {
  const start = () => button("See the unnamed groups", () => go("collection", "groups"), { look: "primary" });
  // Most people of a family tree are in no photo. They show once they are looked for.
  return searchable("Find a person", (text) =>
    virtualGrid({
      fetchPage: (/** @type {Person[]} */ known, limit) =>
        get("/people", { text, with_photos: !text, limit, after: known.at(-1)?.person_id }),
      tile: ({ person, person_id, face_id, faces, provisional, fields }) =>
        h(
          "a",
          { class: "tile", href: address("collection", "people", person_id) },
          face_id ? thumbnail(face_id) : div("thumb blank", icon("people")),
          caption(
            person,
            dotted(
              counted(faces, "face"),
              provisional && "provisional",
              !faces && fields.born && `born ${fields.born}`,
            ),
          ),
        ),
      empty: () =>
        text
          ? nothingFits(text)
          : emptyState(
              "people",
              "Nobody in a photo has a name yet",
              "Faces that look alike are gathered into groups, so that each person is named only once. " +
                "People from a family tree are found by typing their name.",
              start(),
            ),
    }),
  );
}

export function photosTab() {
  return searchable("Find a photo by its record or folder", (text) =>
    photoGrid({ text }, () => nothingFits(text)),
  );
}

/** @param {{text?: string, where?: string}} filters @param {() => HTMLElement} empty */
export function photoGrid(filters, empty) {
  return virtualGrid({
    fetchPage: (/** @type {Photo[]} */ known, limit) =>
      get("/photos", { ...filters, limit, after: known.at(-1)?.photo_id }),
    tile: photoTile,
    empty,
    width: 170,
    grows: true,
  });
}

/** @param {Photo} photo */
function photoTile({ photo_id, path, faces, fields, missing }) {
  const picture = h("img", {
    class: "thumb whole",
    loading: "lazy",
    alt: "",
    src: url(`/photos/${photo_id}/picture`, { long_side: 400 }),
  });
  // The photo's disk may be unplugged, but the faces are in the gallery.
  picture.addEventListener(
    "error",
    () => faces.length && picture.isConnected && (picture.src = thumbnailUrl(faces[0].id)),
    { once: true },
  );
  const detail = dotted(
    missing && "missing",
    faces.length ? counted(faces.length, "face") : "no face",
    fields.date,
  );
  return h(
    "a",
    { class: "tile", href: address("collection", "photos", photo_id) },
    picture,
    caption(fileName(path), detail),
  );
}

export function unnamedTab() {
  return searchable("Find a face by its record or folder", (text) =>
    faceGrid({ where: "person=", text }, () =>
      text
        ? nothingFits(text)
        : emptyState("check", "Every face has a name", "New photos will bring new faces here."),
    ),
  );
}
