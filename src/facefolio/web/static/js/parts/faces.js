/** A grid of faces, and what can be done with those that are selected. */

import { button, field, menu } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { ask } from "../lib/feedback.js";
import { tileLink, virtualGrid } from "../lib/grid.js";
import { address, go } from "../lib/navigation.js";
import { sawNamed } from "../lib/seen.js";
import { counted, dotted, fileName, remarksOn } from "../lib/words.js";
import { decide } from "./deciding.js";
import { askName, confirmName, ruleOutName, takeNameOff } from "./naming.js";
import { faceMenu, photoAddress, thumbnail } from "./records.js";

/** @import { Face, Person } from "../lib/types.js" */

/** "aged 7", or "aged 5 to 14" where the dates are vague. @param {Face} face */
export function ageOf({ age, age_bounds }) {
  if (age === null || !age_bounds) return "";
  const [least, most] = age_bounds;
  return most - least > 2 ? `aged ${least} to ${most}` : `aged ${age}`;
}

/**
 * @param {import("../lib/navigation.js").Fields} query @param {() => HTMLElement} empty
 * @param {Person} [person] whose faces they are, unless they are unnamed
 */
export function faceGrid(query, empty, person) {
  /** @param {Face} face */
  function tile(face) {
    const [file, when] = [fileName(face.path), dotted(face.profile.date, ageOf(face))];
    const detail = dotted(remarksOn(face), face.missing && "missing", when && file, ...face.marks);
    return tileLink(photoAddress(face), thumbnail(face.id), when || file, detail);
  }
  return virtualGrid({
    path: "/faces",
    query,
    idOf: (face) => face.id,
    tile,
    empty,
    selection: {
      hint: `Tick faces to ${person ? "correct their name" : "name them together"}, or to compare two.`,
      actions: (faces, deselect) => actionsFor(faces, deselect, person),
    },
  });
}

/** @param {number[]} faces @param {() => void} deselect @param {Person} [named] */
function actionsFor(faces, deselect, named) {
  const these = counted(faces.length, "face");
  /** The faces then leave the list. @param {string} label @param {() => Promise<unknown>} action @param {object} [options] */
  const moving = (label, action, options) =>
    button(label, async () => (await action()) && deselect(), options);
  const question = { title: `Name ${these}`, faces, seen: sawNamed(faces, named?.person_id) };
  const name = moving(named ? "Change the name" : "Name", () => askName(question), {
    look: "primary",
    key: "N",
  });
  const study = [
    faces.length === 2 &&
      button("Compare", () => go(address("study/compare", { face: faces[0], other: faces[1] })), {
        key: "V",
      }),
    faces.length === 1 && faceMenu(faces[0]),
  ];
  if (!named) return [name, ...study];
  return [
    name,
    moving("Not this person", () => ruleOutName(faces, named), { key: "X" }),
    menu(
      "More",
      [
        button("Confirm the name", () => confirmName(faces, named)),
        moving("Take the name off", () => takeNameOff(faces, named)),
        moving("Split off as a new person", () => askSplit(faces, named)),
      ],
      {},
    ),
    ...study,
  ];
}

/** @param {number[]} faces @param {Person} named */
function askSplit(faces, { person, person_id }) {
  const name = h("input", { value: person, required: true });
  return ask({
    title: `Split off ${counted(faces.length, "face")}`,
    about: faces,
    body: [
      h("p", { class: "soft" }, "They become a new person. Keep the name if it is a namesake."),
      field("Name", name),
    ],
    confirm: "Split",
    submit: () =>
      decide(
        async (write) =>
          `${(await write("/names/split", { faces, name: name.value, seen: sawNamed(faces, person_id) })).person} is now a person of their own.`,
      ),
  });
}
