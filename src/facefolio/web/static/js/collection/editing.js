/** Editing a record's free fields, and forgetting. People and photos share both. */

import { button, field } from "../lib/controls.js";
import { div, h } from "../lib/dom.js";
import { ask, notify } from "../lib/feedback.js";
import { send, url } from "../lib/http.js";
import { go } from "../lib/navigation.js";
import { capitalised, counted, fileName } from "../lib/words.js";
import { startAgain } from "../search/state.js";

/**
 * @param {Record<string, string>} fields
 * @param {Record<string, string>} usual the fields that are always offered, with an example of each
 */
export function fieldsEditor(fields, usual) {
  const known = [...new Set([...Object.keys(usual), ...Object.keys(fields)])].map((name) => {
    const input = h("textarea", { rows: 1, placeholder: usual[name] }, fields[name]);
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
  return {
    element: div("stack", rows, div("row", button("Add a field", addField, { icon: "plus", look: "quiet" }))),
    /** Only what was changed, so that an edit made elsewhere meanwhile is not overwritten. */
    changes: () =>
      Object.fromEntries([
        ...known
          .filter(({ name, input }) => input.value !== (fields[name] ?? ""))
          .map(({ name, input }) => [name, input.value]),
        ...added.filter(([, value]) => value.value).map(([name, value]) => [name.value, value.value]),
      ]),
  };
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

/** Show what would go, and ask. @param {"people" | "photos"} kind @param {number} id @param {string} name */
export async function askForget(kind, id, name) {
  /** @param {boolean} dry_run @returns {Promise<import("../lib/types.js").Forgotten>} */
  const forget = async (dry_run) => (await send("DELETE", url(`/${kind}/${id}`, { dry_run }))).json();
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
      h("p", { class: "soft small" }, beyond_reach),
    ],
    confirm: "Forget for good",
    danger: true,
    submit: () => forget(false),
  });
  if (!forgotten) return;
  startAgain();
  go("collection", kind);
  notify("Forgotten.");
}
