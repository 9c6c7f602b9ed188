/** Confirming and ruling out. A decision needs a stored face to hang on, so confirming keeps the query. */

import { notify } from "../lib/feedback.js";
import { form, post } from "../lib/http.js";
import { refreshStatus } from "../lib/status.js";
import { fileName } from "../lib/words.js";
import { askName, decided } from "../parts/naming.js";
import { fieldsOf, recordOf } from "../parts/subject.js";
import { query, revise } from "./state.js";

/** @import { Candidate, Face } from "../lib/types.js" */

const SOURCE = "face search";

/** Store the query's picture, with whoever was ruled out for it so far. @returns {Promise<Face>} */
async function storedQuery() {
  const known = query.subject && (await recordOf(query.subject));
  if (known) return known;
  const face = await post("/faces", form(fieldsOf(query.subject)));
  for (const { personId } of query.filters) {
    if (personId) await post("/names/rule-out", { faces: [face.id], person: personId, source: SOURCE });
  }
  Object.assign(query, {
    subject: { faceId: face.id },
    filters: query.filters.filter(({ personId }) => !personId),
  });
  return face;
}

/** Search again, and draw the query's record anew. */
const refresh = () =>
  revise({ subject: query.subject && { ...query.subject }, top: query.top, active: query.active });

export async function keepQuery() {
  await storedQuery();
  await refreshStatus();
  refresh();
  notify("The photo is now in the collection.");
}

/** @param {Candidate} candidate */
export async function confirm(candidate) {
  const own = query.subject && (await recordOf(query.subject));
  const person = candidate.person_id ?? own?.person_id;
  const faces = async () => [(await storedQuery()).id, ...(candidate.person_id ? [] : [candidate.id])];
  if (!person)
    return askName({ title: "Who is in both photos?", faces, offered: candidate.appears }, refresh);
  const named = await post("/names", { faces: await faces(), person, source: SOURCE });
  return decided(`Confirmed as ${named.person}.`, refresh);
}

/**
 * Without a stored face on one side and a person on the other, it lasts for this search.
 * @param {Candidate} candidate
 */
export async function ruleOut(candidate) {
  const own = query.subject && (await recordOf(query.subject));
  const [face, person] = candidate.person_id
    ? [own?.id, candidate.person_id]
    : [candidate.id, own?.person_id];
  if (face && person) {
    const ruled = await post("/names/rule-out", { faces: [face], person, source: SOURCE });
    return decided(`Recorded: not ${ruled.person}.`, refresh);
  }
  const where = candidate.person_id ? `person_id!=${candidate.person_id}` : `id!=${candidate.id}`;
  const filter = {
    where,
    label: `Not ${candidate.person ?? fileName(candidate.path)}`,
    ruledOut: true,
    personId: candidate.person_id,
  };
  return revise({ filters: [...query.filters, filter], top: query.top, active: query.active });
}
