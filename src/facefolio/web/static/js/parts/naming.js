/** Choosing a person, naming faces, and taking a decision back. */

import { afterTyping, button, field, select } from "../lib/controls.js";
import { div, fill, h } from "../lib/dom.js";
import { ask, notify } from "../lib/feedback.js";
import { get, post } from "../lib/http.js";
import { redraw } from "../lib/navigation.js";
import { refreshStatus, status } from "../lib/status.js";
import { counted, dotted } from "../lib/words.js";
import { thumbnail } from "./records.js";

/** @import { Mention, Person } from "../lib/types.js" */

const CERTAINTIES = { "": "Not stated", certain: "Certain", probable: "Probable", possible: "Possible" };

/** Say what was decided, and offer to undo just that. @param {string} text @param {() => unknown} changed */
export async function decided(text, changed = redraw) {
  const before = status.last_step;
  await refreshStatus();
  const step = status.last_step;
  changed();
  // A decision that changed nothing makes no step, and Undo must not take back the one before it.
  notify(text, {
    action:
      step !== null && step !== before && button("Undo", () => undo(step), { icon: "undo", look: "quiet" }),
  });
}

/** @param {number} step */
export async function undo(step) {
  await post("/undo", { step });
  await refreshStatus();
  redraw();
  notify("Undone.", { action: button("Redo", () => redo(step), { look: "quiet" }) });
}

/** @param {number} step */
export async function redo(step) {
  await post("/redo", { step });
  await refreshStatus();
  redraw();
  notify("Redone.");
}

/**
 * A name field that offers the people it fits, with a picture to tell namesakes apart.
 * @param {{offered?: Mention[], except?: number, allowNew?: boolean}} options
 */
export function personPicker({ offered = [], except, allowNew }) {
  /** @type {{person: number | string, new?: boolean} | undefined} */
  let picked;
  const input = h("input", {
    required: true,
    autofocus: true,
    autocomplete: "off",
    oninput: () => (picked = undefined),
  });
  const options = h("div", { class: "options", role: "group", "aria-label": "People it fits" });

  /**
   * @param {NonNullable<typeof picked>} choice
   * @param {string} name
   * @param {import("../lib/dom.js").Child[]} content
   */
  function option(choice, name, ...content) {
    const onclick = () => {
      [picked, input.value] = [choice, name];
      for (const each of options.children) each.ariaPressed = String(each === element);
    };
    const element = h(
      "button",
      { type: "button", class: "quiet", "aria-pressed": "false", onclick },
      content,
    );
    return element;
  }

  /** @param {Person[]} people */
  function offer(people) {
    const typed = input.value.trim();
    const known = people
      .filter(({ person_id }) => person_id !== except)
      .map(({ person, person_id, face_id, faces, fields }) => {
        const detail = h(
          "span",
          { class: "soft small" },
          dotted(fields.born && `born ${fields.born}`, counted(faces, "face")),
        );
        return option({ person: person_id }, person, face_id !== null && thumbnail(face_id), person, detail);
      });
    fill(
      options,
      known,
      allowNew &&
        people.length > 0 &&
        typed &&
        option({ person: typed, new: true }, typed, `A new person called “${typed}”`),
    );
  }

  input.addEventListener(
    "input",
    afterTyping(async () => {
      const text = input.value;
      // Those with photos come first, or a large family tree would hide them.
      /** @type {Person[][]} */
      const lists = await Promise.all(
        [true, false].map((with_photos) => get("/people", { text, with_photos, limit: 5 })),
      );
      const people = new Map(lists.flat().map((one) => [one.person_id, one]));
      if (text === input.value && !picked) offer([...people.values()].slice(0, 5));
    }),
  );
  Promise.all(offered.slice(0, 5).map(({ person_id }) => get(`/people/${person_id}`))).then(
    (people) => input.value || offer(people),
  );
  return {
    element: div("stack tight", field("Name", input), options),
    choice: () => picked ?? { person: input.value },
  };
}

/**
 * Ask who these faces are, and why that is believed.
 * @param {{title: string, faces: () => number[] | Promise<number[]>, offered?: Mention[], above?:
 *   HTMLElement}} question
 * @param {() => unknown} [changed]
 */
export async function askName({ title, faces, offered, above }, changed) {
  const picker = personPicker({ offered, allowNew: true });
  const source = h("input", { placeholder: "Inscription on the back" });
  const certainty = select(CERTAINTIES, "");
  /** @type {Person | undefined} */
  const named = await ask({
    title,
    body: [above, picker.element, div("pair", field("Source", source), field("Certainty", certainty))],
    confirm: "Save the name",
    submit: async () =>
      post("/names", {
        faces: await faces(),
        ...picker.choice(),
        source: source.value || null,
        certainty: certainty.value || null,
      }),
  });
  if (!named) return;
  const doubted = certainty.value && certainty.value !== "certain";
  await decided(
    doubted ? `Noted as ${certainty.value}: ${named.person}.` : `Named ${named.person}.`,
    changed,
  );
}
