/** Choosing a person by name, and naming faces. */

import { afterTyping, field, select } from "../lib/controls.js";
import { div, fill, h, set } from "../lib/dom.js";
import { ask } from "../lib/feedback.js";
import { get } from "../lib/http.js";
import { icon } from "../lib/icons.js";
import { drafted, emptied } from "../lib/memory.js";
import { sawName, sawNamed } from "../lib/seen.js";
import { counted, dotted, lifespan, nameOf } from "../lib/words.js";
import { decide, decideBy } from "./deciding.js";
import { portrait } from "./records.js";

/** @import { Face, Mention, Person } from "../lib/types.js" */
/** @import { Seen } from "../lib/seen.js" */
/** @import { Named } from "../lib/words.js" */
/** @import { AlsoUndo, Write } from "./deciding.js" */
/** @typedef {{person: number | string, new?: boolean, certainty?: string}} Chosen */

export const CERTAINTIES = {
  "": "Not stated",
  certain: "Certain",
  probable: "Probable",
  possible: "Possible",
};
const [OFFERED, LOOKED_AT] = [6, 40];
let pickers = 0;

/** Those with photos come first, or a large family tree would hide them. @param {string} text @param {number} limit */
async function peopleFitting(text, limit) {
  if (!/[\p{L}\p{N}]/u.test(text)) return [];
  /** @type {Person[][]} */
  const lists = await Promise.all(
    [true, false].map((with_photos) => get("/people", { text, with_photos, limit })),
  );
  return [...new Map(lists.flat().map((one) => [one.person_id, one])).values()];
}

/** @param {Person} one @param {string} name */
const isCalled = ({ person, aliases }, name) =>
  [person, ...aliases].some((own) => own.localeCompare(name, undefined, { sensitivity: "accent" }) === 0);

/** @param {Person} one @param {string} text */
function hasInName({ person, aliases }, text) {
  const names = [person, ...aliases].join(" ").toLowerCase();
  return text
    .toLowerCase()
    .split(" ")
    .every((word) => names.includes(word));
}

/** @param {string} name */
export const peopleCalled = async (name) =>
  (await peopleFitting(name, 100)).filter((one) => isCalled(one, name));

/** Those whose name differs only in accents, punctuation or spaces. @param {string} name @returns {Promise<Mention[]>} */
export const peopleNearlyCalled = (name) => get("/names/alike", { name });

/** Whom a typed name means. If it is nearly someone's, the user is asked. @param {string} typed @returns {Promise<Chosen>} */
export async function spelledAs(typed) {
  const alike = await peopleNearlyCalled(typed);
  if (!alike.length) return { person: typed };
  /** @type {Person[]} */
  const people = await Promise.all(alike.map(({ person_id }) => get(`/people/${person_id}`)));
  const { certainty } = alike[0];
  /** @type {[Chosen, string, string][]} */
  const choices = people.map(({ person_id, person, fields, faces }) => [
    { person: person_id, ...(certainty && { certainty }) },
    person,
    dotted(lifespan(fields), counted(faces, "face")),
  ]);
  choices.push([{ person: typed, new: true }, typed, "a new person"]);
  const radios = choices.map((_, at) =>
    h("input", { type: "radio", name: "meant", checked: !at, autofocus: !at }),
  );
  const chosen = await ask({
    title: `Who is meant by “${typed}”?`,
    body: [
      h("p", { class: "soft" }, "Nearly this name is in the collection already."),
      ...choices.map(([, name, detail], at) =>
        h(
          "label",
          { class: "choice" },
          radios[at],
          h("span", {}, h("strong", {}, name), h("span", { class: "soft small" }, detail)),
        ),
      ),
    ],
    confirm: "Continue",
    submit: () => choices[radios.findIndex(({ checked }) => checked)][0],
  });
  if (!chosen) throw new DOMException("", "AbortError");
  return chosen;
}

/**
 * A name field that offers the people it fits, with a picture to tell namesakes apart. What is typed is
 * always a name, never an id. An `inline` one submits its form when a person is clicked.
 * @param {{label?: string, offered?: Mention[], except?: number, allowNew?: boolean, inline?: boolean,
 *   draft?: string}} options `draft` is the key under which the typed text is remembered.
 */
