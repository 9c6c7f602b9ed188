import { button, field, pageHead, select } from "../lib/controls.js";
import { div, h, set } from "../lib/dom.js";
import { ask, load } from "../lib/feedback.js";
import { get, patch, post } from "../lib/http.js";
import { address, go } from "../lib/navigation.js";
import { dotted, fileName } from "../lib/words.js";
import { askName, decided } from "../parts/naming.js";
import { badge, framedPhoto, personLink, provisionalBadge, recordList, thumbnail } from "../parts/records.js";
import { pictureOf } from "../parts/subject.js";
import { searchFor } from "../search/state.js";
import { askForget, fieldsEditor } from "./editing.js";

/** @import { Face, Photo } from "../lib/types.js" */

/** @param {number} id @param {number} page */
export async function photoPage(id, page) {
  /** @type {Photo} */
  const photo = await get(`/photos/${id}`);
  /** @type {Photo[]} */
  const missing = await get("/photos", { where: "missing=yes", limit: 1000 });
  const name = fileName(photo.path);
  const faces = photo.faces.filter((face) => face.page === page);
  const rows = faces.map((face, index) => faceRow(face, index + 1));
  const frames = faces.map(({ box }, index) => ({
    box,
    number: index + 1,
    choose: () => rows[index].focus(),
  }));
  const pages = Object.fromEntries(
    Array.from({ length: photo.pages }, (_, index) => [index + 1, `Page ${index + 1} of ${photo.pages}`]),
  );
  const head = pageHead(
    name,
    dotted(photo.path, photo.missing && "missing", photo.drawing && "a drawing"),
    photo.pages > 1 &&
      set(
        select(pages, String(page), (chosen) => go("collection", "photos", id, chosen)),
        { "aria-label": "Page" },
      ),
    button("Forget", () => askForget("photos", id, name), { icon: "trash", look: "quiet danger" }),
    !photo.missing &&
      missing.length > 0 &&
      button("This is a rescan", () => askRescan(photo, missing), { look: "quiet" }),
    button("Mark a missed face", () => go("points", "photo", id, page), { icon: "points" }),
    button("Edit the record", () => askEdit(photo), { icon: "edit" }),
  );
  const record = recordList({
    ...photo.fields,
    "said to appear": photo.appears.map(({ person }) => person).join("; "),
    "no longer in the picture": photo.former_faces.flatMap(({ person }) => person ?? []).join("; "),
  });
  return div(
    "page",
    div("stack", h("a", { class: "small", href: address("collection", "photos") }, "← All photos"), head),
    div(
      "photo",
      load(div(""), "Opening the photo…", async () =>
        framedPhoto(await pictureOf(id, page, 2048), name, frames),
      ),
      div(
        "stack",
        div(
          "card stack",
          h("h2", { class: "eyebrow" }, "Record"),
          record || h("p", { class: "soft" }, "No date, place or caption yet."),
        ),
        div(
          "card stack",
          h("h2", { class: "eyebrow" }, "Faces"),
          rows.length
            ? h("ol", { class: "stack" }, rows)
            : h("p", { class: "soft" }, "None was found. If there is one, mark it."),
        ),
      ),
    ),
  );
}

/** @param {Face} face @param {number} number */
function faceRow(face, number) {
  const { id, source, certainty, decided_by, ruled_out, appears, statements } = face;
  return h(
    "li",
    { class: "face", tabindex: -1 },
    thumbnail(id),
    div(
      "stack tight grow",
      div(
        "row",
        h("h3", {}, `${number}. `, personLink(face)),
        provisionalBadge(face.provisional),
        face.marks.map((mark) => badge(mark, "outlined")),
      ),
      recordList({
        source,
        certainty,
        by: decided_by,
        "also said": statements
          .map((said) => `${said.person} (${dotted(said.status, said.certainty, said.source)})`)
          .join("; "),
        "ruled out": ruled_out.map(({ person }) => person).join("; "),
      }),
      div(
        "row",
        button(
          face.person ? "Change name" : "Name",
          () => askName({ title: "Who is this?", faces: () => [id], offered: appears }),
          { look: "chip" },
        ),
        button("Search", () => searchFor({ faceId: id }), { look: "chip" }),
        button("Points", () => go("points", id), { look: "chip" }),
      ),
    ),
  );
}

/** @param {Photo} photo @param {Photo[]} missing */
async function askRescan({ photo_id, path }, missing) {
  /** @param {Photo} old */
  const label = (old) =>
    dotted(fileName(old.path), old.fields.caption, ...old.faces.map(({ person }) => person));
  const likeliest = missing.findLast((old) => old.path === path) ?? missing[0];
  const choices = Object.fromEntries(missing.map((old) => [old.photo_id, label(old)]));
  const chosen = select(choices, String(likeliest.photo_id));
  const linked = await ask({
    title: "Which missing photo is this?",
    body: [
      h("p", { class: "soft" }, "This photo takes its place, with its record and the names of its faces."),
      field("Missing photo", chosen),
    ],
    confirm: "Carry the records over",
    submit: () => post(`/photos/${photo_id}/rescan`, { of: Number(chosen.value) }),
  });
  if (linked) await decided("The records were carried over.");
}

/** @param {Photo} photo */
async function askEdit({ photo_id, fields, appears }) {
  const editor = fieldsEditor(fields, { date: "c. 1880, 1890s or 12 Mar 1863", place: "", caption: "" });
  const boxes = appears.map(() => h("input", { type: "checkbox", checked: true }));
  const saved = await ask({
    title: "Edit the record",
    body: [
      editor.element,
      ...appears.map(({ person }, index) =>
        h("label", { class: "row" }, boxes[index], `${person} appears in this photo`),
      ),
    ],
    confirm: "Save",
    submit: () =>
      patch(`/photos/${photo_id}`, {
        fields: editor.changes(),
        absent: appears.filter((_, index) => !boxes[index].checked).map(({ person_id }) => person_id),
      }),
  });
  if (saved) await decided("The record was saved.");
}
