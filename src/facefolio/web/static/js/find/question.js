/** The panel in which a search is put: the picture first, and the rest a click away. */

import { button, checkbox, field, folded, formOf, segments } from "../lib/controls.js";
import { div, h } from "../lib/dom.js";
import { load } from "../lib/feedback.js";
import { send, url } from "../lib/http.js";
import { icon } from "../lib/icons.js";
import { clearDraft, drafted } from "../lib/memory.js";
import { amended, go, param, whileShown } from "../lib/navigation.js";
import { live, status } from "../lib/status.js";
import { dropzone } from "../parts/files.js";
import { filterForm } from "../parts/filters.js";
import { faceMenu, framedPhoto, namedLink, photoLink, thumbnail } from "../parts/records.js";
import { facePicker, facesBeside, keyOf, pictureShowing } from "../parts/subject.js";
import { methodField } from "../parts/verdict.js";
import { keepPhoto } from "./deciding.js";
import { drawSketch } from "./sketchpad.js";
import { choosePicture, pickFace, question, revise } from "./state.js";

/** @import { Subject } from "../parts/subject.js" */

/** @param {Subject | undefined} subject */
export function questionPanel(subject) {
  const { method, by } = question();
  return h(
    "section",
    { class: "card stack question", "aria-label": "The question" },
    subject
      ? load(div("stack"), "Reading the picture…", () => subjectPanel(subject))
      : dropzone((file) => choosePicture({ file }), sketchButton("Sketch"), status.sample && sampleButton()),
    folded("Describe the face", wordsForm("describe", "What the face looks like", "long face, thin lips")),
    folded(
      "Narrow by the records",
      wordsForm("text", "Words in the records", "A name, a place, an inscription"),
      filterForm((where) => revise({ where: [...question().where, where] })),
    ),
    folded(
      "Method",
      methodField(method, (chosen) => revise({ method: chosen })),
      segments("List", { person: "Each person once", face: "Every face" }, by, (chosen) =>
        revise({ by: chosen }),
      ),
    ),
  );
}

/**
 * It searches on Enter, not on leaving the field: that would change the list under the very click that left it.
 * @param {"describe" | "text"} name @param {string} label @param {string} placeholder
 */
function wordsForm(name, label, placeholder) {
  const key = `find ${name} ${param("face")}`;
  let asked = question()[name];
  const input = drafted(key, h("input", { value: asked, placeholder, enterkeyhint: "search" }));
  whileShown(input, window, "question", () => {
    if (asked === question()[name]) return;
    input.value = asked = question()[name];
    clearDraft(key);
  });
  return formOf(
    "words",
    () => revise({ [name]: input.value.trim() }),
    field(label, input),
    h("button", { class: "quiet", "aria-label": "Search by these words" }, icon("search")),
  );
}

/** @param {string} label */
function sketchButton(label) {
  const draw = async () => {
    const file = await drawSketch();
    if (file) pickFace({ file, sketch: true });
  };
  return button(label, draw, { icon: "edit" });
}

function sampleButton() {
  const take = async () =>
    choosePicture({ file: new File([await (await send("GET", url("/sample"))).blob()], "Sample") });
  return button("Try the sample", take, { icon: "person" });
}

/** @param {Subject} subject */
async function subjectPanel(subject) {
  const clear = button("Remove the picture", () => go(amended({ face: null, out: null })), {
    icon: "close",
    look: "quiet",
    iconOnly: true,
  });
  const { file, record } = subject;
  const more = faceMenu(keyOf(subject));
  if (record) {
    const picture = await pictureShowing(subject, record.page, 900).catch(() => undefined);
    return live(
      () => facesBeside(subject),
      (faces) => {
        const now = faces.find(({ chosen }) => chosen)?.subject.record ?? record;
        const who = div("grow", namedLink(now), div("small clipped", photoLink(now)));
        const shown = picture
          ? withFrames(picture, faces, record.page, pickFace)
          : div("stored", thumbnail(record.id, "The face searched for"));
        return [shown, facePicker(faces, pickFace), div("row", who, more, clear)];
      },
      div("stack"),
    );
  }
  const name = h("p", { class: "grow clipped soft" }, file?.name);
  // If the file cannot be read, the search says why, and this panel only has to let go of it.
  const faces = await facesBeside(subject).catch(() => undefined);
  if (!file || !faces) return div("row", name, clear);
  const shown = faces.find(({ chosen }) => chosen);
  const page = subject.page ?? shown?.page ?? 1;
  const present = { ...subject, face: shown?.subject.face };
  const pick = (/** @type {Subject} */ next) => pickFace(next, present);
  const keep = button("Keep the photo", () => keepPhoto(subject), {
    icon: "plus",
    disabled: !faces.length && !subject.points,
  });
  return [
    withFrames(await pictureShowing(subject, page, 900), faces, page, pick),
    facePicker(faces, pick),
    div("row", name, more, clear),
    div(
      "row apart",
      checkbox("A drawing", Boolean(subject.sketch), (sketch) => pick({ ...present, sketch })),
      subject.sketch ? sketchButton("Draw") : keep,
    ),
  ];
}

/**
 * @param {import("../parts/subject.js").Picture} picture @param {import("../parts/subject.js").Choice[]} faces
 * @param {number} page @param {(subject: Subject) => void} pick
 */
function withFrames(picture, faces, page, pick) {
  const frames = faces.map((face, index) => ({
    ...face,
    number: index + 1,
    choose: () => pick(face.subject),
  }));
  return framedPhoto(
    picture,
    "The picture searched for",
    faces.length > 1 ? frames.filter((each) => each.page === page) : [],
  );
}
