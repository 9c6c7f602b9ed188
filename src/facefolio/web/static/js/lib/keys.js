/** Keyboard shortcuts. A key presses the button on show that names it in `aria-keyshortcuts`. */

import { notify } from "./feedback.js";

/** @type {Record<string, [number, number] | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const TYPING = "input:not([type=checkbox]), textarea, select";
const NAME_FIELD = "main input[role=combobox]";
const PRESSED_BY_ENTER = "button:not([role=checkbox]), a, summary";

const WITHIN_A_WORD = 700; // Milliseconds from key to key.

/** @type {KeyboardEvent | null} The last key, if it was a letter that nothing on the page took. */
let stray = null;

/** @param {Event} event @param {string} selector */
const within = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

/**
 * A key press that is meant for the page, and not for a field, a dialog, a menu or the browser.
 * @param {KeyboardEvent} event
 */
export function isShortcut(event) {
  const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey);
  // After a name is stored, the focus waits in an empty field. That has nothing of its own to undo.
  const field = within(event, TYPING);
  const isTyped = field && !(isUndo && field.matches("[role=combobox]:placeholder-shown"));
  const isTaken = event.defaultPrevented || isTyped || within(event, "dialog, [popover]");
  return !isTaken && !event.altKey && (isUndo || !(event.ctrlKey || event.metaKey));
}

/** Lets a letter begin the name that the page asks for, if it asks for one. @param {KeyboardEvent} event */
function beginName(event) {
  // With a face chosen, the name is meant for that face and no other.
  const part = document.querySelector("main .face.chosen") ?? document;
  const empty = part.querySelectorAll(`${NAME_FIELD}:placeholder-shown`);
  const field = [...empty].find((each) => each.checkVisibility());
  if (!(field instanceof HTMLElement)) return false;
  field.focus();
  event.stopPropagation();
  return true;
}

/** Also one that is made with an accent key, Option or AltGr. @param {KeyboardEvent} event */
function isCapital(event) {
  const isCommand = /^[A-Z]$/.test(event.key) && (event.ctrlKey || event.metaKey || event.altKey);
  return /^(\p{Lu}|Dead)$/u.test(event.key) && !isCommand && !within(event, `${TYPING}, dialog, [popover]`);
}

/**
 * A capital begins a name, and no letter of a name is a shortcut, or "Liz" would undo a decision. Where no
 * name is asked for, or its field was emptied or replaced under it, the rest is ignored: up to its Enter,
 * another key that writes nothing, or a click. So is a name in small letters, from its second letter on.
 */
function listenForNames() {
  let [isIgnoring, isInName] = [false, false];
  addEventListener("pointerdown", () => ([isIgnoring, isInName, stray] = [false, false, null]), true);
  /** @param {KeyboardEvent} event */
  function pressed(event) {
    if (/^(Shift|Alt|AltGraph|Control)$/.test(event.key)) return;
    const writes = event.key.length === 1 && !event.ctrlKey && !event.metaKey;
    const isCut = isInName && writes && !within(event, `${NAME_FIELD}:not(:placeholder-shown)`);
    const follows = stray && stray.key !== event.key && event.timeStamp - stray.timeStamp < WITHIN_A_WORD;
    const isWord = writes && follows && !within(event, TYPING);
    [isInName, stray] = [false, null];
    if (!isIgnoring && !isCut && !isWord && (!isCapital(event) || beginName(event))) return;
    isIgnoring = /^(.|Dead|Backspace)$/u.test(event.key);
    if (!isIgnoring && event.key !== "Enter") return;
    event.stopImmediatePropagation();
    if (!event.ctrlKey && !event.metaKey) event.preventDefault();
    const cure = "Press Esc to go on. The page's keys work without Shift or Caps Lock.";
    notify(`No field was ready for a name, so your typing was ignored. ${cure}`, { lasting: true });
  }
  addEventListener("keydown", pressed, true);
  addEventListener("input", (event) => {
    const isByKey = event instanceof InputEvent && event.data?.length === 1;
    isInName = isByKey && Boolean(within(event, NAME_FIELD));
  });
}

export function listenForShortcuts() {
  listenForNames();
  // A control keeps the focus after a click, but Enter is meant for it only if the keyboard led there.
  // It is known by its text, because a redraw passes the focus on to the button that takes its place.
  /** @type {string | null | undefined} */
  let clicked = null;
  addEventListener("pointerdown", (event) => (clicked = within(event, "button")?.textContent));
  addEventListener("keydown", (event) => {
    if (event.key === "Tab") clicked = null;
    if (
      event.key === "Escape" &&
      within(event, TYPING) &&
      !within(event, "dialog") &&
      !event.defaultPrevented
    )
      document.querySelector("main")?.focus({ preventScroll: true });
    if (!isShortcut(event)) return;
    const focused = within(event, PRESSED_BY_ENTER);
    if (event.key === "Enter" && focused && focused.textContent !== clicked) return;
    // Of two with one key, the later belongs to a part of the page, such as a selection.
    const named = [...document.querySelectorAll("[aria-keyshortcuts]")].findLast(
      (control) =>
        control.getAttribute("aria-keyshortcuts")?.toLowerCase() === event.key.toLowerCase() &&
        control.checkVisibility(),
    );
    if (!(named instanceof HTMLElement)) {
      if (/^\p{L}$/u.test(event.key) && !event.ctrlKey && !event.metaKey && !beginName(event)) stray = event;
      return;
    }
    event.preventDefault();
    // Nothing is decided by a key that is held down.
    if (!event.repeat || event.key in ARROWS) named.click();
  });
}
