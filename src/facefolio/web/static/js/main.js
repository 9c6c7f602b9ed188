/** Starts the workbench, and shows the page that the address names. */

import { collectionPage } from "./collection/page.js";
import { comparePage } from "./compare/page.js";
import { button } from "./lib/controls.js";
import { div, fill, fixture, set } from "./lib/dom.js";
import { load, messageOf, notify } from "./lib/feedback.js";
import { beginVisit } from "./lib/navigation.js";
import { refreshStatus, status, watchStatus } from "./lib/status.js";
import { showBackgroundAdding } from "./parts/adding.js";
import { pointsPage } from "./points/page.js";
import { searchPage } from "./search/page.js";
import { stagesPage } from "./stages/page.js";

/** @type {Record<string, (...parts: string[]) => HTMLElement | Promise<HTMLElement>>} */
const PAGES = {
  search: searchPage,
  compare: comparePage,
  points: pointsPage,
  collection: collectionPage,
  "how-it-works": stagesPage,
};
const main = fixture("main");

function draw() {
  const [, asked, ...parts] = location.hash.split("/");
  const name = Object.hasOwn(PAGES, asked) ? asked : "search";
  for (const link of fixture("nav").querySelectorAll("a")) {
    const current = link.hash === `#/${name}`;
    set(link, { "aria-current": current && "page" });
    if (current) document.title = `${link.text} · facefolio`;
  }
  beginVisit();
  fill(
    main,
    load(div(""), "Opening…", async () => {
      if (!status) await refreshStatus();
      return PAGES[name](...parts);
    }),
  );
}

function arrive() {
  document.querySelector("dialog")?.close();
  draw();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function themeButton() {
  const root = set(document.documentElement, { "data-theme": localStorage.getItem("theme") });
  const flip = () => {
    const dark = root.dataset.theme
      ? root.dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = dark ? "light" : "dark";
    localStorage.setItem("theme", root.dataset.theme);
  };
  return button("Switch between light and dark", flip, { icon: "theme", look: "quiet", iconOnly: true });
}

fill(fixture("#tools"), themeButton());
// Whatever an action throws ends here, so no action needs error handling of its own.
addEventListener("unhandledrejection", ({ reason }) => notify(messageOf(reason), { lasting: true }));
// A file dropped beside its target must not replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
addEventListener("hashchange", arrive);
addEventListener("redraw", draw);

showBackgroundAdding();
watchStatus();
draw();
