/** The ways a file gets into the page: chosen, dropped, pasted or taken with the camera. */

import { button } from "../lib/controls.js";
import { div, h, set } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { whileShown } from "../lib/navigation.js";
import { takePhoto } from "./camera.js";

/** @param {{multiple?: boolean, accept?: string}} options @returns {Promise<File[]>} */
export function chooseFiles(options = {}) {
  return new Promise((resolve) => {
    const input = h("input", { type: "file", ...options });
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

/**
 * A dropped file, or all that a dropped folder holds.
 * @param {FileSystemEntry} entry
 * @returns {Promise<File[]>}
 */
async function filesUnder(entry) {
  if (entry.isFile)
    return [
      await new Promise((resolve, reject) =>
        /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
      ),
    ];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return files;
    for (const inner of batch) if (!inner.name.startsWith(".")) files.push(...(await filesUnder(inner)));
  }
}

/** @param {DataTransferItem} item */
function filesOf(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  return entry?.isDirectory ? filesUnder(entry) : file ? [file] : [];
}

/**
 * Take the files that are dropped on an element, or pasted while it is on show.
 * @template {HTMLElement} E @param {E} target @param {(files: File[]) => unknown} received
 */
export function acceptFiles(target, received, pastes = true) {
  /** @param {DataTransfer | null} transfer */
  async function take(transfer) {
    target.classList.remove("dropping");
    const files = (await Promise.all([...(transfer?.items ?? [])].map(filesOf))).flat();
    if (files.length) await received(files);
  }
  if (pastes) whileShown(target, document, "paste", (event) => take(event.clipboardData));
  return set(target, {
    ondragover: () => target.classList.add("dropping"),
    ondragleave: () => target.classList.remove("dropping"),
    ondrop: (event) => take(event.dataTransfer),
  });
}

/**
 * A place that asks for one photo.
 * @param {(file: File) => unknown} received
 * @param {import("../lib/dom.js").Child[]} extras
 */
export function dropzone(received, ...extras) {
  /** @param {File | undefined} file */
  const take = (file) => file && received(file);
  return div(
    "dropzone",
    icon("photo"),
    h("p", {}, "Drop or paste a photo here"),
    button("Choose a photo", async () => take((await chooseFiles())[0]), { look: "primary" }),
    div(
      "row centred",
      button("Camera", async () => take(await takePhoto()), { icon: "camera" }),
      extras,
    ),
    h("p", { class: "soft small" }, "It is not kept unless you ask."),
  );
}
