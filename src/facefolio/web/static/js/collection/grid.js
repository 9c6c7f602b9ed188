/** A grid of any length. It fetches pages as they come near, and only the rows on screen exist. */

import { div, fill, h, styled } from "../lib/dom.js";
import { errorState, loadingState } from "../lib/feedback.js";
import { whileShown } from "../lib/navigation.js";
import { news } from "../lib/status.js";

const PAGE = 120;
const GAP = 16;
const CAPTION = 48; // Height under a tile's square picture.
const SPARE_ROWS = 2; // Above and below the window, so that Tab always has a tile to go to.

/**
 * @template Item
 * @param {{
 *   fetchPage: (known: Item[], limit: number) => Promise<Item[]>,
 *   tile: (item: Item) => HTMLElement,
 *   empty: () => HTMLElement,
 *   waiting?: string,
 *   width?: number,
 *   grows?: boolean,
 * }} source `width` is the least width of a tile. A list `grows` if what is added comes at its end.
 */
export function virtualGrid({ fetchPage, tile, empty, waiting = "Loading…", width = 140, grows }) {
  /** @type {Item[]} */
  const items = [];
  /** @type {Map<number, HTMLElement>} */
  const shown = new Map();
  const sheet = div("grid");
  const foot = div("stack");
  let wantsMore = true;
  let fetching = false;

  async function fetchMore() {
    [wantsMore, fetching] = [false, true];
    fill(foot, loadingState(waiting));
    try {
      const page = await fetchPage(items, PAGE);
      items.push(...page);
      wantsMore = page.length === PAGE;
      fill(foot, !items.length && empty());
    } catch (error) {
      fill(foot, errorState(error, fetchMore));
    }
    fetching = false;
    layOut();
  }

  function layOut() {
    if (!sheet.isConnected) return;
    const { top, width: room } = sheet.getBoundingClientRect();
    const columns = Math.max(1, Math.floor((room + GAP) / (width + GAP)));
    const across = (room + GAP) / columns;
    const down = across + CAPTION;
    const first = Math.max(0, Math.floor(-top / down) - SPARE_ROWS) * columns;
    const end = (Math.ceil((innerHeight - top) / down) + SPARE_ROWS) * columns;
    styled(sheet, { height: `${Math.ceil(items.length / columns) * down}px` });

    for (const [index, element] of shown) {
      if (index >= first && index < end) continue;
      element.remove();
      element.querySelector("img")?.removeAttribute("src"); // Cancels its download.
      shown.delete(index);
    }
    for (let index = first; index < Math.min(end, items.length); index++) {
      // A new tile follows its predecessor, so that the Tab order stays right.
      const next = index === first ? sheet.firstChild : shown.get(index - 1)?.nextSibling;
      const element = shown.get(index) ?? sheet.insertBefore(tile(items[index]), next ?? null);
      const [x, y] = [(index % columns) * across, Math.floor(index / columns) * down];
      shown.set(index, styled(element, { width: `${across - GAP}px`, translate: `${x}px ${y}px` }));
    }
    if (wantsMore && !fetching && end + PAGE / 2 > items.length) fetchMore();
  }

  new ResizeObserver(() => requestAnimationFrame(layOut)).observe(sheet);
  whileShown(sheet, window, "scroll", layOut);
  whileShown(sheet, news, "change", () => {
    wantsMore ||= Boolean(grows);
    layOut();
  });
  return div("", sheet, foot);
}

/** The two lines under a tile's picture. @param {string} title @param {string} detail */
export const caption = (title, detail) => [
  h("span", { class: "clipped title" }, title),
  h("span", { class: "clipped soft small" }, detail),
];
