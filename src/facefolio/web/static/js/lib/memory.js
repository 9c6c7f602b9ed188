/** What this tab remembers across Back and a reload: places in lists, selections and typed text. */

const MOST_KEPT = 200;

/** @type {Map<string, object>} The most recently used comes last. */
const states = new Map(JSON.parse(sessionStorage.getItem("states") ?? "[]"));

addEventListener("pagehide", () =>
  sessionStorage.setItem("states", JSON.stringify([...states].slice(-MOST_KEPT))),
);

/**
 * The object that is kept under a key. Whatever is put into it is remembered, if JSON can hold it.
 * @template {object} State @param {string} key @param {State} initial @returns {State}
 */
export function remembered(key, initial) {
  const state = /** @type {State} */ (states.get(key) ?? initial);
  states.delete(key);
  states.set(key, state);
  return state;
}

/** For when someone is erased, whose name may have been typed. */
export const forgetEverything = () => states.clear();

/**
 * Keep what is typed into a field, until `clearDraft`.
 * @template {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field
 * @param {string} key @param {Field} field
 */
export function drafted(key, field) {
  const draft = () => remembered(`draft ${key}`, /** @type {{text?: string}} */ ({}));
  field.value = draft().text ?? field.value;
  field.addEventListener("input", () => (draft().text = field.value));
  return field;
}

/** @param {string} key */
export const clearDraft = (key) => void states.delete(`draft ${key}`);

/** Empty a field, and give what makes its text the draft again. @param {string} key @param {{value: string}} field */
export function emptied(key, field) {
  const text = field.value;
  field.value = "";
  clearDraft(key);
  return () => void (remembered(`draft ${key}`, { text }).text = text);
}

const TYPED_IN = "input:not([type=checkbox], [type=radio]), textarea, select";

/**
 * Keep what is typed into a dialog until `clearDraft`, and put back what was kept. A field is known by its label.
 * @param {string} key @param {HTMLDialogElement} form
 */
export function draftedForm(key, form) {
  /** @typedef {{label: string, at: number, text: string, before: string}} Typed */
  const draft = () => remembered(`draft ${key}`, { typed: /** @type {Typed[]} */ ([]) });
  const fields = () => /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll(TYPED_IN)]);
  const labelOf = (/** @type {HTMLInputElement} */ field) => field.labels?.[0]?.firstChild?.textContent ?? "";
  const labelled = (/** @type {string} */ label) => fields().filter((field) => labelOf(field) === label);
  const opened = new Map(fields().map((field) => [field, field.value]));
  const { typed } = draft();
  /** @type {string[]} The fields whose own value, which the draft hides, has changed since it was typed. */
  const hidden = [];
  for (const { label, at, text, before } of typed) {
    const extender = /** @type {HTMLElement | null} */ (form.querySelector("[data-extends]"));
    for (let tries = at + 1; tries && !labelled(label)[at]; tries--)
      extender?.dispatchEvent(new Event("extend"));
    const field = labelled(label)[at];
    if (!field || field.value === text) continue;
    if (field.value !== before) hidden.push(`${label} is now ${field.value ? `“${field.value}”` : "empty"}`);
    field.value = text;
    field.dispatchEvent(new Event("input"));
  }
  const keep = () => {
    draft().typed = fields()
      .map((field) => {
        const label = labelOf(field);
        return {
          label,
          at: labelled(label).indexOf(field),
          text: field.value,
          before: opened.get(field) ?? "",
        };
      })
      .filter(({ text, before }) => text !== before);
  };
  // A name that is picked from a list fires no "input".
  for (const type of ["input", "keydown", "click"]) form.addEventListener(type, () => form.open && keep());
  return { hidden, isEmpty: () => !draft().typed.length };
}
