/** What the server last said of the gallery. Asking now and then shows what other programs change. */

import { get } from "./http.js";

const EVERY = { busy: 700, idle: 3000 };

/** Fires "update" on every answer, and "change" when something was added or decided. */
export const news = new EventTarget();

/** @type {import("./types.js").Status} */
export let status;

const gist = () => JSON.stringify([status?.totals, status?.last_step]);

export async function refreshStatus() {
  const before = gist();
  status = await get("/status");
  news.dispatchEvent(new Event("update"));
  if (gist() !== before) news.dispatchEvent(new Event("change"));
}

export const isAdding = () => status?.adding?.state === "running";

export function watchStatus() {
  setTimeout(
    async () => {
      // If the server has gone, the user's next action says so.
      if (!document.hidden) await refreshStatus().catch(() => {});
      watchStatus();
    },
    isAdding() ? EVERY.busy : EVERY.idle,
  );
}