export function personPicker({ label = "Name", offered = [], except, allowNew, inline, draft }) {
  const id = `people-${++pickers}`;
  /** @type {{chosen: Chosen, name: string, element: HTMLElement}[]} */
  let options = [];
  /** @type {Chosen | undefined} */
  let picked;
  const list = h("div", {
    id,
    class: "options",
    role: "listbox",
    "aria-label": "People it fits",
    hidden: true,
  });
  const input = h("input", {
    name: draft,
    required: true,
    autofocus: !inline,
    autocomplete: "off",
    role: "combobox",
    placeholder: inline && label,
    "aria-label": label,
    "aria-controls": id,
    "aria-expanded": "false",
  });
  if (draft) drafted(draft, input);

  /** @param {number} index */
  function pick(index) {
    const { chosen, name, element } = options[index];
    [picked, input.value] = [chosen, name];
    for (const each of options) set(each.element, { "aria-selected": String(each.element === element) });
    set(input, { "aria-activedescendant": element.id });
  }

  /** @param {Person[]} people */
  function offer(people) {
    const typed = input.value.trim();
    const known = people.filter(({ person_id }) => person_id !== except).slice(0, OFFERED);
    /** @type {[Chosen, string, Element, string][]} */
    const rows = known.map((one) => [
      { person: one.person_id },
      one.person,
      portrait(one),
      dotted(lifespan(one.fields), counted(one.faces, "face")),
    ]);
    if (allowNew && typed && known.length)
      rows.push([{ person: typed, new: true }, typed, div("thumb blank", icon("plus")), "a new person"]);
    options = rows.map(([chosen, name, picture, detail], index) => {
      const onclick = () => {
        pick(index);
        if (inline) input.form?.requestSubmit();
      };
      const text = h("span", {}, name, " ", h("span", { class: "soft small" }, detail));
      return {
        chosen,
        name,
        element: h("div", { id: `${id}-${index}`, role: "option", onclick }, picture, text),
      };
    });
    fill(
      list,
      options.map(({ element }) => element),
    ).hidden = !options.length;
    set(input, { "aria-expanded": String(!list.hidden), "aria-activedescendant": null });
  }

  const lookUp = afterTyping(async () => {
    const text = input.value;
    const people = await peopleFitting(text, LOOKED_AT);
    // The text is looked for in whole records, so "john" also brings whoever died in Saint Johns.
    const isInName = (/** @type {Person} */ one) => Number(hasInName(one, text));
    if (text === input.value && !picked) offer(people.toSorted((a, b) => isInName(b) - isInName(a)));
  }, 80);
  input.addEventListener("input", () => {
    picked = undefined;
    lookUp();
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !options.length) return;
    const at = options.findIndex(({ chosen }) => chosen === picked);
    pick((Math.max(at + step, -1) + options.length) % options.length);
    event.preventDefault();
  });
  list.addEventListener("mousedown", (event) => event.preventDefault()); // The field keeps the focus.
  const offerLikely = async () => {
    const ids = new Set(offered.slice(0, OFFERED).map(({ person_id }) => person_id));
    const people = await Promise.all([...ids].map((person_id) => get(`/people/${person_id}`)));
    if (!input.value) offer(people);
  };
  input.addEventListener("focus", offerLikely, { once: true });

  return {
    input,
    element: inline
      ? div("picker inline", input, list)
      : div("picker stack tight", field(label, input), list),
    /** @returns {Promise<Chosen>} */
    async choice() {
      const typed = input.value.trim();
      if (picked) return picked;
      // The gallery looks a name up itself, but would take a number for an id.
      if (allowNew && !/^#?\d+$/.test(typed)) return spelledAs(typed);
      const called = (await peopleCalled(typed)).filter(({ person_id }) => person_id !== except);
      if (called.length === 1) return { person: called[0].person_id };
      if (called.length)
        throw new Error(`${called.length} people are called ${typed}. Choose one from the list.`);
      if (!allowNew)
        throw new Error(`Nobody ${except ? "else " : ""}is called ${typed}. Choose someone from the list.`);
      return { person: typed, new: true };
    },
    clear() {
      const restore = emptied(draft ?? id, input);
      picked = undefined;
      offer([]);
      return restore;
    },
  };
}

/** @param {Named} named */
export const doubtOf = ({ certainty }) => (certainty === "certain" ? null : certainty);

/**
 * Whether a face may get another name, or none: if so, what was seen of it. If it has a confirmed one by
 * now, the user is asked.
 * @param {number} faceId @param {Named & {person_id?: number | null}} instead
 */
export async function mayRename(faceId, instead) {
  /** @type {Face} */
  const face = await get(`/faces/${faceId}`);
  const { person, person_id, provisional } = face;
  if (!person_id || provisional || person_id === instead.person_id) return sawName(face);
  const [title, outcome, confirm] = !instead.person
    ? [`Take the name ${person} off?`, "It would have no name.", "Take the name off"]
    : doubtOf(instead) && !doubtOf(face)
      ? [
          `Note another name beside ${person}?`,
          `That stays, with ${nameOf(instead)} as an alternative.`,
          "Note it",
        ]
      : [`Replace the name ${person}?`, `It would become ${nameOf(instead)}.`, "Replace the name"];
  return ask({
    title,
    body: [h("p", {}, `This face is confirmed as ${nameOf(face)}. ${outcome}`)],
    confirm,
    submit: () => sawName(face),
  });
}

