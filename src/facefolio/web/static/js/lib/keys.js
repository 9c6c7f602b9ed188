/** Keyboard shortcuts. A key presses the button on show that names it in `aria-keyshortcuts`. */

/** @type {Record<string, [number, number] | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const TYPING = "input:not([type=checkbox]), textarea, select";
const PRESSED_BY_ENTER = "button:not([role=checkbox]), a, summary";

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
  const empty = document.querySelectorAll("main input[role=combobox]:placeholder-shown");
  const field = [...empty].find((each) => each.checkVisibility());
  if (!(field instanceof HTMLElement) || event.ctrlKey || event.metaKey) return;
  field.focus();
  event.stopPropagation();
}

export function listenForShortcuts() {
  // Or the letters of "Susan Lee" would skip a group, and those of "Liz" undo a name.
  const isCapital = (/** @type {KeyboardEvent} */ event) =>
    /^\p{Lu}$/u.test(event.key) && !event.getModifierState("CapsLock");
  addEventListener("keydown", (event) => isCapital(event) && isShortcut(event) && beginName(event), true);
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
    if (!(named instanceof HTMLElement)) return /^\p{L}$/u.test(event.key) ? beginName(event) : undefined;
    event.preventDefault();
    // Nothing is decided by a key that is held down.
    if (!event.repeat || event.key in ARROWS) named.click();
  });
}
