/** Buttons, switches and labelled fields. */

import { div, h, set, styled } from "./dom.js";
import { icon } from "./icons.js";
import { remembered } from "./memory.js";

/** @import { Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */

/**
 * @typedef {{icon?: IconName, look?: string, key?: string, iconOnly?: boolean, disabled?: boolean,
 *   repeats?: boolean}} ButtonOptions `repeats` is for a button that is meant to be clicked in quick succession.
 */

/** @type {Record<string, string | undefined>} */
const KEY_SIGNS = { ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };

/**
 * Nothing is decided in a region that is being read anew, but for its `steady` parts, which mean the same
 * whatever is read. The user is told, unless the press is one of many.
 * @param {Element} control
 */
function isTooSoon(control, quietly = false) {
  if (!control.closest(".stale") || control.closest(".steady")) return false;
  if (!quietly) dispatchEvent(new Event("too-soon"));
  return true;
}

/**
 * A button that ignores presses while its action runs, and the second click of a double click, which may
 * have been meant for what was in its place. What the action throws is shown as a notice.
 * @param {string} label @param {() => unknown} action @param {ButtonOptions} options
 */
export function button(label, action, { icon: picture, look, key, iconOnly, disabled, repeats } = {}) {
  const sign = key && (KEY_SIGNS[key] ?? key);
  const element = h(
    "button",
    {
      type: "button",
      class: look,
      disabled,
      "aria-keyshortcuts": key,
      "aria-label": iconOnly && label,
      title: iconOnly && (sign ? `${label} (${sign})` : label),
    },
    picture && icon(picture),
    !iconOnly && h("span", {}, label),
    !iconOnly && sign && h("kbd", { "aria-hidden": "true" }, sign),
  );
  element.addEventListener("click", async ({ detail: clicks }) => {
    if (element.hasAttribute("aria-busy") || (clicks > 1 && !repeats) || isTooSoon(element, repeats)) return;
    set(element, { "aria-busy": "true" });
    try {
      await action();
    } finally {
      set(element, { "aria-busy": null });
    }
  });
  return element;
}

/** A button that opens a list of further buttons. @param {string} label @param {Child[]} items @param {ButtonOptions} options */
export function menu(label, items, options = { icon: "more", iconOnly: true, look: "quiet" }) {
  const list = h("div", { class: "menu", popover: "auto" }, items);
  list.addEventListener("click", () => list.hidePopover());
  const opener = button(label, () => {}, options);
  opener.popoverTargetElement = list;
  list.addEventListener("toggle", () => {
    const isOpen = list.matches(":popover-open");
    const { right, top, bottom } = opener.getBoundingClientRect();
    const fitsBelow = bottom + list.offsetHeight + 8 < innerHeight;
    styled(list, {
      left: `${scrollX + Math.max(8, right - list.offsetWidth)}px`,
      top: `${scrollY + (fitsBelow ? bottom + 4 : Math.max(4, top - 4 - list.offsetHeight))}px`,
      opacity: Number(isOpen),
    });
  });
  return div("", opener, list);
}

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => void} [changed] */
export function checkbox(label, checked, changed) {
  const box = h("input", { type: "checkbox", checked });
  box.addEventListener("change", () => changed?.(box.checked));
  return Object.assign(h("label", { class: "tick" }, box, label), { box });
}

/**
 * A form whose action runs once at a time, and not while what it is about is being replaced.
 * @param {string} classes @param {() => unknown} action @param {(Child | Child[])[]} children
 */
export function formOf(classes, action, ...children) {
  let isRunning = false;
  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (isRunning || isTooSoon(form)) return;
    isRunning = true;
    try {
      await action();
    } finally {
      isRunning = false;
    }
  }
  const form = h("form", { class: classes }, ...children);
  form.addEventListener("submit", onsubmit);
  return form;
}

/** @param {string} label @param {{href: string, text: Child | Child[], current: boolean}[]} links */
export const tabs = (label, links) =>
  h(
    "nav",
    { class: "tabs", "aria-label": label },
    links.map(({ href, text, current }) => h("a", { href, "aria-current": current && "page" }, text)),
  );

/** A part that opens on a click, and stays as it was left. @param {string} title @param {Child[]} content */
export function folded(title, ...content) {
  const state = remembered(`folded ${title}`, { open: false });
  const details = h("details", { open: state.open }, h("summary", {}, title), div("stack", content));
  details.addEventListener("toggle", () => {
    if (details.open && !state.open) details.querySelector("input")?.focus();
    state.open = details.open;
  });
  return details;
}

/** @param {string} title @param {(Child | Child[])[]} content */
export const card = (title, ...content) =>
  div("card stack", h("h2", { class: "eyebrow" }, title), ...content);

/** A field that narrows a list while it is typed in. @param {string} label @param {string} value @param {(text: string) => void} changed */
export function finder(label, value, changed) {
  const oninput = afterTyping(() => input.isConnected && changed(input.value.trim()));
  const input = h("input", {
    type: "search",
    class: "finder",
    value,
    placeholder: label,
    "aria-label": label,
    oninput,
  });
  return input;
}

/**
 * @param {string} label
 * @param {boolean} on
 * @param {(on: boolean) => void} changed
 * @param {IconName} [picture]
 */
export function toggle(label, on, changed, picture) {
  const flip = () => {
    on = !on;
    element.ariaPressed = String(on);
    changed(on);
  };
  const element = set(button(label, flip, { icon: picture, repeats: true }), { "aria-pressed": String(on) });
  return element;
}

/**
 * Buttons of which one is pressed.
 * @template {string} Value
 * @param {string} label @param {Record<Value, Child | Child[]>} options
 * @param {string} chosen @param {(value: Value) => void} changed
 */
export function segments(label, options, chosen, changed, look = "segments") {
  const buttons = /** @type {Value[]} */ (Object.keys(options)).map((value) => {
    /** @param {MouseEvent} event */
    const onclick = (event) => {
      for (const each of buttons) each.ariaPressed = String(each === event.currentTarget);
      changed(value);
    };
    return h("button", { type: "button", "aria-pressed": String(value === chosen), onclick }, options[value]);
  });
  return h("div", { class: look, role: "group", "aria-label": label }, buttons);
}

/**
 * @param {Record<string, string>} options
 * @param {string} chosen
 * @param {(value: string) => void} [changed]
 */
export function select(options, chosen, changed) {
  const choices = Object.entries(options).map(([value, text]) =>
    h("option", { value, selected: value === chosen }, text),
  );
  const element = h("select", {}, choices);
  element.addEventListener("change", () => changed?.(element.value));
  return element;
}

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

/** A listener that runs once the typing has paused. @param {() => void} action */
export function afterTyping(action, milliseconds = 200) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

/** @param {number} share 0 to 1 */
export const bar = (share) => div("bar", styled(h("div"), { width: `${100 * share}%` }));

/** @param {string} title @param {Child} lead @param {Child[]} actions */
export function pageHead(title, lead, ...actions) {
  return h(
    "header",
    { class: "page-head" },
    div("grow", h("h1", {}, title), lead && h("p", {}, lead)),
    div("row", actions),
  );
}

/** The first cell of a row heads it. @param {string[]} headings @param {Child[][]} rows */
export function table(headings, rows) {
  return h(
    "table",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        headings.map((heading) => h("th", { scope: "col" }, heading)),
      ),
    ),
    h(
      "tbody",
      {},
      rows.map(([head, ...cells]) =>
        h(
          "tr",
          {},
          h("th", { scope: "row" }, head),
          cells.map((cell) => h("td", {}, cell)),
        ),
      ),
    ),
  );
}
