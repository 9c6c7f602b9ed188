/** People: everyone who is in a photo, and anyone else once they are looked for. */

import { button, finder, pageHead } from "../lib/controls.js";
import { div, fill } from "../lib/dom.js";
import { emptyState } from "../lib/feedback.js";
import { tileLink, virtualGrid } from "../lib/grid.js";
import { address, amend, go, param } from "../lib/navigation.js";
import { counted, dotted, lifespan, remarksOn } from "../lib/words.js";
import { portrait } from "../parts/records.js";
import { personPage } from "./person.js";

/** @import { Person } from "../lib/types.js" */

export function peoplePage(id = "", tab = "") {
  if (Number(id)) return personPage(Number(id), tab);
  const list = div("", peopleGrid(param("text")));
  const narrow = (/** @type {string} */ text) => fill(list, peopleGrid(text)) && amend({ text });
  const lead = "Everyone who is in a photo. Those who are only in a family tree are found by typing.";
  return div("page", pageHead("People", lead, finder("Find a person", param("text"), narrow)), list);
}

/** @param {string} text */
function peopleGrid(text) {
  const start = () => button("Name the first", () => go(address("review")), { look: "primary" });
  return virtualGrid({
    path: "/people",
    query: { text, with_photos: !text }, // Most people of a family tree are in no photo.
    titleLines: 2,
    idOf: (/** @type {Person} */ one) => one.person_id,
    tile: (one) =>
      tileLink(
        address(`people/${one.person_id}`),
        portrait(one),
        one.person,
        dotted(remarksOn(one), counted(one.faces, "face"), lifespan(one.fields)),
      ),
    empty: () =>
      text
        ? emptyState("search", "Nobody fits", `No name or record has “${text}”.`)
        : emptyState(
            "people",
            "Nobody in a photo has a name yet",
            "People from a family tree are found by typing their name.",
            start(),
          ),
  });
}
