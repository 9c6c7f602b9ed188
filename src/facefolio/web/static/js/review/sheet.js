/** A sheet of faces, each of which is ticked, struck or left open, by click or by key. */

import { button } from "../lib/controls.js";
import { div, h, set } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { ARROWS, isShortcut } from "../lib/keys.js";
import { remembered } from "../lib/memory.js";
import { whileShown } from "../lib/navigation.js";
import { fileName } from "../lib/words.js";
import { thumbnail } from "../parts/records.js";

/** @import { Face } from "../lib/types.js" */
/** @typedef {"yes" | "no" | "open"} Mark */

const CHECKED = { yes: "true", no: "false", open: "mixed" };
/** @type {Record<string, Mark | undefined>} */
const MARK_KEYS = { y: "yes", x: "no", u: "open" };

/**
 * @template {Face} Shown
 * @param {string} key under which the marks are remembered
 * @param {{title: string, lead?: string, faces: Shown[], initial: Mark}[]} sections
 * @param {{looked: (face: Shown) => void, marked: (yes: number[], no: number[]) => void}} listeners
 */
export function faceSheet(key, sections, { looked, marked }) {
  const state = remembered(`sheet ${key}`, {
    cursor: 0,
    marks: /** @type {Record<number, Mark | undefined>} */ ({}),
  });
  const entries = sections.flatMap((section) =>
    section.faces.map((face) => {
      const tile = h(
        "button",
        { type: "button", role: "checkbox", name: `face ${face.id}`, "aria-label": fileName(face.path) },
        thumbnail(face.id),
        h("span", { class: "mark" }, icon("check"), icon("close")),
        face.profile.date && h("span", { class: "clipped soft small" }, face.profile.date),
      );
      return { face, section, tile, mark: () => state.marks[face.id] ?? section.initial };
    }),
  );
  /** @typedef {(typeof entries)[0]} Entry */
  let cursor = entries.find(({ face }) => face.id === state.cursor) ?? entries[0];

  /** @param {Entry} entry */
  function moveTo(entry) {
    [cursor, state.cursor] = [entry, entry.face.id];
    for (const each of entries) set(each.tile, { tabindex: each === entry ? 0 : -1 });
    looked(entry.face);
  }

  /** @param {Entry[]} some @param {Mark} mark */
  function put(some, mark) {
    for (const { face } of some) state.marks[face.id] = mark;
    for (const each of entries) set(each.tile, { "aria-checked": CHECKED[each.mark()] });
    const withMark = (/** @type {Mark} */ wanted) =>
      entries.filter((each) => each.mark() === wanted).map(({ face }) => face.id);
    marked(withMark("yes"), withMark("no"));
  }

  /** @param {Entry} entry */
  const flip = (entry) => put([entry], entry.mark() === "yes" ? "no" : "yes");
  for (const entry of entries)
    entry.tile.addEventListener("click", ({ shiftKey }) => {
      moveTo(entry);
      if (shiftKey) put([entry], "open");
      else flip(entry);
    });

  /** The nearest tile in the row above or below. @param {number} direction */
  function inNextRow(direction) {
    const from = cursor.tile.getBoundingClientRect();
    const away = entries.map((entry) => {
      const { x, y } = entry.tile.getBoundingClientRect();
      return { entry, down: direction * (y - from.y), across: Math.abs(x - from.x) };
    });
    return away.filter(({ down }) => down > 1).sort((a, b) => a.down - b.down || a.across - b.across)[0]
      ?.entry;
  }

  const element = div(
    "stack steady", // A mark belongs to its face, so it outlasts a redrawing.
    sections.map((section) => {
      const own = entries.filter((entry) => entry.section === section);
      const { title, lead, initial } = section;
      const tickAll = () =>
        put(
          own.filter((entry) => entry.mark() === "open"),
          "yes",
        );
      const all = button("Tick all", tickAll, {
        look: "quiet",
        key:
          section === sections.find((each) => each.initial === "open" && each.faces.length) ? "A" : undefined,
      });
      const head = div(
        "row",
        h("h3", { class: "eyebrow" }, title),
        h("p", { class: "soft small lead" }, lead),
        initial === "open" && all,
      );
      return (
        own.length > 0 &&
        h(
          "div",
          { class: "stack tight", role: "group", "aria-label": title },
          head,
          div(
            "sheet",
            own.map(({ tile }) => tile),
          ),
        )
      );
    }),
    h(
      "p",
      { class: "soft small keys" },
      [
        ["← → ↑ ↓", "move"],
        ["X", "strike"],
        ["Y", "tick"],
        ["U", "leave undecided"],
      ].map(([sign, meaning]) => h("span", {}, h("kbd", {}, sign), ` ${meaning}`)),
    ),
  );
  whileShown(element, document, "keydown", (/** @type {KeyboardEvent} */ event) => {
    const [[dx, dy] = [0, 0], mark] = [ARROWS[event.key], MARK_KEYS[event.key]];
    if (!isShortcut(event) || !(dx || dy || mark)) return;
    if (mark) put([cursor], mark);
    moveTo((dy ? inNextRow(dy) : entries[entries.indexOf(cursor) + (mark ? 1 : dx)]) ?? cursor);
    cursor.tile.focus();
    event.preventDefault();
  });
  for (const entry of entries)
    entry.tile.addEventListener(
      "pointermove",
      (event) => event.pointerType === "mouse" && entry !== cursor && rest(entry),
    );
  // The pointer must rest on a face, so that it can cross others on its way to the reasons.
  let timer = 0;
  element.addEventListener("pointerout", () => clearTimeout(timer));
  /** @param {Entry} entry */
  function rest(entry) {
    clearTimeout(timer);
    timer = setTimeout(() => moveTo(entry), 250);
  }
  moveTo(cursor);
  put([], "open");
  return element;
}
