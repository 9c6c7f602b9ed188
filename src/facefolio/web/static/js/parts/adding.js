/** Photos on their way into the collection: the server's pass over its folders, and uploads. */

import { button } from "../lib/controls.js";
import { div, fill, fixture, h, set } from "../lib/dom.js";
import { messageOf, notify, openDialog } from "../lib/feedback.js";
import { form, post, remove } from "../lib/http.js";
import { isAdding, news, refreshStatus, status } from "../lib/status.js";
import { byStatus, counted, fileName, tally } from "../lib/words.js";
import { checkSize } from "./subject.js";

/** @import { FileOutcome } from "../lib/types.js" */

const LISTED = 200;
let uploads = 0;

export const photosAreComing = () => uploads > 0 || isAdding();

/** A strip under the masthead. @param {() => unknown} cancel */
function taskStrip(cancel) {
  const text = div("grow clipped");
  const meter = h("progress", { "aria-label": "Progress" });
  const strip = div("task", text, meter, button("Cancel", cancel, { look: "quiet" }));
  fixture("#activity").append(strip);
  return {
    /** @param {string} task @param {number} done @param {number} total */
    show(task, done, total) {
      fill(
        text,
        h("strong", {}, task),
        total > 0 && `  ${done.toLocaleString("en")} of ${total.toLocaleString("en")}`,
      );
      set(meter, { max: total || null, value: total ? done : null });
    },
    close: () => strip.remove(),
  };
}

/** What went wrong with which file or row. @param {{label: string, reason: string | null}[]} problems */
export function problemList(problems) {
  const rows = problems
    .slice(0, LISTED)
    .map(({ label, reason }) => h("li", {}, h("strong", {}, label), " ", reason));
  const more = problems.length > LISTED && h("li", {}, `And ${problems.length - LISTED} more.`);
  return (
    rows.length > 0 && h("ul", { class: "problems small", tabindex: 0, "aria-label": "Problems" }, rows, more)
  );
}

/**
 * One line on how a batch of files fared, with the reasons a click away.
 * @param {string} summary
 * @param {FileOutcome[]} failures
 */
export function report(summary, failures) {
  const details = () => {
    const problems = problemList(failures.map(({ path, reason }) => ({ label: fileName(path), reason })));
    const dialog = openDialog(
      "What was left out",
      problems,
      h(
        "footer",
        { class: "row" },
        button("Close", () => dialog.close()),
      ),
    );
  };
  notify(summary, {
    lasting: failures.length > 0,
    action: failures.length > 0 && button("Details", details, { look: "quiet" }),
  });
}

export function showBackgroundAdding() {
  /** @type {ReturnType<typeof taskStrip> | undefined} */
  let strip;
  let announced = false;
  news.addEventListener("update", () => {
    if (!status.adding) return;
    const { state, task, done, total, files, failures, notes } = status.adding;
    if (isAdding()) {
      strip ??= taskStrip(() => remove("/adding").then(refreshStatus));
      strip.show(task, done, total);
    } else if (!announced) {
      strip?.close();
      strip = undefined;
      report([`Adding ${state}: ${tally(files) || "no photos"}.`, ...notes].join(" "), failures);
      news.dispatchEvent(new Event("change"));
    }
    announced = !isAdding();
  });
}

export async function rescan() {
  status.adding = await post("/adding");
  news.dispatchEvent(new Event("update"));
}

/** One by one, so that Cancel keeps what is finished. @param {File[]} files */
export async function upload(files) {
  if (!files.length) return;
  const stop = new AbortController();
  const strip = taskStrip(() => stop.abort());
  /** @type {FileOutcome[]} */
  const outcomes = [];
  uploads++;
  for (const file of files) {
    strip.show(`Adding ${file.name}`, outcomes.length, files.length);
    try {
      outcomes.push(await post("/photos", form({ image: checkSize(file) }), stop.signal));
    } catch (error) {
      if (stop.signal.aborted) break;
      outcomes.push({ path: file.name, status: "failed", reason: messageOf(error) });
    }
  }
  uploads--;
  strip.close();
  const opening = stop.signal.aborted
    ? `Cancelled after ${counted(outcomes.length, "photo")}`
    : counted(files.length, "photo");
  report(
    `${opening}: ${tally(byStatus(outcomes)) || "none added"}.`,
    outcomes.filter((each) => ["failed", "skipped"].includes(each.status)),
  );
  await refreshStatus();
  news.dispatchEvent(new Event("change"));
}
