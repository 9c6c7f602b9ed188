/** Unnamed faces gathered by person, so that a recurring stranger is named once. */

import { button, folded, formOf } from "../lib/controls.js";
import { div, fill, h } from "../lib/dom.js";
import { ask, emptyState } from "../lib/feedback.js";
import { get, unlessMissing } from "../lib/http.js";
import { remembered } from "../lib/memory.js";
import { amend, redraw } from "../lib/navigation.js";
import { sawNamed } from "../lib/seen.js";
import { photosAreComing, status } from "../lib/status.js";
import { counted, dotted, fileName, namesOf } from "../lib/words.js";
import { decide } from "../parts/deciding.js";
import { groundsFields, namingNotice, peopleCalled, personPicker } from "../parts/naming.js";
import {
  faceMenu,
  photoAddress,
  photoLink,
  photoThumbnail,
  recordList,
  thumbnail,
} from "../parts/records.js";
import { askExport } from "../shell/exporting.js";
import { finished, liveQueue, rail } from "./queue.js";
import { faceSheet } from "./sheet.js";

/** @import { Face, Group, Mention, Person } from "../lib/types.js" */
/** @import { Write } from "../parts/deciding.js" */
/** @import { Place } from "./queue.js" */

const listed = () => remembered("strangers", { limit: 15 });
/** The name given last. When Undo brings it back it is selected, so that typing replaces it. */
let lastName = "";

export const strangersQueue = () =>
  liveQueue({
    name: "group",
    list: () => get("/groups", listed()),
    idOf: ({ group }) => group,
    open,
    draw,
    empty,
    // A group may grow while photos come in, until the user has begun on it.
    isInUse: (region) =>
      region.matches(":focus-within") || Boolean(region.querySelector("input:valid[required]")),
  });

/** @param {Group} group */
async function open(group) {
  /** @type {(Face[] | undefined)[]} */
  const related = await Promise.all(
    group.related.map((other) => get(`/groups/${other.group}`).catch(unlessMissing)),
  );
  return { group, related };
}

const empty = () =>
  photosAreComing()
    ? emptyState(
        "photo",
        "Your photos are being added",
        "Faces that look alike are gathered here as they come in.",
      )
    : finished(
        "No stranger appears twice",
        "When unnamed faces look like one person, they are gathered here.",
      );

