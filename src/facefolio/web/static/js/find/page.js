/** Find: a short list for a picture, a description or filters. */

import { button, pageHead } from "../lib/controls.js";
import { div, fill, h } from "../lib/dom.js";
import { load } from "../lib/feedback.js";
import { post } from "../lib/http.js";
import { address, go, whileShown } from "../lib/navigation.js";
import { news } from "../lib/status.js";
import { takesAPicture } from "../parts/files.js";
import { chip, filterChips } from "../parts/filters.js";
import { facesIn, subjectIn } from "../parts/subject.js";
import { listenForKeys } from "./candidates.js";
import { questionPanel } from "./question.js";
import { resultsOf } from "./results.js";
import { choosePicture, isAsked, question, revise, searchForm } from "./state.js";

export async function findPage() {
  const subject = await subjectIn("face");
  const results = h("section", { class: "stack results", "aria-label": "Candidates" });
  const chips = div("row");
  const layout = div("find", questionPanel(subject), div("stack", chips, results));
  const restart = button("New search", () => go(address("find")), { look: "quiet", icon: "undo" });
  let [searching, isOutdated] = [0, false];

  /** @param {boolean} quietly for a change made elsewhere, which does not hold up the user */
  function answer(quietly) {
    const { describe, text, where, out, method } = question();
    fill(
      chips,
      describe && chip(`Looks: ${describe}`, () => revise({ describe: "" })),
      text && chip(`Words: ${text}`, () => revise({ text: "" })),
      filterChips(where, (left) => revise({ where: left })),
      filterChips(out, (left) => revise({ out: left })),
      out.length > 0 &&
        subject?.file &&
        h("p", { class: "soft small" }, "Rule-outs are recorded if you keep the photo."),
    );
    layout.classList.toggle("blank", (restart.hidden = !isAsked(subject)));
    if (!isAsked(subject)) return;
    const waiting =
      method === "curves-2004"
        ? "Searching… The first time, this method has to trace every face."
        : "Searching…";
    load(results, waiting, async (superseded) => {
      searching++;
      isOutdated = false;
      try {
        if (subject?.file) await facesIn(subject.file);
        const [result, now] = await Promise.all([
          post("/search", searchForm(subject), superseded),
          subjectIn("face"),
        ]);
        return resultsOf(result, now);
      } finally {
        if (!--searching && isOutdated) setTimeout(() => results.isConnected && answer(true));
      }
    });
    if (quietly) results.classList.remove("stale");
  }
  answer(false);
  whileShown(results, window, "question", () => answer(false));
  whileShown(results, news, "change", ({ detail: own }) =>
    own || !searching ? answer(!own) : (isOutdated = true),
  );
  listenForKeys(results);

  return takesAPicture(div("page finding", pageHead("Who is this?", null, restart), layout), (file) =>
    choosePicture({ file }),
  );
}
