/** Pictures and marks as SVG. The server says where everything lies; this only draws it. */

import { svg } from "../lib/dom.js";
import { messageOf } from "../lib/feedback.js";
import { pictureShowing, portraitOf, titleOf } from "./subject.js";

/** @import { XY } from "../lib/types.js" */
/** @import { Picture, Subject } from "./subject.js" */

const CROP = 256;
export const FACE_VIEW = [0, 0, CROP, CROP];

/** Pixel centres lie on whole numbers. @param {Picture} picture @param {DOMMatrix} [place] */
export function image({ href, size: [width, height] }, place) {
  return svg("image", {
    href,
    x: -0.5,
    y: -0.5,
    width,
    height,
    preserveAspectRatio: "none",
    transform: place?.toString(),
  });
}

/**
 * A face turned upright, at the size and place that all faces share. Without its photo, the stored crop
 * shows.
 * @param {Subject} subject
 */
export async function uprightFace(subject) {
  const { face, to_picture, crop } = await portraitOf(subject);
  const toScene = new DOMMatrix(to_picture).inverse();
  let trouble = "";
  const picture = await pictureShowing(subject, face.page).catch(
    (error) => void (trouble = messageOf(error)),
  );
  const draw = () => (picture ? image(picture, toScene) : image({ href: crop, size: [CROP, CROP] }));
  return { face, title: titleOf(subject), trouble, toScene, draw };
}

/** @typedef {Awaited<ReturnType<typeof uprightFace>>} UprightFace */

/** @param {DOMMatrix} matrix @param {XY} point @returns {XY} */
export function moved(matrix, point) {
  const { x, y } = matrix.transformPoint(new DOMPoint(...point));
  return [x, y];
}

/** Ways to mark things that are given in picture pixels. @param {DOMMatrix} toScene */
export function pen(toScene) {
  /** @param {XY} point */
  const at = (point) => moved(toScene, point).join(" ");
  return {
    /** @param {Record<string, XY[]>} curves */
    curves: (curves) =>
      svg("path", {
        class: "curve",
        d: Object.values(curves)
          .map(([start, ...rest]) => `M${at(start)}C${rest.map(at)}`)
          .join(""),
      }),

    /** @param {Record<string, XY[]>} segments @param {"curve" | "line"} look */
    lines: (segments, look) =>
      svg("path", {
        class: look,
        d: Object.values(segments)
          .map((ends) => `M${ends.map(at)}`)
          .join(""),
      }),

    /** @param {Record<string, XY>} points @param {{labelled?: boolean, derived?: boolean}} options */
    dots(points, { labelled, derived } = {}) {
      const d = Object.values(points)
        .map((point) => `M${at(point)}h.001`)
        .join("");
      const labels = Object.entries(labelled ? points : {}).map(([name, point]) => {
        const [x, y] = moved(toScene, point);
        return svg("text", { x, y }, name);
      });
      return svg(
        "g",
        { class: derived && "derived" },
        svg("path", { class: "halo", d }),
        svg("path", { class: "dot", d }),
        labels,
      );
    },
  };
}

/** @template T @param {Record<string, T>} named @param {Iterable<string>} names */
export const only = (named, names) => Object.fromEntries([...names].map((name) => [name, named[name]]));