/** @param {Awaited<ReturnType<typeof open>>} opened @param {Group[]} groups @param {Place} place */
function draw({ group, related }, groups, place) {
  /** @type {Mention[]} */
  const offered = [...group.suggestions, ...group.faces.flatMap(({ appears }) => appears)];
  const picker = personPicker({
    label: "Their name",
    offered,
    allowNew: true,
    inline: true,
    draft: `group ${group.group}`,
  });
  picker.input.name = "stranger"; // So the focus stays in it from one group to the next.
  picker.input.addEventListener("focus", () => picker.input.value === lastName && picker.input.select());
  const grounds = groundsFields(`group ${group.group}`);
  const [actions, evidence] = [
    div("row"),
    h("aside", { class: "card stack evidence", "aria-label": "The face" }),
  ];
  const shown = [...group.faces, ...related.flatMap((faces) => faces ?? [])];
  let [ticked, struck] = /** @type {number[][]} */ ([[], []]);

  /** So that they stay out of this group, whatever becomes of its name. @param {Write} write */
  async function leaveOut(write) {
    for (const id of struck) await write(`/faces/${id}/tell-apart`, { faces: ticked });
    amend({ group: Math.min(...ticked) }); // What the group is called now, wherever it comes in the queue.
    return `Left out ${counted(struck.length, "face")}.`;
  }
  /** @type {(() => void)[]} */
  let restorers = [];
  function comeBack() {
    for (const restore of restorers) restore();
    place.comeBack();
  }
  const name = () =>
    decide(async (write) => {
      if (!ticked.length) throw new Error("Tick at least one face to name.");
      const [faces, others, chosen] = [ticked, struck, await picker.choice()];
      if (
        !(await mayOverrule(
          shown.filter(({ id }) => faces.includes(id)),
          chosen,
        ))
      )
        return undefined;
      /** @type {Person} */
      const given = await write("/names", {
        faces,
        seen: sawNamed([...faces, ...others]),
        ...chosen,
        ...grounds.values(),
      });
      if (others.length) await write("/names/rule-out", { faces: others, person: given.person_id });
      lastName = picker.input.value;
      restorers = [picker.clear(), ...grounds.clear()];
      place.advance();
      return namingNotice(faces, given);
    }, comeBack);

  /** @param {number[]} yes @param {number[]} no */
  function marked(yes, no) {
    [ticked, struck] = [yes, no];
    fill(
      actions,
      h("button", { class: "primary", disabled: !yes.length }, `Name ${counted(yes.length, "face")}`),
      place.skipButton(),
      no.length > 0 &&
        yes.length > 0 &&
        button(`Only leave out ${no.length}`, () => decide(leaveOut), { look: "quiet" }),
    );
  }
  const sheet = faceSheet(
    `group ${group.group}`,
    [
      {
        title: "These look like one person",
        lead: "Strike any that is not this person.",
        faces: group.faces,
        initial: "yes",
      },
      ...group.related.map(({ reason }, at) => ({
        title: reason,
        lead: "Tick them to name them too.",
        faces: related[at] ?? [],
        initial: /** @type {const} */ ("open"),
      })),
    ],
    { looked: (face) => fill(evidence, inItsPhoto(face)), marked },
  );

  const entries = groups.map(({ group: id, faces, suggestions }) => ({
    id,
    picture: thumbnail(faces[0].id),
    title: counted(faces.length, "face"),
    detail: suggestions.length ? `Perhaps ${suggestions[0].person}` : "",
  }));
  const more = () => (listed().limit = Math.min(2 * listed().limit, 1000)) && redraw();
  const isFirst = status.totals.unnamed === status.totals.faces;
  const lead = isFirst
    ? "Name someone you know, and their other photos are proposed."
    : dotted(group.suggestions[0] && `Perhaps ${group.suggestions[0].person}`);
  const form = formOf(
    "row deciding",
    name,
    div("grow", h("h2", {}, "Who is this?"), h("p", { class: "soft small" }, lead)),
    picker.element,
    actions,
  );
  const shortcut = button("Type the name", () => picker.input.focus(), { look: "quiet", key: "N" });
  const asking = button("Ask someone who knows", () => askExport({ format: "questions" }), { look: "quiet" });
  return div(
    "queue with-evidence",
    rail(
      "group",
      group.group,
      entries,
      groups.length === listed().limit && button("Show more", more, { look: "quiet" }),
    ),
    div("stack", form, sheet, folded("Source and certainty", grounds.element), div("row", shortcut, asking)),
    evidence,
  );
}

/**
 * A name lifts an earlier "not this person", which is easily overlooked in a group. So the user is asked.
 * @param {Face[]} faces @param {import("../parts/naming.js").Chosen} chosen
 */
async function mayOverrule(faces, { person, new: isNew }) {
  if (isNew || !faces.some(({ ruled_out }) => ruled_out.length)) return true;
  const meant = typeof person === "number" ? person : (await peopleCalled(person))[0]?.person_id;
  const refused = faces.filter(({ ruled_out }) => ruled_out.some(({ person_id }) => person_id === meant));
  const files = refused.map(({ path }) => fileName(path)).join(", ");
  return (
    !refused.length ||
    ask({
      title: `${counted(refused.length, "face")} had been ruled out for this person`,
      body: [
        div(
          "row strip",
          refused.map(({ id }) => thumbnail(id)),
        ),
        h("p", {}, `In ${files}. To let that stand, cancel and strike them.`),
      ],
      confirm: "Name them all the same",
      submit: () => true,
    })
  );
}

/** @param {Face} face */
function inItsPhoto(face) {
  return [
    h(
      "a",
      { href: photoAddress(face), class: "large", "aria-label": "Open the photo" },
      photoThumbnail(face),
    ),
    div("row", div("grow clipped small", photoLink(face)), faceMenu(face.id)),
    recordList({ ...face.profile, "ruled out": namesOf(face.ruled_out) }),
  ];
}
