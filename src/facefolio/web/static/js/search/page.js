import { button, pageHead } from "../lib/controls.js";
import { div, fill, h } from "../lib/dom.js";
import { emptyState, load } from "../lib/feedback.js";
import { post } from "../lib/http.js";
import { go, redraw, whileShown } from "../lib/navigation.js";
import { news, status } from "../lib/status.js";
import { counted } from "../lib/words.js";
import { photosAreComing } from "../parts/adding.js";
import { acceptFiles } from "../parts/files.js";
import { listenForKeys } from "./candidates.js";
import { questionPanel } from "./question.js";
import { resultsOf } from "./results.js";
import { chooseSubject, isAsked, query, searchForm, startAgain } from "./state.js";
import { statisticsOf } from "./statistics.js";

export function searchPage() {
  const results = h("section", { class: "stack results", "aria-label": "Candidates" });
  const statistics = h("aside", { class: "stack statistics", "aria-label": "Statistics" });

  function answer() {
    const waiting =
      query.method === "curves-2004"
        ? "Searching… The first time, this method has to trace every face."
        : "Searching…";
    load(results, waiting, async (superseded) => {
      /** @type {import("../lib/types.js").SearchResult | undefined} */
      let result;
      try {
        result = isAsked() ? await post("/search", searchForm(), superseded) : undefined;
        return result ? resultsOf(result) : invitation();
      } finally {
        if (!superseded.aborted)
          load(statistics, "Counting…", async () => (result || !isAsked()) && statisticsOf(result));
      }
    });
  }
  answer();
  whileShown(results, window, "query", answer);
  // An answer that is being read is left alone.
  whileShown(
    results,
    news,
    "change",
    () => isAsked() || (photosAreComing() ? fill(results, invitation()) : answer()),
  );
  listenForKeys(results);

  const restart = () => {
    startAgain();
    redraw();
  };
  const head = pageHead("Who is this?", null, button("New search", restart, { look: "quiet", icon: "undo" }));
  return acceptFiles(div("page", head, div("search", questionPanel(), results, statistics)), ([file]) =>
    chooseSubject({ file }),
  );
}

function invitation() {
  const { faces, photos } = status.totals;
  if (faces) {
    const text = `Give a photo, a sketch or a description. You get a short list from ${counted(faces, "face")} in ${counted(photos, "photo")}, and the decision stays with you.`;
    return emptyState("search", "Start with a face", text);
  }
  if (photosAreComing())
    return emptyState(
      "photo",
      "Your photos are being added",
      "You can search as soon as the first ones are in.",
    );
  const add = button("Add photos", () => go("collection"), { look: "primary", icon: "upload" });
  return emptyState(
    "photo",
    "There is nobody to find yet",
    "Add some photos to the collection first. They stay on this machine.",
    add,
  );
}
