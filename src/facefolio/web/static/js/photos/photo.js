/** One photo, large: its faces numbered by row, its record, its back and its copies. */

import { button, card, menu, select } from "../lib/controls.js";
import { div, fill, h, set, svg } from "../lib/dom.js";
import { emptyState, load, messageOf } from "../lib/feedback.js";
import { get } from "../lib/http.js";
import { address, amend, go, goInstead, param } from "../lib/navigation.js";
import { saw, sawName } from "../lib/seen.js";
import { live } from "../lib/status.js";
import { dotted, fileName, nameOf } from "../lib/words.js";
import { decideBy } from "../parts/deciding.js";
import { askForget, sourcedRecord } from "../parts/editing.js";
import { namedLink, photoLink, pictureLink, recordList } from "../parts/records.js";
import { image } from "../parts/scene.js";
import { pictureOf } from "../parts/subject.js";
import { View, viewer, within, zoomButtons } from "../parts/viewer.js";
import { askExport } from "../shell/exporting.js";
import { lastAddress } from "../shell/masthead.js";
import { askCaption, askEdit, askRescan } from "./editing.js";
import { faceList, revealFace } from "./faces.js";
import { inferredDate, neighboursOf, otherSidesByName } from "./grid.js";

/** @import { Face, Photo } from "../lib/types.js" */

/** @param {number} id */
export async function photoPage(id) {
  const [frames, head] = [svg("g", { class: "frames" }), div("stack tight")];
  /** @type {Face[]} */
  let faces = [];
  let page = 0;
  const neighbours = await neighboursOf(id);

  /** @param {number} faceId */
  function choose(faceId) {
    amend({ face: faceId, page: page > 1 ? page : null });
    markChosen();
  }
  function markChosen() {
    for (const each of [...frames.children, ...side.querySelectorAll("[data-face]")])
      each.classList.toggle("chosen", each.getAttribute("data-face") === param("face"));
  }

  async function read() {
    /** @type {Photo} */
    const photo = await get(`/photos/${id}`);
    /** @type {Photo[]} */
    const linked = await Promise.all(
      [...photo.other_side, ...photo.copies].map((other) => get(`/photos/${other}`)),
    );
    return { photo, linked };
  }
  /** @param {Awaited<ReturnType<typeof read>>} data */
  function draw({ photo, linked }) {
    page ||=
      Number(param("page")) || (photo.faces.find((face) => face.id === Number(param("face")))?.page ?? 1);
    faces = photo.faces.filter((face) => face.page === page);
    fill(head, headOf(photo, page, neighbours));
    fill(frames, faces.map(frameOf));
    queueMicrotask(markChosen);
    if (photo.other_side.length) fill(byName);
    else
      (sidesByName ??= otherSidesByName(photo)).then((others) =>
        fill(byName, linkedCard("The other side", others)),
      );
    return [faceList(photo, faces, choose), recordCard(photo, page), ...linkedCards(photo, linked)];
  }
  const [side, byName] = [div("stack"), div("stack")];
  /** @type {Promise<Photo[]> | undefined} */
  let sidesByName;
  await live(read, draw, side);

  const stage = load(div("stack stage"), "Opening the photo…", async () => {
    try {
      const picture = await pictureOf(id, page, 4000);
      const view = new View([0, 0, ...picture.size]);
      const frame = viewer(
        view,
        "The photo. + and - zoom, the arrow keys then pan, and 0 resets.",
        [image(picture), frames],
        (tap) => {
          const { x, y } = within(frame, tap);
          const hit = faces.find(
            ({ box: [left, top, w, tall] }) => x >= left && x <= left + w && y >= top && y <= top + tall,
          );
          if (hit) revealFace(side, hit.id);
        },
      );
      const hide = button(
        "Frames",
        () => set(hide, { "aria-pressed": String(!frames.classList.toggle("off")) }),
        { look: "quiet", key: "F", repeats: true },
      );
      return [frame, div("row apart", set(hide, { "aria-pressed": "true" }), zoomButtons(view))];
    } catch (error) {
      return div(
        "card",
        emptyState(
          "photo",
          "The photo is out of reach",
          `${messageOf(error)} Its faces and its record are still here.`,
        ),
      );
    }
  });
  return div("page", head, div("with-side photo", stage, div("stack", side, byName)));
}

/** @param {Face} face @param {number} index */
function frameOf(face, index) {
  const {
    id,
    person,
    box: [x, y, width, height],
  } = face;
  return svg(
    "g",
    { "data-face": id, class: person ? "named" : "" },
    svg("title", {}, nameOf(face) ?? "Unnamed"),
    svg("rect", { x, y, width, height, rx: width / 20 }),
    svg("text", { x: x + width / 2, y: y + height }, String(index + 1)),
  );
}

