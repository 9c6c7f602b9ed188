/** The panel in which a search is put: the picture, the description, the filters and the method. */

import { button, field, segments, select } from "../lib/controls.js";
import { div, fill, h, set } from "../lib/dom.js";
import { load } from "../lib/feedback.js";
import { get } from "../lib/http.js";
import { icon } from "../lib/icons.js";
import { go, whileShown } from "../lib/navigation.js";
import { dropzone } from "../parts/files.js";
import { framedPhoto, personLink, photoLink, provisionalBadge, thumbnail } from "../parts/records.js";
import { faceNumbers, facesIn, keyOf, pictureOf, recordOf } from "../parts/subject.js";
import { methodField } from "../parts/verdict.js";
import { keepQuery } from "./deciding.js";
import { drawSketch } from "./sketchpad.js";
import { chooseSubject, query, revise } from "./state.js";

/** @import { Subject } from "../parts/subject.js" */

const USUAL_FIELDS = ["date", "place", "person", "folder", "born", "died", "caption"];

export function questionPanel() {
  const picture = div("stack");
  const chips = div("row");
  /** @type {Subject | undefined | null} */
  let shown = null;
  function update() {
    fill(chips, query.filters.map(filterChip));
    if (shown !== query.subject) load(picture, "Reading the picture…", () => subjectPanel(query.subject));
    shown = query.subject;
  }
  update();
  whileShown(picture, window, "query", update);

  return h(
    "section",
    { class: "card stack question", "aria-label": "The question" },
    picture,
    wordsField("describe", "Describe the face", "long face, thin lips"),
    wordsField("text", "Words in the records", "A name, a place, an inscription"),
    filterForm(),
    chips,
    methodField(query.method, (method) => revise({ method })),
    segments("List", { person: "Each person once", face: "Every face" }, query.by, (by) => revise({ by })),
  );
}

/** @param {"describe" | "text"} name @param {string} label @param {string} placeholder */
function wordsField(name, label, placeholder) {
  const input = h("input", { type: "search", value: query[name], placeholder, enterkeyhint: "search" });
  const asked = () => input.value.trim() !== query[name] && revise({ [name]: input.value.trim() });
  return field(label, set(input, { onchange: asked, onsearch: asked }));
}

function filterForm() {
  const name = select({}, "");
  const value = h("input", { required: true, placeholder: "1860..1870", "aria-label": "Value" });
  /** @param {string[]} own */
  const offer = (own) =>
    fill(
      name,
      [...new Set([...USUAL_FIELDS, ...own])].map((each) => h("option", {}, each)),
    );
  offer([]);
  get("/fields").then(offer);
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const where = name.value + (/^(<|>|!=)/.test(value.value) ? "" : "=") + value.value;
    revise({ filters: [...query.filters, { where, label: where.replace("=", ": ") }] });
    value.value = "";
  }
  const add = h("button", { "aria-label": "Add the filter", class: "quiet" }, icon("plus"));
  return h(
    "form",
    { class: "field", onsubmit },
    h("span", {}, "Only where"),
    div("filter", set(name, { "aria-label": "Field" }), value, add),
  );
}

/** @param {import("./state.js").Filter} filter */
function filterChip(filter) {
  const onclick = () => revise({ filters: query.filters.filter((each) => each !== filter) });
  return h(
    "button",
    { type: "button", class: "chip", "aria-label": `Remove the filter ${filter.label}`, onclick },
    filter.label,
    icon("close"),
  );
}

function sketchButton(label = "Sketch") {
  const draw = async () => {
    const file = await drawSketch();
    if (file) chooseSubject({ file, sketch: true });
  };
  return button(label, draw, { icon: "edit" });
}

/** @param {Subject | undefined} subject */
async function subjectPanel(subject) {
  if (!subject) return dropzone((file) => chooseSubject({ file }), sketchButton());
  const clear = button("Remove the picture", () => chooseSubject(undefined), {
    icon: "close",
    look: "quiet",
    iconOnly: true,
  });
  const points = button("Points", () => go("points", keyOf(subject)), { icon: "points" });
  const { file } = subject;
  const record = await recordOf(subject);
  if (record) {
    const who = div(
      "grow clipped",
      personLink(record),
      " ",
      provisionalBadge(record.provisional),
      div("small clipped", photoLink(record)),
    );
    return [div("stored", thumbnail(record.id, "The face searched for")), div("row", who, points, clear)];
  }
  const caption = div("row", h("p", { class: "grow clipped soft" }, file?.name), clear);
  // If the file cannot be read, the search says why, and this panel only has to let go of it.
  const photo = file && (await queryPhoto(subject, file).catch(() => undefined));
  if (!photo) return caption;
  const isSketch = h("input", {
    type: "checkbox",
    checked: subject.sketch,
    onchange: () => chooseSubject({ ...subject, sketch: !subject.sketch }),
  });
  clear.before(h("label", { class: "row small soft tick" }, isSketch, "A drawing"));
  return [
    ...photo,
    caption,
    div("pair", points, subject.sketch ? sketchButton("Draw") : button("Keep", keepQuery, { icon: "plus" })),
  ];
}

/** @param {Subject} subject @param {File} file */
async function queryPhoto(subject, file) {
  const faces = await facesIn(file);
  const chosen = subject.face ?? 1;
  const page = faces[chosen - 1]?.page ?? 1;
  /** @param {number} face */
  const choose = (face) => chooseSubject({ file, face, sketch: subject.sketch });
  const frames = faces.map(({ box, page }, index) => ({
    box,
    page,
    number: index + 1,
    chosen: index + 1 === chosen && !subject.points,
    choose: () => choose(index + 1),
  }));
  const several = faces.length > 1;
  return [
    framedPhoto(
      await pictureOf(file, page, 900),
      "The picture searched for",
      several ? frames.filter((frame) => frame.page === page) : [],
    ),
    several &&
      field(
        "Pick the face here or in the picture",
        select(faceNumbers(faces), String(chosen), (number) => choose(Number(number))),
      ),
  ];
}
