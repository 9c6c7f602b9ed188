/**
 * A grid of any length, of which only the rows on screen exist. It remembers the ids that it has listed, so
 * that after a change, Back or a reload it stands where it stood, and fetches only what is on screen.
 */

import { button } from "./controls.js";
import { div, fill, h, refill, styled } from "./dom.js";
import { errorState, loadingState } from "./feedback.js";
import { get, unlessMissing, url } from "./http.js";
import { ARROWS, isShortcut } from "./keys.js";
import { remembered } from "./memory.js";
import { whileShown } from "./navigation.js";
import { news } from "./status.js";

/** @import { Child } from "./dom.js" */
/** @import { Fields } from "./navigation.js" */

const PAGE = 90;
const LARGEST_PAGE = 1000;
const GAP = 16;
const [CAPTION, LINE] = [25, 21]; // Height under a tile's square picture, and for each line of its title.
const SPARE_ROWS = 2; // Above and below the window, so that the keys always have a tile to go to.

/** The ids that a list has shown, in order, and those that are selected. @param {string} path @param {Fields} query */
export const listState = (path, query) =>
  remembered(`list ${url(path, query)}`, {
    ids: /** @type {number[]} */ ([]),
    selected: /** @type {number[]} */ ([]),
    focused: 0,
  });

/**
 * @template Item
 * @param {{
 *   path: string,
 *   query: Fields,
 *   idOf: (item: Item) => number,
 *   tile: (item: Item) => HTMLElement,
 *   empty: () => Child,
 *   width?: number,
 *   titleLines?: number,
 *   selection?: {hint: string, actions: (ids: number[], deselect: () => void) => Child[]},
 * }} list `width` is the least width of a tile.
 */
