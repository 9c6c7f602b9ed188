/** How a stored face and its record look, wherever they appear. */

import { div, h, styled } from "../lib/dom.js";
import { address } from "../lib/navigation.js";
import { fileName } from "../lib/words.js";

/** @import { Box, Face } from "../lib/types.js" */

/** @param {number} faceId */
export const thumbnailUrl = (faceId) => `/api/faces/${faceId}/thumbnail`;

/** @param {number} faceId */
export const thumbnail = (faceId, alt = "") =>
  h("img", { class: "thumb", loading: "lazy", src: thumbnailUrl(faceId), alt });

/** @param {string} text */
export const badge = (text, look = "") => h("span", { class: `badge ${look}` }, text);

/** @param {boolean} provisional */
export const provisionalBadge = (provisional) =>
  provisional &&
  h(
    "span",
    { class: "badge", title: "Taken from a folder or file name, and not yet confirmed" },
    "provisional",
  );

/** @param {{person: string | null, person_id: number | null}} named */
export const personLink = ({ person, person_id }) =>
  person_id
    ? h("a", { href: address("collection", "people", person_id) }, person)
    : h("span", { class: "soft" }, "Unnamed");

/** @param {Face} face */
export const photoLink = (face) =>
  h(
    "a",
    { href: address("collection", "photos", face.photo_id, face.page), title: face.path },
    fileName(face.path),
  );

/** @param {Record<string, string | null>} fields */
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
 * @param {{box: Box, number: number, chosen?: boolean, choose: () => void}[]} frames
 */
export function framedPhoto({ href, size: [width, height] }, alt, frames) {
  const buttons = frames.map(({ box: [x, y, w, tall], number, chosen, choose }) => {
    const frame = h(
      "button",
      { type: "button", "aria-label": `Face ${number}`, "aria-pressed": String(!!chosen), onclick: choose },
      h("span", {}, String(number)),
    );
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