/**
 * The words for a naming, from what was stored: a doubt may have been typed with the name, and a surer name stays.
 * @param {number[]} faces @param {Pick<Person, "person" | "person_id">} given
 */
export async function namingNotice(faces, { person, person_id }, verb = "Named") {
  /** @type {Face} */
  const face = await get(`/faces/${faces[0]}`);
  if (face.person_id !== person_id) return `Noted ${person} as an alternative to ${nameOf(face)}.`;
  const many = faces.length > 1 ? `${counted(faces.length, "face")} ` : "";
  return `${doubtOf(face) ? "Named" : verb} ${many}${nameOf(face)}.`;
}

/** @param {number} faceId @param {Mention} suggested */
export const acceptSuggestion = (faceId, suggested) =>
  decide(async (write) => {
    const named = await write("/suggestions/accept", { person: suggested.person_id, faces: [faceId] });
    return named.length ? namingNotice(named, suggested) : "It had been decided elsewhere meanwhile.";
  });

/** @typedef {{person: string | null, person_id: number | null}} Who the name that the faces are shown with */

/** @param {number[]} faces @param {Who} who */
export const confirmName = (faces, { person, person_id }) =>
  decide(async (write) => {
    const count = await write("/names/confirm", { faces, seen: sawNamed(faces, person_id) });
    if (!count)
      throw new Error(
        "None of these is provisional. To lift a doubt, give the name again with Change the name.",
      );
    return `Confirmed as ${person}: ${counted(count, "face")}.`;
  });

/** @param {number[]} faces @param {Who} who */
export const takeNameOff = (faces, { person_id }) =>
  decideBy(`The name was taken off ${counted(faces.length, "face")}.`, "/names/remove", {
    faces,
    seen: sawNamed(faces, person_id),
  });

/** @param {number[]} faces @param {Who} who */
export const ruleOutName = (faces, { person, person_id }) =>
  decideBy(`Recorded: not ${person}.`, "/names/rule-out", {
    faces,
    person: person_id,
    seen: sawNamed(faces, person_id),
  });

/** @param {Face} face */
export const removeFace = (face) =>
  decideBy("The false face was removed.", `/faces/${face.id}`, { seen: sawName(face) }, "DELETE");

/** Why a name is believed. @param {string} [draft] the key under which that is remembered */
export function groundsFields(draft) {
  const source = h("input", { placeholder: "Inscription on the back" });
  const certainty = select(CERTAINTIES, "");
  const keys = draft ? [`source ${draft}`, `certainty ${draft}`] : [];
  keys.forEach((key, at) => drafted(key, [source, certainty][at]));
  return {
    element: div("pair", field("Source", source), field("Certainty", certainty)),
    values: () => ({ source: source.value || null, ...(certainty.value && { certainty: certainty.value }) }),
    clear: () => keys.map((key, at) => emptied(key, [source, certainty][at])),
  };
}

/**
 * Ask who these faces are, and why that is believed.
 * @param {{title: string, faces: number[], offered?: Mention[], seen?: Seen[],
 *   alsoFace?: (write: Write, alsoUndo: AlsoUndo) => Promise<number>}} question `seen` is for faces that
 *   are shown with a name. `alsoFace` stores one more face, once the name has proved good.
 */
export function askName({ title, faces, offered, seen = sawNamed(faces), alsoFace }) {
  const [picker, grounds] = [personPicker({ offered, allowNew: true }), groundsFields()];
  return ask({
    title,
    about: faces,
    body: [picker.element, grounds.element],
    confirm: "Save the name",
    submit: () =>
      decide(async (write, alsoUndo) => {
        /** @type {Person} */
        const given = await write("/names", {
          faces,
          seen,
          ...(await picker.choice()),
          ...grounds.values(),
        });
        const further = await alsoFace?.(write, alsoUndo);
        if (further) {
          const { certainty } = await get(`/faces/${faces[0]}`); // It may have been typed with the name.
          const seen = await mayRename(further, { ...given, certainty });
          if (!seen) return undefined;
          await write("/names", {
            faces: [further],
            seen,
            person: given.person_id,
            ...grounds.values(),
            certainty,
          });
        }
        return namingNotice(faces, given);
      }),
  });
}
