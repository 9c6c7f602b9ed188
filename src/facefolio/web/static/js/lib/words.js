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
