/** Confirming and ruling out. A decision needs a stored face to hang on, so confirming keeps the picture. */

import { form } from "../lib/http.js";
import { amended, goInstead, here } from "../lib/navigation.js";
import { sawName, sawNamed } from "../lib/seen.js";
import { photosAreComing, refreshStatus, status } from "../lib/status.js";
import { fileName } from "../lib/words.js";
import { decide, takeBack } from "../parts/deciding.js";
import { labelled } from "../parts/filters.js";
import { askName, doubtOf, mayRename, namingNotice } from "../parts/naming.js";
import { fieldsOf } from "../parts/subject.js";
import { facesLeftIn, question, revise, ruledOut } from "./state.js";

/** @import { Candidate, Face } from "../lib/types.js" */
/** @import { AlsoUndo, Write } from "../parts/deciding.js" */
/** @import { Subject } from "../parts/subject.js" */
/**
 * @typedef {{subject?: Subject, own?: Face}} Query `own` is the stored face that is searched for, or that
 *   which is stored of the same picture.
 */

const SOURCE = "face search";

/**
 * Store the picture. Undo takes it out again, if it is known to be new.
 * @param {Subject | undefined} subject @param {Write} write @param {AlsoUndo} alsoUndo
 */
async function keep(subject, write, alsoUndo) {
  await refreshStatus(true);
  const [before, known] = [location.hash, status.totals.photos];
  /** @type {Face} */
  const face = await write("/faces", form({ ...fieldsOf(subject), bring_back: true }));
  await refreshStatus(true);
  if (!photosAreComing() && status.totals.photos === known + 1)
    alsoUndo(() => {
      goInstead(before);
      return takeBack([face.photo_id]);
    });
  return face;
}

/**
 * The query's stored face. All that was ruled out so far is recorded, also for the picture's other faces.
 * @param {Query} query @param {Write} write @param {AlsoUndo} alsoUndo
 */
async function stored({ subject, own }, write, alsoUndo) {
  const face = own ?? (await keep(subject, write, alsoUndo));
  await recordRuleOuts(face, question().out, write);
  for (const each of (!own && facesLeftIn(subject?.file)?.values()) || []) {
    const other = each.out.length > 0 && (await write("/faces", form(fieldsOf(each.subject))));
    if (other && other.id !== face.id) await recordRuleOuts(other, each.out, write);
  }
  return face;
}

/** @param {Face} face @param {string[]} out @param {Write} write */
async function recordRuleOuts(face, out, write) {
  for (const { field, ids } of ruledOut(out)) {
    if (field === "id") await write(`/faces/${face.id}/tell-apart`, { faces: ids });
    else
      await write("/names/rule-out", {
        faces: [face.id],
        person: ids[0],
        source: SOURCE,
        seen: sawName(face),
      });
  }
}

/** From now on the search is for the stored face, whose rule-outs it respects. @param {Face | undefined} face */
function searchOnWith(face) {
  const isSame = here().params.get("face") === String(face?.id) && !question().out.length;
  if (face && !isSame && here().path === "find") goInstead(amended({ face: face.id, out: null }));
}

/** @param {Subject} subject */
export async function keepPhoto(subject) {
  /** @type {Face | undefined} */
  let face;
  const isKept = await decide(async (write, alsoUndo) => {
    face = await stored({ subject }, write, alsoUndo);
    return "The photo is now in the collection.";
  });
  if (isKept) searchOnWith(face);
}

/** @param {Query} query @param {Candidate} candidate */
export async function confirm(query, candidate) {
  /** @type {Face | undefined} */
  let face;
  const named = candidate.person_id ? candidate : query.own;
  const isDecided = named?.person_id
    ? await decide(async (write, alsoUndo) => {
        face = await stored(query, write, alsoUndo);
        const id = named === candidate ? face.id : candidate.id;
        const seen = await mayRename(id, named);
        if (!seen) return undefined;
        // That two faces are one person makes the name no surer than it was.
        const naming = {
          faces: [id],
          person: named.person_id,
          source: SOURCE,
          certainty: doubtOf(named),
          seen,
        };
        return namingNotice([id], await write("/names", naming), "Confirmed as");
      })
    : await askName({
        title: "Who is in both photos?",
        faces: [candidate.id],
        offered: [candidate.resembles ?? [], candidate.appears].flat(),
        alsoFace: async (write, alsoUndo) => (face = await stored(query, write, alsoUndo)).id,
      });
  if (isDecided) searchOnWith(face);
}

/**
 * Without a stored face on the query's side, it is a filter until the picture is kept.
 * @param {Query} query @param {Candidate} candidate @param {number[]} faces the candidate's that are on show
 */
export async function ruleOut(query, candidate, faces) {
  const { own } = query;
  const who = candidate.person ?? `the face in ${fileName(candidate.path)}`;
  if (!own) {
    const where = candidate.person_id ? `person_id!=${candidate.person_id}` : `id!=${faces}`;
    return revise({ out: [...question().out, labelled(where, `Not ${who}`)] });
  }
  const isOwnName = own.person && own.person_id === candidate.person_id;
  const seen = isOwnName ? await mayRename(own.id, { person: null }) : sawName(own);
  if (!seen) return;
  const isDecided = await decide(async (write, alsoUndo) => {
    await stored(query, write, alsoUndo);
    if (candidate.person_id)
      await write("/names/rule-out", { faces: [own.id], person: candidate.person_id, source: SOURCE, seen });
    else if (own.person_id)
      await write("/names/rule-out", {
        faces,
        person: own.person_id,
        source: SOURCE,
        seen: [...seen, ...sawNamed(faces)],
      });
    else await write(`/faces/${own.id}/tell-apart`, { faces });
    return `Recorded: not ${who}.`;
  });
  if (isDecided) searchOnWith(own);
}