export function virtualGrid({ path, query, idOf, tile, empty, width = 140, titleLines = 1, selection }) {
  const state = listState(path, query);
  const selected = new Set(state.selected);
  /** @type {Map<number, Item>} As fetched since the last change. */
  let items = new Map();
  /** @type {Map<number, {cell: HTMLElement, gist: string}>} */
  const shown = new Map();
  const [sheet, foot] = [styled(div("grid"), { "--lines": titleLines }), div("stack")];
  const bar = h("div", { class: "row selection", role: "group", "aria-label": "Selection" });
  let [hasEnded, fetching, columns, anchor] = [false, false, 1, 0];

  /** Replace all from this position on. @param {number} start */
  async function fetchFrom(start, limit = PAGE) {
    const filling = items;
    /** @type {Item[] | undefined} */
    const page = await get(path, { ...query, limit, after: state.ids[start - 1] }).catch(
      start ? unlessMissing : undefined,
    );
    if (!page) state.ids.splice(start - 1, 1); // The one to go on from has been erased.
    if (!page || filling !== items) return;
    const ids = new Set(page.map(idOf));
    for (const item of page) items.set(idOf(item), item);
    hasEnded = page.length < limit;
    const reach = hasEnded ? Infinity : state.ids.findLastIndex((id) => ids.has(id));
    const gone = state.ids.slice(start, reach).filter((id) => !ids.has(id) && selected.has(id));
    state.ids = [...state.ids.slice(0, start).filter((id) => !ids.has(id)), ...ids];
    if (gone.length) select(gone, false);
    fill(foot, !state.ids.length && empty());
    bar.hidden = !state.ids.length;
  }

  /** @param {number} start @param {number} limit */
  async function fetchAndShow(start, limit) {
    fetching = true;
    if (!state.ids.length && !foot.firstChild) fill(foot, loadingState("Loading…"));
    try {
      await fetchFrom(start, limit);
      fetching = false;
      layOut();
    } catch (error) {
      fill(
        foot,
        errorState(error, () => fetchAndShow(start, limit)),
      );
    }
  }

  function layOut() {
    if (!sheet.isConnected) return;
    const { top, width: room } = sheet.getBoundingClientRect();
    columns = Math.max(2, Math.floor((room + GAP) / (width + GAP)));
    const across = (room + GAP) / columns;
    const down = across + CAPTION + titleLines * LINE;
    const first = Math.max(0, Math.floor(-top / down) - SPARE_ROWS) * columns;
    const end = Math.max(first, (Math.ceil((innerHeight - top) / down) + SPARE_ROWS) * columns);
    styled(sheet, { height: `${Math.ceil(state.ids.length / columns) * down}px` });
    const onScreen = state.ids.slice(first, end);

    for (const [id, { cell }] of shown) {
      if (onScreen.includes(id)) continue;
      cell.remove();
      cell.querySelector("img")?.removeAttribute("src"); // Cancels its download.
      shown.delete(id);
    }
    let next = sheet.firstChild;
    for (const [offset, id] of onScreen.entries()) {
      const cell = cellOf(id);
      if (!cell) continue;
      if (cell === next) next = cell.nextSibling;
      else sheet.insertBefore(cell, next); // In order, for Tab.
      const [x, y] = [((first + offset) % columns) * across, Math.floor((first + offset) / columns) * down];
      styled(cell, { width: `${across - GAP}px`, translate: `${x}px ${y}px` });
      if (id === state.focused && document.activeElement?.matches("main, body"))
        cell.querySelector("a")?.focus({ preventScroll: true });
    }

    if (fetching) return;
    const outdated = onScreen.findIndex((id) => !items.has(id));
    const start = Math.max(0, first + outdated - 2 * columns);
    if (outdated >= 0) fetchAndShow(start, Math.min(Math.max(PAGE, end - start + columns), LARGEST_PAGE));
    else if (!hasEnded && end + PAGE / 3 > state.ids.length) fetchAndShow(state.ids.length, PAGE);
  }

  /** A tile stays as it is while its record does. @param {number} id */
  function cellOf(id) {
    const [item, known] = [items.get(id), shown.get(id)];
    const gist = JSON.stringify(item);
    if (!item || known?.gist === gist) return known?.cell;
    const link = tile(item);
    const label = `Select ${link.querySelector(".title")?.textContent}`;
    const box =
      selection &&
      h("input", { type: "checkbox", checked: selected.has(id), "aria-label": label, tabindex: -1 });
    const cell = known?.cell ?? h("div", { class: "cell", "data-id": id });
    shown.set(id, { cell: refill(cell, [link, box]), gist });
    return cell;
  }

  /** @param {number[]} ids @param {boolean} on */
  function select(ids, on) {
    for (const id of ids) selected[on ? "add" : "delete"](id);
    state.selected = [...selected];
    for (const [id, { cell }] of shown)
      for (const box of cell.querySelectorAll("input")) box.checked = selected.has(id);
    sheet.classList.toggle("selecting", selected.size > 0);
    const deselect = () => select([...selected], false);
    const clear = button("Select none", deselect, {
      icon: "close",
      look: "quiet",
      iconOnly: true,
      key: "Escape",
    });
    refill(bar, [
      selected.size > 0 && clear,
      selected.size
        ? h("strong", {}, `${selected.size.toLocaleString("en")} selected`)
        : h("p", { class: "soft grow" }, selection?.hint),
      ...((selected.size && selection?.actions(state.selected, deselect)) || []),
      button("Select all", selectAll, { look: "quiet last" }),
    ]);
  }

  async function selectAll() {
    for (hasEnded = false, state.ids = []; !hasEnded;) await fetchFrom(state.ids.length, LARGEST_PAGE);
    select(state.ids, true);
    layOut();
  }

  /** With Shift, all from the last one that was toggled. @param {number} id @param {boolean} isRange */
  function toggle(id, isRange) {
    const ends = [isRange && state.ids.includes(anchor) ? anchor : id, id].map((each) =>
      state.ids.indexOf(each),
    );
    select(state.ids.slice(Math.min(...ends), Math.max(...ends) + 1), !selected.has(id));
    anchor = id;
  }

  /** @param {Event} event */
  const idAt = ({ target }) =>
    Number(target instanceof Element && target.closest(".cell")?.getAttribute("data-id"));

  sheet.addEventListener("focusin", (event) => (state.focused = idAt(event)));
  sheet.addEventListener("click", (event) => {
    const onBox = event.target instanceof HTMLInputElement;
    if (
      !selection ||
      !idAt(event) ||
      !(onBox || selected.size || event.shiftKey) ||
      event.ctrlKey ||
      event.metaKey
    )
      return;
    if (!onBox) event.preventDefault();
    toggle(idAt(event), event.shiftKey);
  });
  sheet.addEventListener("keydown", (event) => {
    if (!isShortcut(event)) return;
    const [dx, dy] = ARROWS[event.key] ?? [0, 0];
    const next = state.ids[state.ids.indexOf(idAt(event)) + dx + dy * columns];
    if (dx || dy) shown.get(next)?.cell.querySelector("a")?.focus();
    else if (event.key === " " && selection) toggle(idAt(event), event.shiftKey);
    else return;
    event.preventDefault();
  });
  new ResizeObserver(() => requestAnimationFrame(layOut)).observe(sheet);
  whileShown(sheet, window, "scroll", layOut);
  whileShown(sheet, news, "change", () => {
    [items, hasEnded] = [new Map(), false];
    layOut();
  });
  if (selection) select([], true);
  return div("", selection && bar, sheet, foot);
}

/** A link that shows a picture over two lines. @param {string} href @param {Element} picture @param {string} title @param {string} detail */
export const tileLink = (href, picture, title, detail) =>
  h(
    "a",
    { class: "tile", href },
    picture,
    h("span", { class: "title", title }, title),
    h("span", { class: "clipped soft small", title: detail }, detail),
  );