/** @param {Photo} photo @param {number} page @param {(number | undefined)[]} neighbours */
function headOf(photo, page, [previous, next]) {
  const { photo_id, path, pages, missing, drawing, faces } = photo;
  const name = fileName(path);
  /** @param {string} label @param {number | undefined} other @param {"left" | "right"} icon @param {string} key */
  const step = (label, other, icon, key) =>
    button(label, () => goInstead(address(`photos/${other}`)), {
      icon,
      key,
      iconOnly: true,
      repeats: true,
      disabled: !other,
    });
  const numbers = Object.fromEntries(
    Array.from({ length: pages }, (_, at) => [at + 1, `Page ${at + 1} of ${pages}`]),
  );
  const turn = (/** @type {string} */ chosen) => goInstead(address(`photos/${photo_id}`, { page: chosen }));
  return [
    h("a", { class: "small back", href: lastAddress("photos") }, "← Photos"),
    h(
      "header",
      { class: "page-head" },
      div(
        "grow",
        h("h1", {}, name),
        h(
          "p",
          { class: "small" },
          dotted(path.slice(0, -name.length - 1), missing && "missing", drawing && "a drawing"),
        ),
      ),
      div(
        "row",
        pages > 1 && set(select(numbers, String(page), turn), { "aria-label": "Page" }),
        button("Edit", () => askEdit(photo, page), { icon: "edit", key: "E" }),
        menu("More for this photo", [
          faces.length > 1 &&
            button("Name from a caption", () => askCaption(photo, page), { icon: "people" }),
          button("Mark a missed face", () => go(address("study/points", { photo: photo_id, page })), {
            icon: "points",
          }),
          button(
            "Export a key",
            () => askExport({ format: "key", filters: { where: [`photo_id=${photo_id}`] }, scope: name }),
            { icon: "download" },
          ),
          !missing && button("This is a rescan", () => askRescan(photo), { icon: "photo" }),
          button(
            "Forget for good",
            () =>
              askForget("photos", photo_id, name, [
                ...saw("photo", photo_id, { fields: photo.fields }),
                ...faces.flatMap(sawName),
              ]),
            {
              icon: "trash",
              look: "danger",
            },
          ),
        ]),
        step("Previous photo", previous, "left", "ArrowLeft"),
        step("Next photo", next, "right", "ArrowRight"),
      ),
    ),
  ];
}

/** @param {Photo} photo @param {number} page */
function recordCard(photo, page) {
  const { fields, sources, page_fields, appears, former_faces } = photo;
  /** @param {{person: string | null, person_id: number | null}[]} people */
  const links = (people) =>
    people.length > 0 &&
    h(
      "span",
      {},
      people.flatMap((one, at) => [at > 0 && "; ", namedLink(one)]),
    );
  const parts = [
    sourcedRecord(fields, sources),
    sourcedRecord(
      Object.fromEntries(
        Object.entries(page_fields[page] ?? {}).map(([name, value]) => [`this page's ${name}`, value]),
      ),
      {},
    ),
    recordList({
      "date, inferred": inferredDate(photo),
      "said to appear": links(appears),
      "no longer in the picture": links(former_faces.filter(({ person }) => person)),
    }),
  ];
  return card(
    "Record",
    parts.some(Boolean) ? parts : h("p", { class: "soft" }, "No date, place or caption yet."),
  );
}

/** @param {Photo} photo @param {Photo[]} linked */
function linkedCards({ photo_id, other_side, copies }, linked) {
  const unlink = (/** @type {Photo} */ copy) =>
    button(
      "Not a copy",
      () =>
        decideBy(
          "They are no longer linked.",
          `/photos/${photo_id}`,
          { not_copy_of: copy.photo_id },
          "PATCH",
        ),
      { look: "quiet" },
    );
  const among = (/** @type {number[]} */ ids) => linked.filter((other) => ids.includes(other.photo_id));
  return [
    linkedCard("The other side", among(other_side)),
    linkedCard("Copies of this picture", among(copies), unlink),
  ];
}

/** @param {string} title @param {Photo[]} photos @param {(photo: Photo) => HTMLElement} [action] */
function linkedCard(title, photos, action) {
  const rows = photos.map((other) =>
    h(
      "li",
      { class: "row" },
      pictureLink(other),
      div("grow", photoLink(other), h("p", { class: "soft small" }, other.fields.caption)),
      action?.(other),
    ),
  );
  return rows.length > 0 && card(title, h("ul", { class: "stack" }, rows));
}
