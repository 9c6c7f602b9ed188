/** What a write says that it saw. The server refuses it if the records now say otherwise. */

/** @typedef {{of: string, id?: number, key: string, value: unknown}} Seen */

/** @param {string} of @param {number | undefined} id @param {Record<string, unknown>} values @returns {Seen[]} */
export const saw = (of, id, values, prefix = "") =>
  Object.entries(values).map(([key, value]) => ({ of, id, key: prefix + key, value: value ?? null }));

/** @param {{id: number, person_id: number | null, certainty: string | null}} face */
export const sawName = ({ id, person_id, certainty }) => saw("face", id, { person_id, certainty });

/** @param {number[]} faces @param {number | null} [person_id] whose they were, unless they were unnamed */
export const sawNamed = (faces, person_id) => faces.flatMap((id) => saw("face", id, { person_id }));

/** @param {import("./types.js").Person} record */
export const sawPerson = ({ person_id, person, aliases, fields, faces, appears_in }) =>
  saw("person", person_id, { person_id, person, aliases, fields, faces, appears_in });

/** @param {Seen} seen */
export const subjectOf = ({ of, id = 1, key }) => `${of} ${id} ${key}`;

/** @type {Map<string, Seen>} What refusals have told the user. That is seen too, so their next try goes through. */
const told = new Map();

/** @param {Seen[]} now */
export const wasTold = (now) => now.forEach((one) => told.set(subjectOf(one), one));

export const forgetTold = () => told.clear();

/** @param {Seen[]} seen */
export const withTold = (seen) => seen.map((one) => told.get(subjectOf(one)) ?? one);
