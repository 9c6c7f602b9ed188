import { button, field, pageHead } from "../lib/controls.js";
import { div, h } from "../lib/dom.js";
import { ask, emptyState } from "../lib/feedback.js";
import { get, patch, post } from "../lib/http.js";
import { address, go } from "../lib/navigation.js";
import { counted, dotted } from "../lib/words.js";
import { decided, personPicker } from "../parts/naming.js";
import { personLink, recordList } from "../parts/records.js";
import { askForget, fieldsEditor } from "./editing.js";
import { faceGrid } from "./faces.js";
import { photoGrid } from "./lists.js";

/** @import { Face, Person } from "../lib/types.js" */

/** @param {number} id */
export async function personPage(id) {
  /** @type {Person} */
  const record = await get(`/people/${id}`);
  const { person, person_id, aliases, fields, faces, provisional, appears_in, sources } = record;
  const head = pageHead(
    person,
    dotted(
      counted(faces, "face"),
      aliases.length > 0 && `also known as ${aliases.join("; ")}`,
      provisional && "provisional: the name comes from a folder or file",
    ),
    button("Forget", () => askForget("people", person_id, person), { icon: "trash", look: "quiet danger" }),
    button("Remove", () => remove(record), { look: "quiet" }),
    button("Merge", () => askMerge(record), { icon: "people" }),
    button("Edit the record", () => askEdit(record), { icon: "edit" }),
    provisional && button("Confirm the name", () => confirmAll(record), { icon: "check", look: "primary" }),
  );
  const empty = () =>
    emptyState(
      "people",
      "No face has this name",
      "The record stays, and the name is offered when you name a face.",
    );
  return div(
    "page",
    div(
      "stack",
      h("a", { class: "small", href: address("collection", "people") }, "← All people"),
      head,
      recordList(fields),
      familyList(record),
      sourceNote(sources),
    ),
    appears_in > 0 && h("h2", { class: "eyebrow" }, `Said to appear in ${counted(appears_in, "photo")}`),
    appears_in > 0 && photoGrid({ where: `appears=#${person_id}` }, () => div("")),
    appears_in > 0 && h("h2", { class: "eyebrow" }, "Faces"),
    faceGrid({ where: `person_id=${person_id}` }, empty),
  );
}

/** @param {Person} record */
function familyList({ relatives }) {
  const rows = Object.entries({ parent: "parents", spouse: "spouses", child: "children" }).map(
    ([kind, label]) => {
      const links = relatives.filter(({ relation }) => relation === kind).map(personLink);
      const parted = links.flatMap((link, at) => (at ? [" · ", link] : [link]));
      return links.length > 0 && h("div", {}, h("dt", {}, label), h("dd", {}, parted));
    },
  );
  return relatives.length > 0 && h("dl", { class: "record" }, rows);
}

/** @param {Record<string, string>} sources */
function sourceNote(sources) {
  const from = (/** @type {string} */ file) => Object.keys(sources).filter((name) => sources[name] === file);
  return [...new Set(Object.values(sources))].map((file) =>
    h("p", { class: "soft small" }, `From ${file}: ${from(file).join(", ")}`),
  );
}

/** For someone who was entered by mistake. @param {Person} record */
async function remove({ person, person_id }) {
  await post(`/people/${person_id}/remove`);
  await decided(`Removed ${person}.`, () => go("collection", "people"));
}

/** @param {Person} record */
async function confirmAll({ person, person_id }) {
  /** @type {number[]} */
  const faces = [];
  for (let more = true; more;) {
    /** @type {Face[]} */
    const page = await get("/faces", { where: `person_id=${person_id}`, limit: 1000, after: faces.at(-1) });
    faces.push(...page.map(({ id }) => id));
    more = page.length === 1000;
  }
  await post("/names/confirm", { faces });
  await decided(`Confirmed as ${person}.`);
}

/** @param {Person} record */
async function askEdit({ person, person_id, aliases, fields }) {
  const name = h("input", { value: person, required: true });
  const others = h("textarea", { rows: 1, placeholder: "One on each line" }, aliases.join("\n"));
  const editor = fieldsEditor(fields, { born: "c. 1840", died: "12 Mar 1863" });
  const saved = await ask({
    title: "Edit the record",
    body: [field("Name", name), field("Other names", others), editor.element],
    confirm: "Save",
    submit: () =>
      patch(`/people/${person_id}`, {
        name: name.value,
        aliases: others.value.split("\n").filter((alias) => alias.trim()),
        fields: editor.changes(),
      }),
  });
  if (saved) await decided("The record was saved.");
}

/** @param {Person} record */
async function askMerge({ person, person_id }) {
  const picker = personPicker({ except: person_id });
  /** @type {Person | undefined} */
  const kept = await ask({
    title: `Merge ${person} into…`,
    body: [
      h(
        "p",
        { class: "soft" },
        "The faces and the record move to the other person, and this name becomes one of their other names.",
      ),
      picker.element,
    ],
    confirm: "Merge",
    submit: () => post(`/people/${person_id}/merge`, { into: picker.choice().person }),
  });
  if (kept) await decided(`Merged into ${kept.person}.`, () => go("collection", "people", kept.person_id));
}
