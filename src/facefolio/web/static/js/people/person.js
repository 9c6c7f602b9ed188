/** One person: their life in order, where else they are said to be, their circle, and all that was said. */

import { button, card, menu, tabs } from "../lib/controls.js";
import { div, h } from "../lib/dom.js";
import { emptyState, load } from "../lib/feedback.js";
import { get } from "../lib/http.js";
import { address, go } from "../lib/navigation.js";
import { sawPerson } from "../lib/seen.js";
import { live } from "../lib/status.js";
import { capitalised, counted, dateAndTime, dotted, lifespan } from "../lib/words.js";
import { askForget, sourcedRecord } from "../parts/editing.js";
import { faceGrid } from "../parts/faces.js";
import { labelled } from "../parts/filters.js";
import { ledger } from "../parts/ledger.js";
import { badge, nameBadges, personLink, photoLink, pictureLink, portrait } from "../parts/records.js";
import { photoGrid } from "../photos/grid.js";
import { lastAddress } from "../shell/masthead.js";
import { askEdit, askMerge, confirmAll, remove } from "./editing.js";

/** @import { Companion, Mention, Person, PersonStatement } from "../lib/types.js" */

/** @type {Record<string, string | undefined>} */
const STATUSES = {
  named: "This face is them",
  provisional: "Provisionally them",
  appears: "Said to be in this photo",
  "ruled out": "This face is not them",
  alternative: "Perhaps them, beside a surer name",
  replaced: "Was them, until it was renamed",
  withdrawn: "Was them, until the name was taken off",
};

/** @param {number} id @param {string} tab */
export async function personPage(id, tab) {
  /** @returns {Promise<Person>} */
  const read = () => get(`/people/${id}`);
  const record = await read();
  const { person_id } = record;
  const views = {
    "": () =>
      faceGrid(
        { where: `person_id=${person_id}`, sort: "date" },
        () =>
          emptyState(
            "person",
            "No face has this name",
            "The record stays, and the name is offered when you name a face.",
          ),
        record,
      ),
    said: () =>
      photoGrid(
        { where: `appears=#${person_id}`, sort: "date" },
        () =>
          emptyState(
            "photo",
            "No such photo",
            "A photo shows here while a catalogue or a caption puts them in it, and none of its faces has their name.",
          ),
        person_id,
      ),
    statements: () =>
      ledger({
        name: `statements ${id}`,
        read: (limit) => get(`/people/${id}/statements`, { limit }),
        row: statementRow,
        empty: () =>
          emptyState(
            "history",
            "Nothing has been said",
            "Each name, rule-out and mention is listed here with its source.",
          ),
      }),
  };
  const view = tab === "said" || tab === "statements" ? tab : "";
  const [head, content, facts] = await Promise.all([
    live(read, (now) => headOf(now, view), div("stack tight")),
    views[view](),
    live(read, factsOf, div("stack")),
  ]);
  const circle = load(div("stack"), "", () =>
    live(
      () => get(`/people/${id}/seen-with`, { limit: 12 }),
      (others) => companionsCard(record, others),
      div("stack"),
    ),
  );
  return div("page", head, div("with-side", content, div("stack", facts, circle)));
}

/** @param {Person} record @param {string} view */
function headOf(record, view) {
  const { person, person_id, aliases, fields, faces, appears_in, provisional } = record;
  const links = [
    ["", "Life", faces],
    ["said", "Said to be in", appears_in],
    ["statements", "Statements", 0],
  ].map(([name, title, count]) => ({
    href: address(`people/${person_id}${name && `/${name}`}`),
    text: [String(title), Boolean(count) && badge(count.toLocaleString("en"))],
    current: name === view,
  }));
  return [
    h("a", { class: "small back", href: lastAddress("people") }, "← People"),
    h(
      "header",
      { class: "page-head person-head" },
      portrait(record),
      div(
        "grow",
        h("h1", {}, person),
        h(
          "p",
          {},
          dotted(lifespan(fields), aliases.length > 0 && `also ${aliases.join("; ")}`),
          " ",
          nameBadges(record),
        ),
      ),
      div(
        "row",
        provisional &&
          button("Confirm the name", () => confirmAll(record), { icon: "check", look: "primary" }),
        faces > 0 &&
          button("Find more", () => go(address("review/suggestions", { person: person_id, weak: true })), {
            icon: "search",
          }),
        button("Edit", () => askEdit(record), { icon: "edit", key: "E" }),
        menu("More for this person", [
          button("Merge into someone else", () => askMerge(record), { icon: "people" }),
          button("Remove, as entered by mistake", () => remove(record), { icon: "close" }),
          button("Forget for good", () => askForget("people", person_id, person, sawPerson(record)), {
            icon: "trash",
            look: "danger",
          }),
        ]),
      ),
    ),
    tabs("This person", links),
  ];
}

/** @param {Person} record */
function factsOf({ fields, sources, relatives }) {
  const rows = relatives.map((one) =>
    h(
      "li",
      {},
      h("span", { class: "soft" }, capitalised(one.relation)),
      " ",
      personLink(one),
      one.source && h("span", { class: "source" }, one.source),
    ),
  );
  return [
    card(
      "Record",
      sourcedRecord(fields, sources) ||
        h("p", { class: "soft" }, "With a birth date, each dated photo shows their age."),
    ),
    rows.length > 0 && card("Relatives", h("ul", { class: "facts" }, rows)),
  ];
}

/** @param {Person} record @param {Companion[]} others */
function companionsCard(record, others) {
  /** @param {Mention} one */
  const filter = ({ person, person_id }) => labelled(`person_id=${person_id}`, person);
  const rows = others.map((one) =>
    h(
      "li",
      { class: "row strip" },
      portrait(one),
      div("grow", personLink(one)),
      h(
        "a",
        { class: "small", href: address("photos", { where: [record, one].map(filter) }) },
        counted(one.photos, "photo"),
      ),
    ),
  );
  return rows.length > 0 && card("Seen with", h("ul", { class: "stack tight" }, rows));
}

/** @param {PersonStatement} statement */
function statementRow({ status, face_id, source, certainty, decided_by, decided_at, ...photo }) {
  const place = { ...photo, id: face_id };
  return [
    pictureLink(place),
    div(
      "grow",
      div("row", h("strong", {}, STATUSES[status] ?? status), certainty && badge(certainty)),
      h(
        "p",
        { class: "soft small" },
        dotted(source && `Source: ${source}`, decided_by, decided_at && dateAndTime(decided_at)),
      ),
    ),
    div("small clipped", photoLink(place)),
  ];
}
