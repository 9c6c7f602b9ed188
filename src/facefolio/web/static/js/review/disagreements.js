/** Where records disagree or may be one: a file's name and ours, a tree's person, a rescan, a doubtful name. */

import { button } from "../lib/controls.js";
import { forThePage } from "../lib/cures.js";
import { div, h } from "../lib/dom.js";
import { get } from "../lib/http.js";
import { address } from "../lib/navigation.js";
import { saw, sawNamed, sawPerson } from "../lib/seen.js";
import { counted, dotted, fileName, lifespan, namesOf } from "../lib/words.js";
import { decideBy } from "../parts/deciding.js";
import { ledger } from "../parts/ledger.js";
import { askName, ruleOutName } from "../parts/naming.js";
import { faceMenu, personLink, photoLink, pictureLink, portrait, thumbnail } from "../parts/records.js";
import { finished } from "./queue.js";

/** @import { Conflict, Doubt, Person, Photo } from "../lib/types.js" */

export const conflictsQueue = () =>
  ledger({
    name: "conflicts",
    lead: "A file and the collection name these faces differently. Neither wins until you choose.",
    read: () => get("/conflicts"),
    empty: () => finished("No conflicts", "The files and the collection agree on every name."),
    /** @param {Conflict} conflict */
    row({ id, path, person, person_id, claimed, source }) {
      const seen = sawNamed([id], person_id);
      /** @param {string} keep @param {string} label */
      const choice = (keep, label) =>
        button(label, () =>
          decideBy("Settled.", "/conflicts/resolve", {
            faces: [id],
            keep,
            seen: [...seen, ...saw("conflict", id, { claimed })],
          }),
        );
      return [
        thumbnail(id),
        div("grow", fileName(path), h("p", { class: "soft small" }, `The other name is from: ${source}`)),
        div(
          "row",
          choice("gallery", `Keep ours: ${person ?? "no name"}`),
          choice("file", `Take the file's: ${claimed ?? "no name"}`),
          button("Someone else", () => askName({ title: "Who is this?", faces: [id], seen }), {
            look: "quiet",
          }),
          faceMenu(id),
        ),
      ];
    },
  });

/** @param {string} origin @param {Person} one */
const personSide = (origin, one) =>
  div(
    "row side",
    portrait(one),
    div(
      "grow",
      h("p", { class: "eyebrow" }, origin),
      h("h3", {}, personLink(one)),
      h(
        "p",
        { class: "soft small" },
        dotted(
          lifespan(one.fields),
          one.faces > 0 && counted(one.faces, "face"),
          ...one.relatives.slice(0, 3).map(({ relation, person }) => `${relation}: ${person}`),
        ),
      ),
    ),
  );

export const treeQueue = () =>
  ledger({
    name: "tree",
    lead: "Their names are alike, so compare their dates and relatives. Joined, the person gains the tree's dates and relatives.",
    read: (limit) => get("/tree-matches", { limit }),
    empty: () =>
      finished(
        "Nobody is left to match",
        "People of a family tree who may be in the collection already are offered here.",
      ),
    /** @param {{tree_person: Person, gallery_person: Person}} match */
    row({ tree_person, gallery_person }) {
      const [person, other] = [tree_person.person_id, gallery_person.person_id];
      return [
        personSide("In the tree", tree_person),
        personSide("In the collection", gallery_person),
        div(
          "row",
          button(
            "The same person",
            () =>
              decideBy(`Merged into ${gallery_person.person}.`, `/people/${person}/merge`, {
                into: other,
                seen: [tree_person, gallery_person].flatMap(sawPerson),
              }),
            { look: "primary" },
          ),
          button("Two people", () =>
            decideBy("They are kept apart.", "/tree-matches/decline", { person, other }),
          ),
        ),
      ];
    },
  });

/** @param {string} state @param {Photo} photo */
const photoSide = (state, photo) =>
  div(
    "row side",
    pictureLink(photo),
    div(
      "grow",
      h("p", { class: "eyebrow" }, state),
      photoLink(photo),
      h("p", { class: "soft small" }, dotted(photo.fields.caption, namesOf(photo.faces))),
    ),
  );

export const rescansQueue = () =>
  ledger({
    name: "rescans",
    lead: "A new scan can take the place of a missing photo, with its record and its names.",
    read: (limit) => get("/rescans", { limit }),
    empty: () =>
      finished("No rescan is waiting", "A new photo that may replace a missing one is offered here."),
    /** @param {{photo: Photo, of: Photo, reason: string}} rescan */
    row: ({ photo, of, reason }) => [
      photoSide("New", photo),
      photoSide("Missing", of),
      div(
        "stack tight",
        button("Carry the records over", () =>
          decideBy("The records were carried over.", `/photos/${photo.photo_id}/rescan`, { of: of.photo_id }),
        ),
        button("Keep them apart", () =>
          decideBy("They are kept apart.", "/rescans/decline", { photo: photo.photo_id, of: of.photo_id }),
        ),
        h("p", { class: "soft small" }, forThePage(reason)),
      ),
    ],
  });

export const doubtsQueue = () =>
  ledger({
    name: "doubts",
    lead: "These names are probably mistakes. Take one off, or correct the date in the photo's or the person's record. A name that is right, as on an album page, can stay.",
    read: (limit) => get("/doubts", { limit }),
    empty: () =>
      finished("No name is in doubt", "Every name fits its dates, and none is twice in a picture."),
    /** @param {Doubt} doubt */
    row(doubt) {
      const { photo_id, face_ids, person, person_id, reason } = doubt;
      const offThePhoto = () =>
        decideBy(
          `${person} was taken off the photo.`,
          `/photos/${photo_id}`,
          { absent: [person_id] },
          "PATCH",
        );
      const sides = face_ids.map((id) =>
        div(
          "row",
          thumbnail(id),
          button(`Not ${person}`, () => ruleOutName([id], doubt)),
        ),
      );
      return [
        div(
          "grow",
          h("h3", {}, personLink(doubt)),
          h(
            "p",
            { class: "small" },
            forThePage(reason),
            " ",
            h("a", { href: address(`photos/${photo_id}`) }, "Open the photo"),
          ),
        ),
        ...(sides.length ? sides : ["A record puts them in it.", button("Not in this photo", offThePhoto)]),
      ];
    },
  });
