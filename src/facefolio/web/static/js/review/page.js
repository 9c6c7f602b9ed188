/** Review: how much is named, and the next thing to decide. */

import { afterTyping, bar, button, finder, tabs } from "../lib/controls.js";
import { div, fill, h, refill } from "../lib/dom.js";
import { emptyState, load } from "../lib/feedback.js";
import { get } from "../lib/http.js";
import { remembered } from "../lib/memory.js";
import { address, amend, leaving, param, redraw, rewrite, whileShown } from "../lib/navigation.js";
import { news, photosAreComing, status } from "../lib/status.js";
import { asBeginnings, counted, dotted } from "../lib/words.js";
import { faceGrid } from "../parts/faces.js";
import { chooseFolder, choosePhotos } from "../shell/adding.js";
import { answersQueue } from "./answers.js";
import { captionsQueue } from "./captions.js";
import { conflictsQueue, doubtsQueue, rescansQueue, treeQueue } from "./disagreements.js";
import { strangersQueue } from "./strangers.js";
import { suggestionsQueue } from "./suggestions.js";

/** The most useful first. @type {Record<string, {title: string, open: () => HTMLElement | Promise<HTMLElement>, always?: true}>} */
const QUEUES = {
  suggestions: { title: "Suggestions", open: suggestionsQueue, always: true },
  strangers: { title: "Strangers", open: strangersQueue, always: true },
  captions: { title: "Captions", open: captionsQueue },
  answers: { title: "Answers", open: answersQueue, always: true },
  conflicts: { title: "Conflicts", open: conflictsQueue },
  tree: { title: "Family tree", open: treeQueue },
  rescans: { title: "Rescans", open: rescansQueue },
  doubts: { title: "Doubts", open: doubtsQueue },
  unnamed: { title: "All unnamed", open: unnamedFaces, always: true },
};
const COUNTED_UP_TO = 20;
const PATIENCE = 200; // Milliseconds that the page waits for its queue before it shows without.

export async function reviewPage(asked = "") {
  if (!status.totals.photos) return welcome();
  const [progress, links, visit] = [div("progress"), div(""), leaving()];
  const known = remembered("waiting", { counts: /** @type {Record<string, number | undefined>} */ ({}) });
  let name = Object.hasOwn(QUEUES, asked) ? asked : "";

  function showHead() {
    const { faces, unnamed, people } = status.totals;
    const [named, counts] = [faces - unnamed, known.counts];
    const share = named / (faces || 1);
    const text = `${named.toLocaleString("en")} of ${counted(faces, "face")} named`;
    fill(
      progress,
      div(
        "row apart",
        h("span", {}, dotted(text, counted(people, "person", "people"))),
        h("strong", {}, `${Math.floor(100 * share)}%`),
      ),
      bar(share),
    );
    const shown = Object.entries(QUEUES).filter(([key, { always }]) => always || counts[key] || key === name);
    const tabOf = (/** @type {(typeof shown)[0]} */ [key, { title }]) => {
      const count = counts[key] ?? 0;
      const figure =
        key !== "suggestions" && count === COUNTED_UP_TO ? `${count}+` : count.toLocaleString("en");
      return {
        href: address(`review/${key}`),
        text: [title, count > 0 && h("span", { class: "badge" }, figure)],
        current: key === name,
      };
    };
    refill(links, tabs("What there is to decide", shown.map(tabOf)));
  }
  /** @param {boolean} quick leaves the slowest counts as they were */
  async function count(quick = false) {
    if (visit.aborted) return;
    const counts = Object.entries(await get("/review", { limit: COUNTED_UP_TO, quick }, visit));
    Object.assign(known.counts, Object.fromEntries(counts.filter(([, count]) => count !== null)));
    showHead();
  }
  // Counting waits for a pause, and is quick between two sheets, so that it holds up no decision.
  const countSoon = afterTyping(count, 1000);
  const countAfterOwn = afterTyping(() => count(name === "suggestions" || name === "strangers"), 1000);

  async function openQueue() {
    if (!name) {
      const hasSuggestions = (await get("/suggestions/people", { limit: 1 })).length > 0;
      if (!hasSuggestions) await count();
      // A doubtful name may be right and stay, so the doubts are never what comes next.
      name = hasSuggestions
        ? "suggestions"
        : (Object.keys(QUEUES).find((key) => key !== "doubts" && known.counts[key]) ??
          (photosAreComing() ? "strangers" : "unnamed"));
      if (!visit.aborted) rewrite(address(`review/${name}`));
      showHead();
    }
    return Promise.resolve(QUEUES[name].open()).finally(countSoon);
  }
  const opening = openQueue();
  const queue = load(
    div("stack"),
    "Looking through the faces… In a large collection, the first time takes a while.",
    () => opening,
  );
  showHead();
  whileShown(progress, news, "status", showHead);
  whileShown(progress, news, "change", ({ detail: own }) =>
    own ? countAfterOwn() : !photosAreComing() && countSoon(),
  );
  await Promise.race([opening.catch(() => {}), new Promise((resolve) => setTimeout(resolve, PATIENCE))]);
  return div(
    "page",
    div("stack tight", h("header", { class: "page-head" }, h("h1", {}, "Review"), progress), links),
    queue,
  );
}

function unnamedFaces() {
  const list = div("");
  /** @param {string} text */
  function show(text) {
    const empty = () =>
      text
        ? emptyState("search", "Nothing fits", `No unnamed face has “${text}” in its record or its folder.`)
        : emptyState("check", "Every face has a name", "New photos will bring new faces here.");
    return fill(list, faceGrid({ where: "person=", text: asBeginnings(text) }, empty));
  }
  const narrow = (/** @type {string} */ text) => show(text) && amend({ text });
  return div("stack", finder("Find by record or folder", param("text"), narrow), show(param("text")));
}

/** For a gallery without photos. */
function welcome() {
  const steps = [
    [
      "Add your photos",
      "Faces are found in each. Names, dates and captions that other programs wrote into them are read.",
    ],
    ["Name each person once", "Faces that look alike are gathered, so one name covers many photos."],
    [
      "Check what is proposed",
      "The collection suggests the rest, with its reasons. Nothing is named without you.",
    ],
  ];
  const actions = [
    button("Choose a folder", chooseFolder, { icon: "folder", look: "primary" }),
    button("Choose photos", choosePhotos, { icon: "photo" }),
  ];
  const page = div(
    "page welcome",
    h("h1", {}, "Who is in your photographs?"),
    photosAreComing()
      ? emptyState("photo", "Your photos are being added", "The first faces appear here in a moment.")
      : div(
          "dropzone",
          h("p", {}, "Drop photos or whole folders anywhere on this page"),
          div("row centred", actions),
          h("p", { class: "soft small" }, "Nothing leaves this machine, and no photo is changed."),
        ),
    h(
      "ol",
      { class: "steps" },
      steps.map(([title, text]) => h("li", {}, h("h2", {}, title), h("p", { class: "soft" }, text))),
    ),
  );
  whileShown(page, news, "change", redraw);
  return page;
}
