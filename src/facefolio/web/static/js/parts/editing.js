/** Showing and editing a record's free fields, and forgetting. People and photos share both. */

import { button, field } from "../lib/controls.js";
import { forThePage } from "../lib/cures.js";
import { div, h, set } from "../lib/dom.js";
import { ask, notify } from "../lib/feedback.js";
import { remove } from "../lib/http.js";
import { forgetEverything } from "../lib/memory.js";
import { address, goInstead } from "../lib/navigation.js";
import { saw } from "../lib/seen.js";
import { changed } from "../lib/status.js";
import { capitalised, counted, fileName } from "../lib/words.js";

export const PHOTO_FIELDS = { date: "c. 1880, 1890s or 12 Mar 1863", place: "", caption: "" };

/**
 * @param {Record<string, string>} fields
 * @param {Record<string, string>} usual the fields that are always offered, with an example of each
 */
export function fieldsEditor(fields, usual) {
  const known = [...new Set([...Object.keys(usual), ...Object.keys(fields)])].map((name) => {
    const input = h("textarea", { rows: 1, placeholder: usual[name] }, fields[name]);
    input.addEventListener("keydown", (event) => {
      const hasLines = name === "caption" || input.value.includes("\n");
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || hasLines) return;
      event.preventDefault();
      input.form?.requestSubmit();
    });
    return { name, input };
  });
  /** @type {HTMLInputElement[][]} */
  const added = [];
  const rows = div(
    "stack",
    known.map(({ name, input }) => field(capitalised(name), input)),
  );
  function addField() {
    const [name, value] = [h("input", { placeholder: "Regiment" }), h("input")];
    added.push([name, value]);
    rows.append(div("pair", field("New field", name), field("Its value", value)));
    name.focus();
  }
  /** @returns {Record<string, string>} Only what was changed, so that an edit made elsewhere meanwhile is not overwritten. */
  function changes() {
    const filled = added.filter(([, value]) => value.value);
    const nameless = filled.find(([name]) => !name.value.trim());
    if (nameless) throw new Error(`Under New field, say what “${nameless[1].value}” is, such as Regiment.`);
    return Object.fromEntries([
      ...known
        .filter(({ name, input }) => input.value !== (fields[name] ?? ""))
        .map(({ name, input }) => [name, input.value]),
      ...filled.map(([name, value]) => [name.value.trim().replace(/\s+/g, " ").toLowerCase(), value.value]),
    ]);
  }
  const adder = set(button("Add a field", addField, { icon: "plus", look: "quiet" }), {
    "data-extends": true,
    onextend: addField,
  });
  return {
    element: div("stack", rows, div("row", adder)),
    changes,
    /** What the form showed of the fields that were changed. @param {"person" | "photo"} of @param {number} id */
    seen: (of, id, prefix = "fields.") =>
      saw(of, id, Object.fromEntries(Object.keys(changes()).map((name) => [name, fields[name]])), prefix),
  };
}

/** A record's fields, each with the file that it came from. @param {Record<string, string>} fields @param {Record<string, string>} sources */
export function sourcedRecord(fields, sources) {
  const rows = Object.entries(fields).map(([name, value]) =>
    h(
      "li",
      {},
      h("span", { class: "soft" }, capitalised(name)),
      " ",
      value,
      sources[name] && h("span", { class: "source" }, sources[name]),
    ),
  );
  return rows.length > 0 && h("ul", { class: "facts" }, rows);
}

/** @param {string} lead @param {string[]} lines */
const listed = (lead, lines) =>
  lines.length > 0 &&
  h(
    "details",
    { open: lines.length <= 5 },
    h("summary", {}, lead),
    lines.map((line) => h("p", { class: "small" }, line)),
  );

/** Show what would go, and ask. @param {"people" | "photos"} kind @param {number} id @param {string} name
 * @param {import("../lib/seen.js").Seen[]} seen */
export async function askForget(kind, id, name, seen) {
  /** @param {boolean} dry_run @returns {Promise<import("../lib/types.js").Forgotten>} */
  const forget = (dry_run) => remove(`/${kind}/${id}`, { dry_run }, { seen: dry_run ? [] : seen });
  const { faces, photos, kept_photos, spelling_paths, texts, beyond_reach } = await forget(true);
  const kept = kept_photos.length > 0 && ` Other people keep ${counted(kept_photos.length, "photo")}.`;
  const forgotten = await ask({
    title: `Forget ${name}?`,
    body: [
      h(
        "p",
        {},
        `This erases ${counted(faces, "face")} and the records of ${counted(photos.length, "photo")}, with their names and history.`,
        kept,
        h("strong", {}, " It cannot be undone."),
      ),
      listed(
        "These texts change:",
        texts.map(({ record, before, after }) => `${fileName(record)}: “${before}” becomes “${after}”`),
      ),
      listed("These paths stay, and still spell the name:", spelling_paths),
      h("p", { class: "soft small" }, forThePage(beyond_reach)),
    ],
    confirm: "Forget for good",
    danger: true,
    submit: () => forget(false),
  });
  if (!forgotten) return;
  forgetEverything();
  goInstead(address(kind));
  changed();
  notify("Forgotten.");
}
