/** How a stored face and its record look, wherever they appear. */

import { button, menu } from "../lib/controls.js";
import { div, h, styled } from "../lib/dom.js";
import { url } from "../lib/http.js";
import { icon } from "../lib/icons.js";
import { address, go } from "../lib/navigation.js";
import { fileName } from "../lib/words.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Box } from "../lib/types.js" */

/** @param {number} faceId */
export const thumbnail = (faceId, alt = "") =>
  h("img", { class: "thumb", loading: "lazy", src: url(`/faces/${faceId}/thumbnail`), alt });

/** @param {{face_id?: number | null}} person */
export const portrait = ({ face_id }) => (face_id ? thumbnail(face_id) : div("thumb blank", icon("person")));

/** @typedef {{photo_id: number, path: string, id?: number | null, missing?: boolean, faces?: {id: number}[]}} Place A face, or a whole photo. */

/** A whole photo, small. If its file is out of reach, a face shows instead. @param {Place} place */
export function photoThumbnail({ photo_id, id, missing, faces }) {
  const faceId = id ?? faces?.[0]?.id;
  const standIn = () => (faceId ? thumbnail(faceId) : div("thumb blank", icon("photo")));
  if (missing) return standIn();
  const src = url(`/photos/${photo_id}/picture`, { long_side: 400 });
  const picture = h("img", { class: "thumb whole", loading: "lazy", alt: "", src });
  picture.onerror = () => picture.replaceWith(standIn());
  return picture;
}

/** @param {Place} place */
export const photoAddress = ({ photo_id, id }) => address(`photos/${photo_id}`, { face: id });

/** The face or the photo, as a link to the photo. @param {Place} place */
export const pictureLink = (place) =>
  h(
    "a",
    {
      href: photoAddress(place),
      class: "picture-link",
      "aria-label": fileName(place.path),
      title: fileName(place.path),
    },
    place.id ? thumbnail(place.id) : photoThumbnail(place),
  );

/** The ways from any face to Find and Study. @param {string | number} face its id, or a subject's key */
const studyButtons = (face) => [
  button("Find this face", () => go(address("find", { face })), { icon: "search" }),
  button("Compare", () => go(address("study/compare", { face })), { icon: "compare" }),
  button("Points", () => go(address("study/points", { face })), { icon: "points" }),
  button("How it works", () => go(address("study/how", { face })), { icon: "fit" }),
];

/** @param {string | number} face @param {Child[]} more */
export const faceMenu = (face, ...more) => menu("More for this face", [...more, ...studyButtons(face)]);

/** @param {string} text */
export const badge = (text, look = "") => h("span", { class: `badge ${look}` }, text);

/** How far a name can be trusted. @param {{provisional?: boolean, certainty?: string | null}} named */
export const nameBadges = ({ provisional, certainty }) => [
  provisional &&
    h(
      "span",
      { class: "badge", title: "Taken from a folder or file name, and not yet confirmed" },
      "provisional",
    ),
  certainty && badge(certainty),
];

/** @param {{person: string | null, person_id: number | null}} named */
export const personLink = ({ person, person_id }) =>
  person_id
    ? h("a", { href: address(`people/${person_id}`) }, person)
    : h("span", { class: "soft" }, "Unnamed");

/** The same with its doubts. @param {Parameters<typeof personLink>[0] & Parameters<typeof nameBadges>[0]} named */
export const namedLink = (named) =>
  h(
    "span",
    {},
    personLink(named),
    nameBadges(named).flatMap((each) => (each ? [" ", each] : [])),
  );

/** @param {Place} face */
export const photoLink = (face) =>
  h("a", { href: photoAddress(face), title: face.path }, fileName(face.path));

/** @param {Record<string, Child>} fields */
export function recordList(fields) {
  const filled = Object.entries(fields).filter(([, value]) => value);
  return (
    filled.length > 0 &&
    h(
      "dl",
      { class: "record" },
      filled.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
    )
  );
}

/**
 * A whole photo, with a numbered frame round each face.
 * @param {import("./subject.js").Picture} picture @param {string} alt
 * @param {{box: Box, number: number, chosen?: boolean, choose?: () => void}[]} frames
 */
export function framedPhoto({ href, size: [width, height] }, alt, frames) {
  const buttons = frames.map(({ box: [x, y, w, tall], number, chosen, choose }) => {
    const label = h("span", {}, String(number));
    const frame = choose
      ? h(
          "button",
          {
            type: "button",
            class: "frame",
            "aria-label": `Face ${number}`,
            "aria-pressed": String(!!chosen),
            onclick: choose,
          },
          label,
        )
      : div("frame", label);
    return styled(frame, {
      left: `${(100 * x) / width}%`,
      top: `${(100 * y) / height}%`,
      width: `${(100 * w) / width}%`,
      height: `${(100 * tall) / height}%`,
    });
  });
  return div(
    "framed-ground",
    styled(div("framed", h("img", { src: href, alt }), buttons), { "--ratio": width / height }),
  );
}
