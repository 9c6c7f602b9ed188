/** What the queues share: a list at the side of which one entry is being decided, and how a queue ends. */

import { button } from "../lib/controls.js";
import { div, h } from "../lib/dom.js";
import { emptyState } from "../lib/feedback.js";
import { remembered } from "../lib/memory.js";
import { address, amend, amended, go, goInstead, param } from "../lib/navigation.js";
import { live, photosAreComing } from "../lib/status.js";

/** @import { Child } from "../lib/dom.js" */
/** @typedef {ReturnType<typeof placeIn>} Place */

/**
 * A queue that stays up to date. What `open` fetches for an entry is fetched ahead for the next one, to be
 * looked at as soon as this one is decided. It takes no decision until it has been read anew.
 * @template Entry, Opened
 * @param {{name: string, list: () => Promise<Entry[]>, idOf: (entry: Entry) => number,
 *   open: (entry: Entry) => Promise<Opened>, draw: (opened: Opened, entries: Entry[], place: Place) => Child,
 *   empty: () => Child, isInUse?: (region: Element) => boolean}} queue The address holds the entry under `name`.
 */
export function liveQueue({ name, list, idOf, open, draw, empty, isInUse = showsAnEntry }) {
  const region = div("stack");
  /** @type {{id: number, entries: Entry[], opened: Opened} | undefined} */
  let ahead;
  /** @returns {Promise<{entries: Entry[], opened?: Opened, isEarly?: boolean}>} */
  async function read() {
    const entries = await list();
    if (!entries.length) return { entries, isEarly: photosAreComing() }; // Its end then draws it anew.
    const { index } = placeIn(name, entries.map(idOf));
    const [opened, others] = [await open(entries[index]), entries.toSpliced(index, 1)];
    const next = others[index] ?? others[0];
    ahead = undefined;
    if (next)
      open(next).then(
        (opened) => (ahead = { id: idOf(next), entries: others, opened }),
        () => {}, // It says what is wrong in its turn.
      );
    return { entries, opened };
  }
  return live(
    read,
    ({ entries, opened }) => (opened ? draw(opened, entries, placeIn(name, entries.map(idOf))) : empty()),
    region,
    {
      isInUse: () => isInUse(region),
      expected: () => (ahead?.id === Number(param(name)) ? ahead : undefined),
    },
  );
}

/** @param {Element} region */
const showsAnEntry = (region) => Boolean(region.querySelector(".rail"));

/**
 * The entry that the address names. If that has left the queue, the one that took its place.
 * @param {string} name @param {number[]} ids
 */
function placeIn(name, ids) {
  const last = remembered(`queue ${name}`, { index: 0 });
  const named = ids.indexOf(Number(param(name)));
  const index = (last.index = named >= 0 ? named : param(name) && last.index < ids.length ? last.index : 0);
  const next = ids[(index + 1) % ids.length];
  return {
    index,
    id: ids[index],
    /** For after a decision, which reads the queue anew. */
    advance: () => amend({ [name]: next }),
    /** For after its undoing. */
    comeBack: () => amend({ [name]: ids[index] }),
    skipButton: () =>
      button("Skip", () => goInstead(amended({ [name]: next })), {
        look: "quiet",
        key: "S",
        disabled: ids.length < 2,
      }),
  };
}

/**
 * @param {string} name @param {number} current
 * @param {{id: number, picture: Child, title: string, detail: string}[]} entries @param {Child[]} more
 */
export function rail(name, current, entries, ...more) {
  const links = entries.map(({ id, picture, title, detail }) =>
    h(
      "a",
      { href: amended({ [name]: id }), "aria-current": id === current && "true" },
      picture,
      div("grow", div("title", title), div("clipped soft small", detail)),
    ),
  );
  const list = h("nav", { class: "rail", "aria-label": "The queue" }, links, more);
  const shown = new ResizeObserver(() => {
    const link = links[entries.findIndex(({ id }) => id === current)];
    list.scrollTo(link.offsetLeft - list.clientWidth / 3, link.offsetTop - list.clientHeight / 3);
    shown.disconnect();
  });
  shown.observe(list);
  return list;
}

/** @param {string} title @param {string} text @param {Child[]} actions */
export const finished = (title, text, ...actions) =>
  emptyState(
    "check",
    title,
    text,
    ...actions,
    button("Go on to what is next", () => go(address("review")), { look: "primary", key: "Enter" }),
  );
