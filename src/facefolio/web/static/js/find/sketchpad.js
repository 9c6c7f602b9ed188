/** A sheet to draw a face on. The faint guide is not part of the drawing. */

import { button, segments } from "../lib/controls.js";
import { div, h } from "../lib/dom.js";
import { ask } from "../lib/feedback.js";
import { remembered } from "../lib/memory.js";
import { canvasFile } from "../parts/camera.js";

const [WIDTH, HEIGHT] = [600, 700];
const TOOLS = {
  pen: { colour: "#1c1c1c", width: 4 },
  shade: { colour: "#00000030", width: 24 },
  eraser: { colour: "#fff", width: 32 },
};
const GUIDE = "M300 90a190 260 0 1 0 .1 0M120 330h360M250 450h100M220 510h160M300 100v500";

/** Remembered, so that a sketch can be refined between searches. */
const sketch = () =>
  remembered("sketch", { strokes: /** @type {{path: string, colour: string, width: number}[]} */ ([]) });

/** @param {HTMLCanvasElement} canvas @param {boolean} guided */
function paint(canvas, guided) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  Object.assign(pen, { fillStyle: "#fff", lineCap: "round", lineJoin: "round" }).fillRect(
    0,
    0,
    WIDTH,
    HEIGHT,
  );
  const guide = { path: guided ? GUIDE : "", colour: "#1f5b5430", width: 1.5 };
  for (const { path, colour, width } of [...sketch().strokes, guide])
    Object.assign(pen, { strokeStyle: colour, lineWidth: width }).stroke(new Path2D(path));
  return canvas;
}

export function drawSketch() {
  const size = { width: WIDTH, height: HEIGHT };
  const canvas = paint(
    h("canvas", { class: "sketchpad", role: "img", "aria-label": "Sketch pad", ...size }),
    true,
  );
  const { strokes } = sketch();
  let tool = TOOLS.pen;

  /** @param {PointerEvent} event */
  function extend(event) {
    const scale = WIDTH / canvas.clientWidth;
    const stroke = strokes[strokes.length - 1];
    const place = [event.offsetX, event.offsetY].map((offset) => (offset * scale).toFixed(1));
    stroke.path += stroke.path ? `L${place}` : `M${place}L${place}`;
    paint(canvas, true);
  }
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    strokes.push({ path: "", ...tool });
    extend(event);
  });
  canvas.addEventListener(
    "pointermove",
    (event) => canvas.hasPointerCapture(event.pointerId) && extend(event),
  );

  /** @param {number} count */
  function takeBack(count) {
    strokes.splice(-count);
    paint(canvas, true);
  }
  const tools = div(
    "row",
    segments("Tool", { pen: "Pen", shade: "Shade", eraser: "Eraser" }, "pen", (name) => (tool = TOOLS[name])),
    div("grow"),
    button("Undo", () => takeBack(1), { icon: "undo", look: "quiet", repeats: true }),
    button("Clear", () => takeBack(strokes.length), { look: "quiet" }),
  );
  return ask({
    title: "Draw the face",
    body: [tools, canvas],
    confirm: "Search with this sketch",
    submit: async () => {
      if (!strokes.length) throw new Error("Draw the outline, eyes, brows, nose and mouth first.");
      return canvasFile(paint(h("canvas", size), false), "Sketch.png", "image/png");
    },
  });
}
