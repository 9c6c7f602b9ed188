/** Buttons, switches and labelled fields. */

import { div, h, set, styled } from "./dom.js";
import { icon } from "./icons.js";

/** @import { Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */

/**
 * A button that ignores presses while its action runs. What the action throws is shown as a notice.
 * @param {string} label @param {() => unknown} action
 * @param {{icon?: IconName, look?: string, key?: string, iconOnly?: boolean, disabled?: boolean}} options
 */
export function button(label, action, { icon: picture, look, key, iconOnly, disabled } = {}) {
  const element = h(
    "button",
    {
      type: "button",
      class: look,
      disabled,
      "aria-keyshortcuts": key,
      "aria-label": iconOnly && label,
      title: iconOnly && label,
    },
    picture && icon(picture),
    !iconOnly && label,
    key && h("kbd", { "aria-hidden": "true" }, key),
  );
  element.addEventListener("click", async () => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await action();
    } finally {
      element.ariaBusy = null;
    }
  });
  return element;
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
  const element = set(button(label, flip, { icon: picture }), { "aria-pressed": String(on) });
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
export function afterTyping(action) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, 200);
  };
}

/** @param {number} share 0 to 1 */
export const bar = (share) => div("bar", styled(h("div"), { width: `${100 * share}%` }));

/** @param {string} title @param {Child} lead @param {Child[]} actions */
export function pageHead(title, lead, ...actions) {
  return h(
    "header",
    { class: "page-head" },
    h("div", {}, h("h1", {}, title), lead && h("p", {}, lead)),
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
