/** @param {number} count @param {string} one */
export const counted = (count, one, many = `${one}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** @param {string} path */
export const fileName = (path) => path.split(/[\\/]/).at(-1) ?? path;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Join what is there. @param {(string | false | null | undefined)[]} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

/** "3 added, 1 duplicate". @param {Record<string, number>} counts */
export const tally = (counts) =>
  Object.entries(counts)
    .map(([status, count]) => `${count.toLocaleString("en")} ${status}`)
    .join(", ");

/** @param {{status: string}[]} outcomes */
export function byStatus(outcomes) {
  /** @type {Record<string, number>} */
  const counts = {};
  for (const { status } of outcomes) counts[status] = (counts[status] ?? 0) + 1;
  return counts;
}

/** @param {string} moment in ISO 8601 */
export const dateAndTime = (moment) =>
  new Date(moment).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @typedef {{person: string | null, provisional?: boolean, certainty?: string | null}} Named */

/** How far a name can be trusted. @param {Named} named */
export const remarksOn = ({ provisional, certainty }) =>
  [provisional && "provisional", certainty].filter(Boolean).join(", ");

/** "Ann Lee (possible)": a name never stands without its doubt. @param {Named} named */
export const nameOf = (named) =>
  named.person && named.person + (remarksOn(named) && ` (${remarksOn(named)})`);

/** @param {Named[]} people */
export const namesOf = (people) => people.map(nameOf).filter(Boolean).join("; ");

/** "1840 – 1902", "born 1840". @param {Record<string, string | undefined>} fields */
export const lifespan = ({ born, died }) =>
  born && died ? `${born} – ${died}` : dotted(born && `born ${born}`, died && `died ${died}`);

/** A search in which the beginning of a word is enough, as it is while typing. @param {string} text */
export const asBeginnings = (text) =>
  text.replace(/["“][^"“”]*["”]|\S+/g, (term) => (/[\p{L}\p{N}]$/u.test(term) ? `${term}*` : term));
