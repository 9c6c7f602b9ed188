/** What other people answered: from a file, or typed in from paper. Nothing is named until it is accepted. */

import { afterTyping, button, card, checkbox, field, formOf, select } from "../lib/controls.js";
import { div, fill, h } from "../lib/dom.js";
import { ask, emptyState, messageOf } from "../lib/feedback.js";
import { get } from "../lib/http.js";
import { clearDraft, drafted, remembered } from "../lib/memory.js";
import { sawName } from "../lib/seen.js";
import { dateAndTime, dotted, nameOf } from "../lib/words.js";
import { decide, decideBy } from "../parts/deciding.js";
import { ledger } from "../parts/ledger.js";
import { CERTAINTIES, mayRename, namingNotice, personPicker, spelledAs } from "../parts/naming.js";
import { badge, faceMenu, personLink, photoLink, pictureLink, thumbnail } from "../parts/records.js";
import { askExport } from "../shell/exporting.js";
import { chooseImport } from "../shell/importing.js";

/** @import { Face, Proposal } from "../lib/types.js" */
/** @import { Chosen } from "../parts/naming.js" */

export async function answersQueue() {
  const list = await ledger({
    name: "answers",
    read: (limit) => get("/proposals", { limit }),
    row: proposalRow,
    empty: () =>
      emptyState(
        "people",
        "No answer is waiting",
        "Send someone who knows the faces a page of questions. Their answers come back as a small file, or on paper.",
      ),
  });
  const tools = card(
    "Asking others",
    button("Make a page of questions", () => askExport({ format: "questions" }), { icon: "download" }),
    button("Import a file of answers", chooseImport, { icon: "upload" }),
  );
  return div("with-side", list, div("stack", tools, card("Answers on paper", paperForm())));
}

/** Answers for one face come together, so it is shown with the first. @param {Proposal} proposal @param {Proposal} [before] */
function proposalRow(proposal, before) {
  const { id, face, name, certainty, remark, answered_by, received_at, people, shown_with } = proposal;
  const isClear = name && people.length < 2;
  const choice = remembered(`proposal ${id}`, { namesAll: true });
  /** @param {() => Promise<Partial<Chosen>>} whom */
  const accept = (whom, seen = sawName(face)) =>
    decide(async (write) => {
      const [others, { person, new: isNew }] = [choice.namesAll ? shown_with : [], await whom()];
      const accepting = {
        person,
        new: isNew,
        faces: others.map((each) => each.id),
        seen: [...seen, ...others.flatMap(sawName)],
      };
      const given = await write(`/proposals/${id}/accept`, accepting);
      // The gallery passes over those that cannot be this person.
      const now = await Promise.all(accepting.faces.map((other) => get(`/faces/${other}`)));
      const named = now.filter(({ person_id }) => person_id === given.person_id);
      return namingNotice([face.id, ...named.map((each) => each.id)], given);
    });
  async function acceptAsGiven() {
    const seen = await mayRename(face.id, { ...(people[0] ?? { person: name }), certainty });
    if (seen) await accept(meantByName, seen);
  }
  /** The answer's words are not sent back: the gallery would take them for the user's, unchecked. */
  async function meantByName() {
    const chosen = name && !people.length && !/^#?\d+$/.test(name) ? await spelledAs(name) : undefined;
    return chosen?.person === name ? { new: chosen?.new } : { ...chosen };
  }
  const further = checkbox(
    "Name these too, as the question showed them",
    choice.namesAll,
    (on) => (choice.namesAll = on),
  );
  return [
    before?.face.id === face.id ? div("thumb ditto") : pictureLink(face),
    div(
      "grow",
      div(
        "row",
        h("h3", {}, people.length === 1 ? personLink(people[0]) : (name ?? "A remark")),
        certainty && badge(certainty),
        name && !people.length && badge("new"),
      ),
      remark && h("p", {}, `“${remark}”`),
      h(
        "p",
        { class: "soft small" },
        dotted(answered_by, dateAndTime(received_at), face.person && `now named ${nameOf(face)}`),
        " · ",
        photoLink(face),
      ),
      shown_with.length > 0 && div("row strip small", shown_with.map(pictureLink), further),
    ),
    div(
      "row",
      isClear && button("Accept", acceptAsGiven, { look: "primary" }),
      button(isClear ? "Accept as…" : "Say who is meant", () => askMeaning(proposal, accept)),
      button("Decline", () => decideBy("The answer was put aside.", `/proposals/${id}/decline`), {
        look: "quiet",
      }),
      faceMenu(face.id),
    ),
  ];
}

/** For a nickname, a remark, or a name that fits two people. @param {Proposal} proposal
 * @param {(whom: () => Promise<Chosen>) => Promise<boolean>} accept */
function askMeaning({ face, name, remark, people }, accept) {
  const picker = personPicker({ offered: people, allowNew: true });
  return ask({
    title: `Who is meant by “${name ?? remark}”?`,
    about: face.id,
    body: [face.person && h("p", {}, `This face is now named ${nameOf(face)}.`), picker.element],
    confirm: "Accept",
    submit: () => accept(picker.choice),
  });
}

function paperForm() {
  const [by, code, name, remark] = ["by", "code", "name", "remark"].map((key) =>
    drafted(`answer ${key}`, h("input", { autocomplete: "off", required: key === "by" || key === "code" })),
  );
  const [certainty, found] = [
    drafted("answer certainty", select(CERTAINTIES, "")),
    h("div", { class: "row strip small", "aria-live": "polite" }),
  ];
  async function lookUp() {
    const typed = code.value.trim();
    /** @param {Face} face */
    const shown = (face) => [thumbnail(face.id, "The face of this code"), photoLink(face)];
    const content = typed ? await get("/codes", { code: typed }).then(shown, messageOf) : null;
    if (typed === code.value.trim()) fill(found, content);
  }
  code.addEventListener("input", afterTyping(lookUp, 400));
  async function enter() {
    const answer = {
      code: code.value,
      name: name.value || null,
      certainty: certainty.value || null,
      remark: remark.value || null,
      by: by.value,
    };
    if (!(await decideBy("The answer waits in the list.", "/proposals", answer))) return;
    for (const key of ["code", "name", "certainty", "remark"]) clearDraft(`answer ${key}`);
    code.value = name.value = remark.value = certainty.value = "";
    fill(found);
    code.focus();
  }
  return formOf(
    "stack",
    enter,
    field("Who answered", by),
    field("Code", code),
    found,
    div("pair", field("The name they gave", name), field("How sure", certainty)),
    field("Remark", remark),
    h("button", {}, "Enter the answer"),
  );
}
