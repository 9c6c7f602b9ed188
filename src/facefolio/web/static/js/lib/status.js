/** What the server last said of the gallery, and keeping what is on show up to date with it. */

import { div, refill } from "./dom.js";
import { errorState } from "./feedback.js";
import { get, Refusal } from "./http.js";
import { redraw, whileShown } from "./navigation.js";

/** @import { Child } from "./dom.js" */

const EVERY = { busy: 700, idle: 3000, changeWhileAdding: 4000 };

/**
 * Fires "status" on every answer, and "change" when records may have changed. That event's `detail` says
 * whether the user did it on this page.
 */
export const news = new EventTarget();

/** @type {import("./types.js").Status} */
export let status;

/** Uploads of this tab that are under way. */
export const uploads = { running: 0 };

export const isAdding = () => status?.adding?.state === "running";
export const photosAreComing = () => uploads.running > 0 || isAdding();

const announced = { gist: "", at: 0 };

/** @param {boolean} own */
function announce(own) {
  announced.at = performance.now();
  news.dispatchEvent(new CustomEvent("change", { detail: own }));
}

export async function refreshStatus(isKnown = !status) {
  status = await get("/status");
  news.dispatchEvent(new Event("status"));
  const gist = JSON.stringify([status.totals, status.last_step, photosAreComing()]);
  const tooSoon = photosAreComing() && performance.now() - announced.at < EVERY.changeWhileAdding;
  if (gist === announced.gist || (tooSoon && !isKnown)) return;
  announced.gist = gist;
  if (!isKnown) announce(false);
}

/** The user has just changed something. */
export function changed() {
  announce(true);
  refreshStatus(true);
}

export function watchStatus() {
  setTimeout(
    async () => {
      // If the server has gone, the user's next action says so.
      if (!document.hidden) await refreshStatus().catch(() => {});
      watchStatus();
    },
    photosAreComing() ? EVERY.busy : EVERY.idle,
  );
}

/**
 * A region that is read again after every change, and drawn again if that gave something new. After the
 * user's own change it takes no decisions until then.
 * @template Data
 * @param {() => Promise<Data>} read
 * @param {(data: Data) => Child | Child[]} draw
 * @param {HTMLElement} region
 * @param {{isInUse?: () => boolean, expected?: () => Data | undefined}} options `isInUse` says whether a
 *   change made elsewhere must wait. What is `expected` after the user's own is shown while it is read.
 */
export async function live(read, draw, region = div("page"), { isInUse, expected } = {}) {
  let [shown, latest, reading, isOutdated] = ["", 0, 0, false];
  /** @param {Data} data */
  function show(data) {
    const gist = JSON.stringify(data);
    if (gist !== shown) refill(region, draw(data));
    shown = gist;
  }
  show(await read());
  /** @param {boolean} own */
  async function refresh(own) {
    isOutdated = !own && reading > 0; // What is being read may be from before this change.
    if (isOutdated || (!own && isInUse?.())) return;
    const turn = ++latest;
    const early = own ? expected?.() : undefined;
    if (early) show(early);
    region.classList.toggle("stale", own);
    region.classList.toggle("early", Boolean(early));
    reading++;
    try {
      const data = await read();
      if (turn === latest && region.isConnected) show(data);
    } catch (error) {
      // If what the page is about has been erased, nothing of it may stay on show.
      if (error instanceof Refusal && error.status === 404 && region.isConnected) redraw();
      else if (turn === latest) refill(region, errorState(error, redraw));
      shown = "";
    }
    reading--;
    if (turn === latest) region.classList.remove("stale");
    if (isOutdated && !reading && region.isConnected) refresh(false);
  }
  whileShown(region, news, "change", ({ detail: own }) => refresh(own));
  return region;
}
