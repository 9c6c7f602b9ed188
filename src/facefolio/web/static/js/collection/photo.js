import { button, pageHead, select } from "../lib/controls.js";
import { div, h, set } from "../lib/dom.js";
import { ask, load } from "../lib/feedback.js";
import { get, patch } from "../lib/http.js";
import { address, go } from "../lib/navigation.js";
import { fileName } from "../lib/words.js";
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
    photo.path,
    photo.pages > 1 &&
      set(
        select(pages, String(page), (chosen) => go("collection", "photos", id, chosen)),
        { "aria-label": "Page" },
      ),
    button("Forget", () => askForget("photos", id, name), { icon: "trash", look: "quiet danger" }),
    button("Mark a missed face", () => go("points", "photo", id, page), { icon: "points" }),
    button("Edit the record", () => askEdit(photo), { icon: "edit" }),
  );
  const record = recordList({
    ...photo.fields,
    "said to appear": photo.appears.map(({ person }) => person).join("; "),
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
  const { id, source, certainty, decided_by, ruled_out, appears } = face;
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
