/** A photo's faces, row by row as a caption reads, each to be named in place. */

import { button, card, formOf } from "../lib/controls.js";
import { forThePage } from "../lib/cures.js";
import { div, fill, h } from "../lib/dom.js";
import { get } from "../lib/http.js";
import { leaving } from "../lib/navigation.js";
import { sawName, sawNamed } from "../lib/seen.js";
import { dotted, namesOf } from "../lib/words.js";
import { decide } from "../parts/deciding.js";
import { ageOf } from "../parts/faces.js";
import {
  acceptSuggestion,
  askName,
  confirmName,
  namingNotice,
  personPicker,
  removeFace,
  ruleOutName,
  takeNameOff,
} from "../parts/naming.js";
import { faceMenu, nameBadges, personLink, recordList, thumbnail } from "../parts/records.js";

/** @import { Face, Photo, SuggestedFace } from "../lib/types.js" */

/** @param {Photo} photo @param {Face[]} faces those of one page @param {(faceId: number) => void} chosen */
export function faceList({ rows }, faces, chosen) {
  const hints = new Map(faces.filter(({ person }) => !person).map(({ id }) => [id, div("row")]));
  if (hints.size)
    get("/suggestions", { faces: [...hints.keys()].slice(0, 300), limit: 300 }, leaving()).then((all) =>
      all.forEach(showHints),
    );

  /** @param {SuggestedFace} face */
  function showHints({ id, suggestions, forbidden }) {
    const chips = suggestions
      .filter(({ sure, likely }) => sure || likely)
      .map(({ person, person_id, reasons }) => {
        const chip = button(`${person}?`, () => acceptSuggestion(id, { person, person_id }), {
          look: "chip",
          icon: "check",
        });
        return Object.assign(chip, { title: forThePage(reasons.join(" ")) });
      });
    fill(hints.get(id) ?? div(""), chips, forbidden && h("p", { class: "soft small" }, forbidden));
  }

  const own = rows.map((ids) => faces.filter(({ id }) => ids.includes(id))).filter((row) => row.length);
  const lists = own.map((row, index) => [
    own.length > 1 && h("h3", { class: "label soft" }, `Row ${index + 1} from the top, left to right`),
    h(
      "ol",
      { class: "stack tight" },
      row.map((face) => faceRow(face, faces.indexOf(face) + 1, hints.get(face.id), chosen)),
    ),
  ]);
  return card(
    "Faces",
    faces.length
      ? lists.flat()
      : h("p", { class: "soft" }, "None was found. If there is one, mark it from the menu above."),
  );
}

/** Bring a face's row into view, ready for its name. @param {Element} list @param {number} faceId */
export function revealFace(list, faceId) {
  const row = list.querySelector(`[data-face="${faceId}"]`);
  if (row instanceof HTMLElement) (row.querySelector("input") ?? row).focus();
}

/** @param {Face} face @param {number} number @param {HTMLElement | undefined} hints @param {(faceId: number) => void} chosen */
function faceRow(face, number, hints, chosen) {
  const { id, person, provisional, source, decided_by, ruled_out, appears, statements } = face;
  const faces = [id];
  const more = [
    button(
      person ? "Change the name" : "Name with a source",
      () => askName({ title: "Who is this?", faces, offered: appears, seen: sawName(face) }),
      { icon: "edit" },
    ),
    person && provisional && button("Confirm the name", () => confirmName(faces, face), { icon: "check" }),
    person && button("Take the name off", () => takeNameOff(faces, face), { icon: "minus" }),
    person && button("Not this person", () => ruleOutName(faces, face), { icon: "close" }),
    button("Not a face", () => removeFace(face), {
      icon: "trash",
    }),
  ];
  const named = [
    div("row", h("h3", {}, personLink(face)), nameBadges(face)),
    h("p", { class: "soft small" }, dotted(ageOf(face), source, decided_by, ...face.marks)),
  ];
  return h(
    "li",
    { class: "face", tabindex: -1, "data-face": id, onfocusin: () => chosen(id) },
    h("span", { class: "rank" }, String(number)),
    thumbnail(id),
    div(
      "stack tight grow",
      person ? named : [nameForm(face, number), hints],
      recordList({
        "also said": statements
          .map((said) => `${said.person} (${dotted(said.status, said.certainty, said.source)})`)
          .join("; "),
        "ruled out": namesOf(ruled_out),
      }),
    ),
    faceMenu(id, ...more),
  );
}

/** Enter stores the name, and goes on to the next unnamed face. @param {Face} face @param {number} number */
function nameForm({ id, appears }, number) {
  const picker = personPicker({
    label: `Name of face ${number}`,
    offered: appears,
    allowNew: true,
    inline: true,
    draft: `name ${id}`,
  });
  const form = formOf("steady", goOn, picker.element);
  // The focus moves at once, since the next name may be typed while this one is stored.
  function goOn() {
    const fields = [...(form.closest(".card")?.querySelectorAll("input") ?? [])];
    fields[fields.indexOf(picker.input) + 1]?.focus();
    return decide(store);
  }
  /** @param {import("../parts/deciding.js").Write} write */
  async function store(write) {
    const given = await write("/names", { faces: [id], seen: sawNamed([id]), ...(await picker.choice()) });
    picker.clear();
    return namingNotice([id], given);
  }
  return form;
}
