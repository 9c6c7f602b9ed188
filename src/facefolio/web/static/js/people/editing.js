/** Changing a person: their record, confirming, merging and removing. */

import { field } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { ask } from "../lib/feedback.js";
import { get } from "../lib/http.js";
import { address, go } from "../lib/navigation.js";
import { saw, sawPerson } from "../lib/seen.js";
import { decide, decideBy } from "../parts/deciding.js";
import { fieldsEditor } from "../parts/editing.js";
import { confirmName, peopleCalled, peopleNearlyCalled, personPicker } from "../parts/naming.js";

/** @import { Face, Person } from "../lib/types.js" */

/** @param {Person} record */
export async function remove(record) {
  const { person, person_id } = record;
  if (await decideBy(`Removed ${person}.`, `/people/${person_id}/remove`, { seen: sawPerson(record) }))
    go(address("people"));
}

/** @param {Person} record */
export async function confirmAll({ person, person_id }) {
  /** @type {number[]} */
  const faces = [];
  for (let more = true; more;) {
    /** @type {Face[]} */
    const page = await get("/faces", { where: `person_id=${person_id}`, limit: 1000, after: faces.at(-1) });
    faces.push(...page.map(({ id }) => id));
    more = page.length === 1000;
  }
  await confirmName(faces, { person, person_id });
}

/** Only what was changed in the form is sent. @param {Person} record */
export function askEdit(record) {
  const { person, person_id, aliases, fields } = record;
  const name = h("input", { value: person, required: true });
  const others = h("textarea", { rows: 1, placeholder: "One on each line" }, aliases.join("\n"));
  const editor = fieldsEditor(fields, { born: "c. 1840", died: "12 Mar 1863" });
  let namesake = "";

  /** @param {import("../parts/deciding.js").Write} write */
  async function save(write) {
    const edit = {
      name: name.value.trim() === person ? undefined : name.value.trim(),
      aliases:
        others.value === others.defaultValue
          ? undefined
          : others.value.split("\n").filter((alias) => alias.trim()),
      fields: editor.changes(),
    };
    const seen = [
      ...saw("person", person_id, { ...(edit.name && { person }), ...(edit.aliases && { aliases }) }),
      ...editor.seen("person", person_id),
    ];
    if (edit.name && edit.name !== namesake) {
      const alike = await Promise.all([peopleCalled(edit.name), peopleNearlyCalled(edit.name)]);
      const other = alike.flat().find((one) => one.person_id !== person_id);
      namesake = edit.name;
      if (other)
        throw new Error(
          `Someone else is called ${other.person}. If they are one person, cancel and merge them. Save again to keep two people.`,
        );
    }
    await write(`/people/${person_id}`, { ...edit, seen }, "PATCH");
    return "The record was saved.";
  }
  return ask({
    title: "Edit the record",
    body: [field("Name", name), field("Other names", others), editor.element],
    confirm: "Save",
    submit: () => decide(save),
  });
}

/** @param {Person} record */
export async function askMerge(record) {
  const { person, person_id } = record;
  const picker = personPicker({ except: person_id });
  /** @type {Person | undefined} */
  let kept;
  await ask({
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
    submit: () =>
      decide(async (write) => {
        kept = await write(`/people/${person_id}/merge`, {
          into: (await picker.choice()).person,
          seen: sawPerson(record),
        });
        return `Merged into ${kept?.person}.`;
      }),
  });
  if (kept) go(address(`people/${kept.person_id}`));
}
