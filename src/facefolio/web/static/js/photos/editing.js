/** Changing one photo: its record, its caption's names, and which missing photo it replaces. */

import { checkbox, field, select } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { ask } from "../lib/feedback.js";
import { get } from "../lib/http.js";
import { dotted, fileName, nameOf, namesOf } from "../lib/words.js";
import { captionEditor } from "../parts/caption.js";
import { decide, decideBy } from "../parts/deciding.js";
import { fieldsEditor, PHOTO_FIELDS } from "../parts/editing.js";

/** @import { Photo } from "../lib/types.js" */

/** @param {Photo} photo @param {number} page */
export function askEdit(photo, page) {
  const { photo_id, appears, pages } = photo;
  const path = `/photos/${photo_id}`;
  const parts = (pages > 1 ? [null, page] : [null]).map((number) => ({
    number,
    editor: fieldsEditor(number ? (photo.page_fields[number] ?? {}) : photo.fields, PHOTO_FIELDS),
  }));
  const boxes = appears.map((one) => checkbox(`${nameOf(one)} appears in this photo`, true));
  const heading = (/** @type {number | null} */ number) =>
    pages > 1 && h("h3", {}, number ? `Page ${number} alone` : "All pages");
  return ask({
    title: "Edit the record",
    about: page,
    body: [...parts.flatMap(({ number, editor }) => [heading(number), editor.element]), ...boxes],
    confirm: "Save",
    submit: () =>
      decide(async (write) => {
        const absent = appears
          .filter((_, index) => !boxes[index].box.checked)
          .map(({ person_id }) => person_id);
        const seen = parts.flatMap(({ editor, number }) =>
          editor.seen("photo", photo_id, number ? `page_fields.${number}.` : undefined),
        );
        for (const { editor, number } of parts)
          await write(path, { fields: editor.changes(), page: number, absent, seen }, "PATCH");
        return "The record was saved.";
      }),
  });
}

/** @param {Photo} photo @param {number} page */
export function askCaption(photo, page) {
  const { element, store } = captionEditor(photo, page);
  return ask({
    title: "Name from a caption",
    wide: true,
    body: [element],
    confirm: "Store the names",
    submit: () => decide(store),
  });
}

/** @param {Photo} photo */
export async function askRescan({ photo_id, path }) {
  /** @type {Photo[]} */
  const missing = await get("/photos", { where: "missing=yes", limit: 1000 });
  if (!missing.length) throw new Error("No photo is missing, so there is none that this one could replace.");
  /** @param {Photo} old */
  const label = (old) => dotted(fileName(old.path), old.fields.caption, namesOf(old.faces));
  const likeliest = missing.findLast((old) => old.path === path) ?? missing[0];
  const chosen = select(
    Object.fromEntries(missing.map((old) => [old.photo_id, label(old)])),
    String(likeliest.photo_id),
  );
  return ask({
    title: "Which missing photo is this?",
    body: [
      h("p", { class: "soft" }, "This photo takes its place, with its record and the names of its faces."),
      field("Missing photo", chosen),
    ],
    confirm: "Carry the records over",
    submit: () =>
      decideBy("The records were carried over.", `/photos/${photo_id}/rescan`, { of: Number(chosen.value) }),
  });
}
