/** A grid of faces, and what can be done with those that are selected. */

import { button, field } from "../lib/controls.js";
import { div, fill, h } from "../lib/dom.js";
import { ask } from "../lib/feedback.js";
import { get, post } from "../lib/http.js";
import { go } from "../lib/navigation.js";
import { counted, dotted, fileName } from "../lib/words.js";
import { askName, decided } from "../parts/naming.js";
import { thumbnail } from "../parts/records.js";
import { searchFor } from "../search/state.js";
import { caption, virtualGrid } from "./grid.js";

/** @import { Face } from "../lib/types.js" */

/** @param {{where: string, text?: string}} filters @param {() => HTMLElement} empty */
export function faceGrid(filters, empty) {
  /** @type {Set<Face>} */
  const selected = new Set();
  const actions = h("div", { class: "row selection", role: "group", "aria-label": "Selected faces" });
  const update = () =>
    fill(
      actions,
      selected.size
        ? actionsFor([...selected])
        : h("p", { class: "soft" }, "Select faces to name, compare or search for them."),
    );

  /** @param {Face} face */
  function tile(face) {
    const onclick = () => {
      if (!selected.delete(face)) selected.add(face);
      element.ariaPressed = String(selected.has(face));
      update();
    };
    const detail = dotted(
      face.provisional && "provisional",
      face.missing && "missing",
      face.profile.date,
      ...face.marks,
    );
    const element = h(
      "button",
      { type: "button", class: "tile", "aria-pressed": String(selected.has(face)), onclick },
      thumbnail(face.id),
      caption(fileName(face.path), detail),
    );
    return element;
  }
  const grid = virtualGrid({
    fetchPage: (/** @type {Face[]} */ known, limit) =>
      get("/faces", { ...filters, limit, after: known.at(-1)?.id }),
    tile,
    empty,
    grows: true,
  });
  return div("stack", update(), grid);
}

/** @param {Face[]} selected all of one person, or all unnamed */
function actionsFor(selected) {
  const faces = selected.map(({ id }) => id);
  const [{ id, photo_id, page, person, person_id }] = selected;
  const these = counted(faces.length, "face");
  /** @param {string} path @param {object} more @param {string} done */
  const decide = (path, more, done) => post(path, { faces, ...more }).then(() => decided(done));
  const ofOne = [
    button("Search", () => searchFor({ faceId: id }), { icon: "search", look: "quiet" }),
    button("Photo", () => go("collection", "photos", photo_id, page), { icon: "photo", look: "quiet" }),
    button("Points", () => go("points", id), { icon: "points", look: "quiet" }),
  ];
  const ofNamed = [
    selected.some(({ provisional }) => provisional) &&
      button("Confirm", () => decide("/names/confirm", {}, `Confirmed as ${person}.`)),
    button("Split off", () => askSplit(faces, person ?? "")),
    button("Not this person", () =>
      decide("/names/rule-out", { person: person_id }, `Recorded: not ${person}.`),
    ),
    button("Remove the name", () => decide("/names/remove", {}, `The name was taken off ${these}.`)),
  ];
  return [
    h("strong", {}, these),
    button(
      person ? "Change the name" : "Name",
      () =>
        askName({
          title: `Name ${these}`,
          faces: () => faces,
          offered: selected.flatMap(({ appears }) => appears),
        }),
      { look: "primary" },
    ),
    ...(person ? ofNamed : []),
    ...(faces.length === 1 ? ofOne : []),
    faces.length === 2 &&
      button("Compare", () => go("compare", ...faces), { icon: "compare", look: "quiet" }),
  ];
}

/** @param {number[]} faces @param {string} person */
async function askSplit(faces, person) {
  const name = h("input", { value: person, required: true });
  const made = await ask({
    title: `Split off ${counted(faces.length, "face")}`,
    body: [
      h("p", { class: "soft" }, "They become a new person. Keep the name if it is a namesake."),
      field("Name", name),
    ],
    confirm: "Split",
    submit: () => post("/names/split", { faces, name: name.value }),
  });
  if (made) await decided(`${made.person} is now a person of their own.`);
}
