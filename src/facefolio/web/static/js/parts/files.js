/** The ways a file gets into the page: chosen, dropped, pasted or taken with the camera. */

import { button } from "../lib/controls.js";
import { div, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { takePhoto } from "./camera.js";

/** A file from a folder is named by its path, from that folder down. @param {File} file @param {string} path */
export const withPath = (file, path) => (path ? new File([file], path, file) : file);

/**
 * @param {{multiple?: boolean, accept?: string, webkitdirectory?: boolean}} options
 * @returns {Promise<File[]>}
 */
export function chooseFiles(options = {}) {
  return new Promise((resolve) => {
    const input = h("input", { type: "file", ...options });
    input.onchange = input.oncancel = () =>
      resolve([...(input.files ?? [])].map((file) => withPath(file, file.webkitRelativePath)));
    input.click();
  });
}

/** All that a dropped folder holds. @param {FileSystemEntry} entry @returns {Promise<File[]>} */
async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [withPath(file, entry.fullPath.slice(1))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return files;
    for (const inner of batch) files.push(...(await filesUnder(inner)));
  }
}

/** @param {DataTransferItem} item */
function filesOf(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  return entry?.isDirectory ? filesUnder(entry) : file ? [file] : [];
}

/** @type {WeakMap<Element, (file: File) => unknown>} */
const takers = new WeakMap();

/**
 * While this element is on show, a single picture that is dropped or pasted goes to it.
 * @template {HTMLElement} E @param {E} element @param {(file: File) => unknown} received
 */
export function takesAPicture(element, received) {
  takers.set(element, received);
  element.classList.add("taker");
  return element;
}

/**
 * The whole window takes drops.
 * @param {(files: File[]) => unknown} otherwise for what no element takes @param {(file: File) => boolean} isNoPicture
 */
export function listenForFiles(otherwise, isNoPicture) {
  /** @param {boolean} on */
  const highlight = (on) => document.body.classList.toggle("dropping", on);

  /** @param {Event} event @param {DataTransfer | null} transfer */
  async function take({ target }, transfer) {
    const taker = (target instanceof Element && target.closest(".taker")) || document.querySelector(".taker");
    const files = (await Promise.all([...(transfer?.items ?? [])].map(filesOf))).flat();
    if (!files.length || document.querySelector("dialog")) return;
    await (taker && files.length === 1 && !files[0].name.includes("/") && !isNoPicture(files[0])
      ? takers.get(taker)?.(files[0])
      : otherwise(files));
  }
  addEventListener(
    "dragstart",
    (event) => event.target instanceof HTMLImageElement && event.preventDefault(),
  );
  addEventListener(
    "dragover",
    (event) => highlight(Boolean(event.dataTransfer?.types.includes("Files"))) && event.preventDefault(),
  );
  addEventListener("dragleave", (event) => event.relatedTarget || highlight(false));
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    highlight(false);
    take(event, event.dataTransfer);
  });
  // Cells copied from a spreadsheet come with a picture of themselves.
  addEventListener(
    "paste",
    (event) => event.clipboardData?.types.includes("text/plain") || take(event, event.clipboardData),
  );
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
