/** Unnamed faces gathered by person, so that a recurring stranger is named once. */

import { div, h } from "../lib/dom.js";
import { emptyState } from "../lib/feedback.js";
import { get } from "../lib/http.js";
import { counted, fileName } from "../lib/words.js";
import { askName } from "../parts/naming.js";
import { thumbnail } from "../parts/records.js";
import { caption, virtualGrid } from "./grid.js";

/** @import { Group } from "../lib/types.js" */

export function groupsTab() {
  return virtualGrid({
    fetchPage: (/** @type {Group[]} */ known, limit) => get("/groups", { limit, offset: known.length }),
    tile: (group) => {
      const hint = group.suggestions.length ? `Perhaps ${group.suggestions[0].person}` : "Name this group";
      const mosaic = div(
        "mosaic",
        group.faces.slice(0, 4).map(({ id }) => thumbnail(id)),
      );
      return h(
        "button",
        { type: "button", class: "tile", onclick: () => nameGroup(group) },
        mosaic,
        caption(counted(group.faces.length, "face"), hint),
      );
    },
    empty: () =>
      emptyState(
        "people",
        "No stranger appears twice",
        "When unnamed faces look like one person, or like someone you have named, they are gathered here.",
      ),
    waiting: "Gathering the unnamed faces…",
    width: 170,
  });
}

/** @param {Group} group */
function nameGroup({ faces, suggestions }) {
  const included = new Set(faces.map(({ id }) => id));
  const toggles = faces.map(({ id, path }) => {
    const onclick = () => {
      if (!included.delete(id)) included.add(id);
      toggle.ariaPressed = String(included.has(id));
    };
    const toggle = h(
      "button",
      { type: "button", "aria-pressed": "true", title: fileName(path), onclick },
      thumbnail(id, fileName(path)),
    );
    return toggle;
  });
  return askName({
    title: "Who is this?",
    above: div(
      "stack tight",
      div("offers members", toggles),
      h("p", { class: "soft small" }, "Click any face that does not belong, to leave it out."),
    ),
    faces: () => [...included],
    offered: suggestions.length ? suggestions : faces.find(({ appears }) => appears.length)?.appears,
  });
}
