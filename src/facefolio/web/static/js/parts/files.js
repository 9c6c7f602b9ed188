/** The ways a file gets into the page: chosen, dropped, pasted or taken with the camera. */

import { button } from "../lib/controls.js";
import { div, h, set } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { takePhoto } from "./camera.js";

/** @param {{multiple?: boolean, accept?: string}} options @returns {Promise<File[]>} */
export function chooseFiles(options = {}) {
  return new Promise((resolve) => {
    const input = h("input", { type: "file", ...options });
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

/** @template {HTMLElement} E @param {E} target @param {(files: File[]) => unknown} received */
export function acceptDrops(target, received) {
  return set(target, {
    ondragover: () => target.classList.add("dropping"),
    ondragleave: () => target.classList.remove("dropping"),
    ondrop: (/** @type {DragEvent} */ event) => {
      target.classList.remove("dropping");
      if (event.dataTransfer?.files.length) received([...event.dataTransfer.files]);
    },
  });
}

/** @param {(files: File[]) => unknown} received @param {AbortSignal} signal */
export function acceptPastes(received, signal) {
  document.addEventListener("paste", ({ clipboardData }) => clipboardData?.files.length && received([...clipboardData.files]), { signal });
}

/** A place that asks for one photo. @param {(file: File) => unknown} received @param {import("../lib/dom.js").Child[]} extras */
export function dropzone(received, ...extras) {
  /** @param {File | undefined} file */
  const take = (file) => file && received(file);
  return div(
    "dropzone",
    icon("photo"),
    h("p", {}, "Drop or paste a photo here"),
    div(
      "row centred",
      button("Choose a photo", async () => take((await chooseFiles())[0]), { look: "primary" }),
      button("Camera", async () => take(await takePhoto()), { icon: "camera" }),
      extras,
    ),
    h("p", { class: "soft small" }, "It is not kept unless you ask."),
  );
}
