/** One person's suggestions as a sheet, with the reasons for each, to accept at once or strike. */

import { button, checkbox } from "../lib/controls.js";
import { forThePage } from "../lib/cures.js";
import { div, fill, h } from "../lib/dom.js";
import { get } from "../lib/http.js";
import { icon } from "../lib/icons.js";
import { address, amended, go, goInstead, param } from "../lib/navigation.js";
import { status } from "../lib/status.js";
import { counted, dotted, lifespan, remarksOn } from "../lib/words.js";
import { decide } from "../parts/deciding.js";
import { acceptSuggestion, askName, namingNotice } from "../parts/naming.js";
import {
  faceMenu,
  personLink,
  photoAddress,
  photoLink,
  portrait,
  recordList,
  thumbnail,
} from "../parts/records.js";
import { finished, liveQueue, rail } from "./queue.js";
import { faceSheet } from "./sheet.js";

/** @import { Person, SuggestedFace, SuggestedPerson } from "../lib/types.js" */
/** @import { Place } from "./queue.js" */

const AT_ONCE = 120;

export const suggestionsQueue = () =>
  liveQueue({ name: "person", list, idOf: ({ person_id }) => person_id, open, draw, empty });

async function list() {
  /** @type {SuggestedPerson[]} */
  const people = await get("/suggestions/people", { limit: 40 });
  const asked = Number(param("person"));
  if (param("weak") && asked && !people.some(({ person_id }) => person_id === asked))
    people.unshift({ ...(await get(`/people/${asked}`)), sure: 0, likely: 0 });
  return people;
}

/** @param {SuggestedPerson} suggested */
async function open({ person_id, sure, likely }) {
  const limit = param("weak") ? AT_ONCE : Math.min(sure + likely, AT_ONCE);
  /** @type {[SuggestedFace[], Person]} */
  const [faces, person] = await Promise.all([
    get("/suggestions", { person: person_id, limit }),
    get(`/people/${person_id}`),
  ]);
  return { faces, person, isLastSheet: sure + likely <= AT_ONCE };
}

const empty = () =>
  status.totals.unnamed === status.totals.faces
    ? finished(
        "Name somebody first",
        "Once a face has a name, the collection proposes that person's other photos here.",
      )
    : finished("No suggestion is waiting", "Each new name, date or photo may bring more.");

/** @param {Awaited<ReturnType<typeof open>>} opened @param {SuggestedPerson[]} people @param {Place} place */
function draw({ faces, person, isLastSheet }, people, place) {
  if (!faces.length)
    return finished(
      `No unnamed face is like ${person.person}`,
      "Each new name, date or photo may bring one.",
    );
  const { person_id } = person;
  const [actions, evidence] = [
    div("row"),
    h("aside", { class: "card stack evidence", "aria-label": "The face and the reasons" }),
  ];

  /** @param {number[]} yes @param {number[]} no */
  function showActions(yes, no) {
    const accept = () =>
      decide(async (write) => {
        /** @type {number[]} */
        const named = await write("/suggestions/accept", { person: person_id, faces: yes, refuse: no });
        const notice = named.length > 0 && (await namingNotice(named, person));
        if (isLastSheet) place.advance();
        return [
          notice,
          no.length > 0 && `Ruled out ${no.length}.`,
          named.length < yes.length && `${yes.length - named.length} had been decided elsewhere meanwhile.`,
        ]
          .filter(Boolean)
          .join(" ");
      }, place.comeBack);
    const label = [
      yes.length > 0 && `Accept ${yes.length}`,
      no.length > 0 && `${yes.length ? "rule" : "Rule"} out ${no.length}`,
    ]
      .filter(Boolean)
      .join(", ");
    fill(
      actions,
      place.skipButton(),
      button(label || "Accept", accept, { look: "primary", key: "Enter", disabled: !label }),
    );
  }

  const best = (/** @type {SuggestedFace} */ face) => face.suggestions[0];
  const weak = faces.filter((face) => !best(face).sure && !best(face).likely);
  const sheet = faceSheet(
    `person ${person_id}`,
    [
      {
        title: "Sure",
        lead: "Strike any that is someone else.",
        faces: faces.filter((face) => best(face).sure),
        initial: "yes",
      },
      {
        title: "Likely",
        lead: "Tick those that you recognise.",
        faces: faces.filter((face) => !best(face).sure && best(face).likely),
        initial: "open",
      },
      {
        title: "Weak guesses",
        lead: "Nobody else fits these better.",
        faces: weak,
        initial: "open",
      },
    ],
    { looked: (face) => fill(evidence, reasonsFor(face, person)), marked: showActions },
  );
  const entries = people.map((each) => ({
    id: each.person_id,
    picture: portrait(each),
    title: each.person,
    detail: dotted(each.sure > 0 && `${each.sure} sure`, each.likely > 0 && `${each.likely} likely`),
  }));
  const head = div(
    "row deciding",
    portrait(person),
    div(
      "grow",
      h("h2", {}, "Is this ", personLink(person), "?"),
      h(
        "p",
        { class: "soft small" },
        dotted(remarksOn(person), lifespan(person.fields), `${counted(person.faces, "face")} named so far`),
      ),
    ),
    actions,
  );
  const weaker = checkbox("Show weak guesses too", Boolean(param("weak")), (on) =>
    goInstead(amended({ weak: on || null })),
  );
  return div(
    "queue with-evidence",
    rail("person", person_id, entries),
    div("stack", head, sheet, weaker),
    evidence,
  );
}

/** @param {SuggestedFace} face @param {Person} person */
function reasonsFor(face, person) {
  const [{ sure, reasons, through }, ...rest] = face.suggestions;
  const others = rest.filter(({ likely }) => likely || !sure);
  const compare = (/** @type {number | null} */ other) => address("study/compare", { face: face.id, other });
  const links = through.map((id, index) =>
    h(
      "a",
      { href: compare(id), "aria-label": `Compare with linking face ${index + 1}`, title: "Compare" },
      thumbnail(id),
    ),
  );
  const instead = (/** @type {(typeof others)[0]} */ other) =>
    button(other.person, () => acceptSuggestion(face.id, other), { look: "chip" });
  return [
    h("a", { href: photoAddress(face), class: "large", "aria-label": "Open the photo" }, thumbnail(face.id)),
    div(
      "stack tight",
      div("row", div("grow clipped small", photoLink(face)), faceMenu(face.id)),
      recordList({ date: face.profile.date, place: face.profile.place }),
    ),
    div(
      "stack tight",
      h("h3", { class: "eyebrow" }, "Why"),
      h(
        "ul",
        { class: "reasons small" },
        reasons.map((reason) => h("li", {}, forThePage(reason))),
      ),
    ),
    links.length > 0 &&
      div(
        "stack tight",
        h("h3", { class: "eyebrow" }, "Linked through"),
        div(
          "row strip",
          links.flatMap((link, at) => (at ? [icon("right"), link] : [link])),
        ),
      ),
    others.length > 0 &&
      div("stack tight", h("h3", { class: "eyebrow" }, "Or is it"), div("row", others.map(instead))),
    div(
      "row",
      button(
        "Someone else",
        () => askName({ title: "Who is this?", faces: [face.id], offered: [...others, ...face.appears] }),
        { key: "N" },
      ),
      button("Compare", () => go(compare(through.at(-1) ?? person.face_id)), { key: "V" }),
    ),
  ];
}
