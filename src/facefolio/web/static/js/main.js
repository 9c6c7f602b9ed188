/** Starts the workbench, and shows the page that the address names. */

import { findPage } from "./find/page.js";
import { fixture } from "./lib/dom.js";
import { clearNotices, isAbort, load, messageOf, notify } from "./lib/feedback.js";
import { Refusal } from "./lib/http.js";
import { listenForShortcuts } from "./lib/keys.js";
import { beginVisit, here, keepScroll, leaving } from "./lib/navigation.js";
import { forgetTold } from "./lib/seen.js";
import { refreshStatus, status, watchStatus } from "./lib/status.js";
import { listenForFiles } from "./parts/files.js";
import { peoplePage } from "./people/page.js";
import { photosPage } from "./photos/page.js";
import { reviewPage } from "./review/page.js";
import { addFiles, showAdding } from "./shell/adding.js";
import { historyPage } from "./shell/history.js";
import { isImportable } from "./shell/importing.js";
import { markPage, showMasthead } from "./shell/masthead.js";
import { studyPage } from "./study/page.js";

/** @type {Record<string, (...parts: string[]) => HTMLElement | Promise<HTMLElement>>} */
const PAGES = {
  review: reviewPage,
  find: findPage,
  people: peoplePage,
  photos: photosPage,
  study: studyPage,
  history: historyPage,
};
const main = fixture("main");

function draw() {
  const [asked, ...parts] = here().parts;
  const name = Object.hasOwn(PAGES, asked) ? asked : "review";
  markPage(name);
  beginVisit();
  const visit = leaving();
  // The last page stays until this one is ready, so that nothing flickers.
  load(main, "Opening…", async () => {
    if (!status) await refreshStatus();
    if (visit.aborted) return null;
    const page = await (name === asked ? PAGES[name](...parts) : reviewPage());
    if (!visit.aborted) keepScroll(page);
    return page;
  });
}

function arrive() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  clearNotices();
  forgetTold();
  main.focus({ preventScroll: true });
  draw();
}

// Whatever an action throws ends here, so no action needs error handling of its own.
addEventListener("unhandledrejection", (event) => {
  if (isAbort(event.reason) || event.reason instanceof Refusal) event.preventDefault(); // No fault of the page.
  if (!isAbort(event.reason)) notify(messageOf(event.reason), { lasting: true });
});
addEventListener("too-soon", () =>
  notify("The page was not ready, so that was not taken. Press it again.", { lasting: true }),
);
addEventListener("popstate", arrive);
addEventListener("redraw", draw);

showMasthead();
showAdding();
listenForShortcuts();
listenForFiles(addFiles, isImportable);
watchStatus();
draw();
