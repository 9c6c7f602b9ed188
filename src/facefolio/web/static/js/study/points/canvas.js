/** The picture with its marks and cross-hair, and the magnifier. */

import { button, toggle } from "../../lib/controls.js";
import { div, fill, set, svg } from "../../lib/dom.js";
import { ARROWS, isShortcut } from "../../lib/keys.js";
import { moved, only, pen } from "../../parts/scene.js";
import { screenPixel, viewer, within } from "../../parts/viewer.js";
import { POINTS } from "./drawings.js";

/** @import { XY } from "../../lib/types.js" */

const MAGNIFIED = 14; // The magnifier shows this fraction of the view.
const LABEL = "The picture. Arrow keys move the cross-hair, Enter fixes the point, and A to G choose one.";

/** @param {XY} centre @param {number} gap @param {number} reach */
function crossHair([x, y], gap, reach) {
  const d = Object.values(ARROWS)
    .map(([dx, dy] = [0, 0]) => `M${x + dx * gap} ${y + dy * gap}l${dx * reach} ${dy * reach}`)
    .join("");
  return [svg("path", { class: "cross under", d }), svg("path", { class: "cross", d })];
}

/**
 * @param {import("./entry.js").Entry} entry @param {import("../../parts/viewer.js").View} view
 * @param {{toScene: DOMMatrix, draw: () => SVGElement}} scene
 */
export function pointCanvas(entry, view, { toScene, draw }) {
  const [mark, toPicture] = [pen(toScene), toScene.inverse()];
  const [marks, lensMarks] = [svg("g", { class: "marks" }), svg("g", { class: "marks" })];
  /** @param {{x: number, y: number}} screen @returns {XY} */
  function inScene(screen) {
    const { x, y } = within(frame, screen);
    return [x, y];
  }
  const frame = viewer(view, LABEL, [draw(), marks], (tap) => entry.fix(moved(toPicture, inScene(tap))));
  const lens = svg("svg", { class: "lens", role: "img", "aria-label": "Magnifier" }, draw(), lensMarks);
  let linesShown = true;

  /** @param {XY} centre */
  function magnify(centre) {
    const reach = Math.min(view.box[2], view.box[3]) / MAGNIFIED;
    set(lens, { viewBox: [centre[0] - reach, centre[1] - reach, 2 * reach, 2 * reach].join(" ") });
    fill(lensMarks, crossHair(centre, reach / 12, reach));
  }

  function redraw() {
    const { figure, points, cursor, current } = entry;
    const placed = Object.fromEntries(
      points.flatMap((point, index) => (point ? [[POINTS[index].letter, point]] : [])),
    );
    const aim = cursor && moved(toScene, cursor);
    fill(
      marks,
      linesShown &&
        figure && [
          mark.lines(figure.guides, "line"),
          mark.lines(figure.lines, "curve"),
          mark.dots(only(figure.points, "RSHM"), { labelled: true, derived: true }),
        ],
      mark.dots(placed, { labelled: true }),
      aim && crossHair(aim, 7 * screenPixel(frame), 16 * screenPixel(frame)),
    );
    frame.classList.toggle("aiming", current !== null);
    magnify(aim ?? [view.centre.x, view.centre.y]);
  }
  entry.addEventListener("change", redraw);
  view.addEventListener("change", redraw);
  new ResizeObserver(redraw).observe(frame);
  frame.addEventListener("pointermove", (event) => magnify(inScene(event)));
  frame.addEventListener("pointerleave", redraw);

  /** @param {string} arrow @param {number} pixels on the screen */
  function nudge(arrow, pixels) {
    if (!entry.cursor) return;
    const [[x, y], [dx, dy] = [0, 0], step] = [
      moved(toScene, entry.cursor),
      ARROWS[arrow],
      pixels * screenPixel(frame),
    ];
    entry.move(moved(toPicture, [x + dx * step, y + dy * step]));
  }

  /** @param {KeyboardEvent} event */
  function pressed(event) {
    if (!isShortcut(event)) return;
    const chosen = POINTS.findIndex(({ letter }) => letter === event.key.toUpperCase());
    if (chosen >= 0) entry.pick(chosen);
    else if (entry.current === null) return;
    else if (event.key in ARROWS) nudge(event.key, event.shiftKey ? 10 : 1);
    else if (event.key === "Escape") entry.pick(null);
    else return;
    frame.focus({ preventScroll: true }); // So that Enter fixes the point.
    event.preventDefault();
  }

  const signs = { ArrowLeft: "←", ArrowUp: "↑", ArrowDown: "↓", ArrowRight: "→" };
  const nudges = Object.entries(signs).map(([arrow, sign]) =>
    set(
      button(sign, () => nudge(arrow, 2), { look: "quiet", repeats: true }),
      { "aria-label": `Nudge ${arrow.slice(5).toLowerCase()}` },
    ),
  );
  const lines = toggle("Construction lines", linesShown, (on) => {
    linesShown = on;
    redraw();
  });
  return { frame, lens, nudges: div("row nudges", nudges), lines, pressed };
}
