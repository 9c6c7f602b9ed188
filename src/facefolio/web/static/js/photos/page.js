/** Photos: by folder and date, by the people in them, and by any other field. */

import { bar, button, finder, formOf, pageHead, segments } from "../lib/controls.js";
import { div, fill, h, refill } from "../lib/dom.js";
import { ask, emptyState, load, notify } from "../lib/feedback.js";
import { get, remove } from "../lib/http.js";
import { amend, here, param, whileShown } from "../lib/navigation.js";
import { saw } from "../lib/seen.js";
import { changed, live, news, status } from "../lib/status.js";
import { asBeginnings, counted } from "../lib/words.js";
import { filterChips, filterForm, labelled } from "../parts/filters.js";
import { personPicker } from "../parts/naming.js";
import { chooseFolder } from "../shell/adding.js";
import { askExport } from "../shell/exporting.js";
import { photoGrid } from "./grid.js";
import { photoPage } from "./photo.js";

/** @import { Coverage, Share } from "../lib/types.js" */

const ORDERS = { path: "By folder", date: "By date", id: "As added" };
const STATES = { "person=": "With unnamed faces", "missing=yes": "Missing files" };

const filters = () => ({ where: here().params.getAll("where"), text: asBeginnings(param("text")) });

/** A folder's filter takes in those below it, so its count does too. @param {Share} folder @param {number} _ @param {Share[]} all */
function withSubfolders(folder, _, all) {
  const within = all.filter(({ name }) => `${name}/`.startsWith(`${folder.name}/`));
  const sum = (/** @type {"faces" | "named"} */ key) => within.reduce((total, one) => total + one[key], 0);
  return { ...folder, faces: sum("faces"), named: sum("named") };
}

export function photosPage(id = "") {
  if (Number(id)) return photoPage(Number(id));
  const [list, chips] = [div(""), div("row")];
  const shelves = h("aside", { class: "stack shelves", "aria-label": "Folders and dates" });

  /** @param {import("../lib/navigation.js").Fields} [changes] */
  function show(changes) {
    if (changes) amend(changes);
    const { where, text } = filters();
    const isNarrowed = Boolean(where.length || text);
    refill(chips, [
      ...filterChips(where, (left) => show({ where: left })),
      isNarrowed &&
        button("Export these", () => askExport({ filters: filters(), scope: "these photos" }), {
          icon: "download",
          look: "quiet",
        }),
      where.includes("missing=yes") &&
        button("Forget the missing photos", askForgetMissing, { icon: "trash", look: "quiet danger" }),
    ]);
    const empty = () =>
      isNarrowed
        ? emptyState("search", "Nothing fits", "No photo passes all of these. Take a filter or a word away.")
        : emptyState(
            "photo",
            "There are no photos yet",
            "Drop photos or folders anywhere on this page.",
            button("Choose a folder", chooseFolder, { look: "primary" }),
          );
    fill(list, photoGrid({ where, text, sort: param("sort") || "path" }, empty));
    for (const shelf of shelves.querySelectorAll("button"))
      shelf.ariaPressed = String(where.includes(shelf.value));
  }

  /** @param {string} where @param {string[]} rivals filters that cannot hold together with it */
  function toggle(where, rivals = []) {
    const now = filters().where;
    const others = now.filter((each) => each !== where && !rivals.includes(each));
    show({ where: now.includes(where) ? others : [...others, where] });
  }

  /** @param {string} title @param {(Share | {where: string, name: string})[]} entries */
  function shelf(title, entries) {
    const rivals = entries.filter((entry) => "faces" in entry).map(({ where }) => where);
    const buttons = entries.map((entry) => {
      const { where, name } = entry;
      const share = "faces" in entry ? entry : undefined;
      return h(
        "button",
        {
          type: "button",
          class: "quiet",
          value: where,
          title: share && `${name}: ${share.named} of ${counted(share.faces, "face")} named`,
          "aria-pressed": String(filters().where.includes(where)),
          onclick: () => toggle(labelled(where, name), rivals),
        },
        h("span", {}, name.split("/").slice(-2).join("/")),
        share && [
          h("span", { class: "soft small" }, share.faces.toLocaleString("en")),
          bar(share.named / share.faces),
        ],
      );
    });
    return (
      entries.length > 0 &&
      h(
        "details",
        { open: innerWidth > 700 },
        h("summary", { class: "eyebrow" }, title),
        div("shelf", buttons),
      )
    );
  }
  /** @param {Coverage} coverage */
  const drawShelves = ({ by_folder, by_decade }) => [
    shelf(
      "Show",
      Object.entries(STATES).map(([where, name]) => ({ where, name })),
    ),
    shelf("Faces by decade", by_decade),
    shelf(
      "Faces by folder",
      by_folder
        .map(withSubfolders)
        .sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true })),
    ),
  ];
  load(shelves, "", () => live(() => get("/coverage"), drawShelves, div("stack")));

  const picker = personPicker({ label: "With this person", inline: true });
  async function addPerson() {
    const [{ person }, name] = [await picker.choice(), picker.input.value];
    picker.clear();
    show({ where: [...new Set([...filters().where, labelled(`person_id=${person}`, name)])] });
  }
  const tools = div(
    "row tools",
    finder("Find by record or folder", param("text"), (text) => show({ text })),
    formOf("", addPerson, picker.element),
    filterForm((where) => toggle(where)),
  );
  show();
  const orders = segments("Order", ORDERS, param("sort") || "path", (sort) => show({ sort }));
  const total = h("span");
  const showTotal = () => fill(total, `${counted(status.totals.photos, "photo")} in all`);
  whileShown(total, news, "status", showTotal);
  return div(
    "page",
    pageHead("Photos", showTotal(), orders),
    div("browser", shelves, div("stack", tools, chips, list)),
  );
}

async function askForgetMissing() {
  /** @type {import("../lib/types.js").Forgotten} */
  const { faces, photos } = await remove("/missing", { dry_run: true });
  const forgotten = await ask({
    title: `Forget ${counted(photos.length, "missing photo")}?`,
    body: [
      h(
        "p",
        {},
        `This erases all of them, whatever the other filters, with ${counted(faces, "face")} and their names. If a disk is only unplugged, keep them. `,
        h("strong", {}, "It cannot be undone."),
      ),
    ],
    confirm: "Forget for good",
    danger: true,
    submit: () => remove("/missing", {}, { seen: saw("missing", undefined, { photos: photos.length }) }),
  });
  if (!forgotten) return;
  changed();
  notify("Forgotten.");
}
