/** Photos on their way into the collection: the server's pass over its folders, and uploads. */

import { button } from "../lib/controls.js";
import { div, fill, fixture, h, set } from "../lib/dom.js";
import { messageOf, notify } from "../lib/feedback.js";
import { form, get, post, remove } from "../lib/http.js";
import { remembered } from "../lib/memory.js";
import { isAdding, news, refreshStatus, status, uploads } from "../lib/status.js";
import { byStatus, counted, tally } from "../lib/words.js";
import { takePhoto } from "../parts/camera.js";
import { takeBack, undoButton } from "../parts/deciding.js";
import { chooseFiles, withPath } from "../parts/files.js";
import { report } from "../parts/outcomes.js";
import { checkSize } from "../parts/subject.js";
import { askImports, chooseImport, importButton, isImportable } from "./importing.js";

/** @import { FileOutcome } from "../lib/types.js" */

const COMPARED = 20; // Photos of a kept folder that are looked for in a dropped one.

/** How far an upload has come, so that a reload can say where it stopped. */
const unfinished = () => remembered("upload", { done: 0, total: 0 });

export const choosePhotos = async () => void upload(await chooseFiles({ multiple: true }));
export const chooseFolder = async () => void upload(await chooseFiles({ webkitdirectory: true }));

export const addButtons = () => [
  button("Photos", choosePhotos, { icon: "photo" }),
  button("A folder", chooseFolder, { icon: "folder" }),
  button("From the camera", () => takePhoto().then((file) => file && upload([file])), { icon: "camera" }),
  button("A sheet, a tree or answers", chooseImport, { icon: "upload" }),
  status.adding &&
    button("Look for new photos", () => post("/adding").then(() => refreshStatus()), { icon: "search" }),
];

/** What was dropped. @param {File[]} files */
export const addFiles = (files) =>
  files.every((file) => isImportable(file) && !file.name.includes("/")) ? askImports(files) : upload(files);

/** A strip under the masthead. @param {() => unknown} cancel */
function taskStrip(cancel) {
  const text = div("grow clipped");
  const meter = h("progress", { "aria-label": "Progress" });
  const strip = div("task", text, meter, button("Cancel", cancel, { look: "quiet" }));
  fixture("#activity").append(strip);
  return {
    /** @param {string} task @param {number} done @param {number} total */
    show(task, done, total) {
      fill(
        text,
        h("strong", {}, task),
        total > 0 && `  ${done.toLocaleString("en")} of ${total.toLocaleString("en")}`,
      );
      set(meter, { max: total || null, value: total ? done : null });
    },
    close: () => strip.remove(),
  };
}

export function showAdding() {
  /** @type {ReturnType<typeof taskStrip> | undefined} */
  let strip;
  news.addEventListener("status", () => {
    if (!status.adding) return;
    const { state, started, task, done, total, files, failures, remarks, notes } = status.adding;
    if (isAdding())
      return (strip ??= taskStrip(() => remove("/adding").then(() => refreshStatus()))).show(
        task,
        done,
        total,
      );
    strip = void strip?.close();
    if (localStorage.getItem("reported") === String(started)) return;
    localStorage.setItem("reported", String(started));
    const cure = files.added ? " There is no Undo for a served folder: Forget takes a photo out." : "";
    report(`Adding ${state}: ${tally(files) || "no photos"}.${cure}`, [...failures, ...remarks], notes);
  });

  addEventListener("beforeunload", (event) => uploads.running && event.preventDefault());
  const { done, total } = unfinished();
  if (total)
    notify(
      `The upload stopped after ${done} of ${counted(total, "file")}. ` +
        "Give the same files again: those that are in are passed over.",
      { lasting: true },
    );
  unfinished().total = 0;
}

/** @typedef {{image: File, sidecars: File[]}} Upload */

/** The files that `add` would read, each with its sidecars. @param {File[]} files */
async function uploadsAmong(files) {
  const byPath = new Map(files.map((file) => [file.name, file]));
  /** @type {Map<string, Record<string, string>>} */
  const chosen = new Map(Object.entries(await post("/photos/choose", { paths: [...byPath.keys()] })));
  const wanted = files
    .filter(({ name }) => chosen.has(name))
    .map((image) => ({
      image,
      sidecars: Object.entries(chosen.get(image.name) ?? {}).map(([name, path]) =>
        withPath(/** @type {File} */ (byPath.get(path)), name),
      ),
    }));
  const sidecars = new Set([...chosen.values()].flatMap(Object.values));
  return { wanted, passed: files.length - wanted.length - sidecars.size };
}

/** @param {File} file */
async function sha256Of(file) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await file.arrayBuffer()));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Where a folder's files go. It joins a kept folder of its name only if the two share a photo: sidecars and
 * backs are matched by file name, and would otherwise speak of another album's photos.
 * @param {string} folder @param {File[]} files
 */
async function prefixFor(folder, files) {
  for (let number = 1; ; number++) {
    const prefix = number > 1 ? `${folder} (${number})/` : "";
    /** @type {{photo_id: number, path: string}[]} */
    const kept = await get("/photos", { where: `folder=uploads/${prefix}${folder}`, limit: COMPARED });
    if (!kept.length) return prefix;
    for (const { photo_id, path } of kept) {
      const file = files.find(({ name }) => path.replaceAll("\\", "/").endsWith(`/${name}`));
      if (file && (await sha256Of(file)) === (await get(`/photos/${photo_id}/sha256`))) return prefix;
    }
  }
}

/** Named as they will be kept. Loose files that come with sidecars get a folder too. @param {Upload[]} photos */
async function keptApart(photos) {
  const isLoose = (/** @type {Upload} */ { image }) => !image.name.includes("/");
  /** @param {string} prefix @param {Upload} photo */
  const under = (prefix, photo) => ({ ...photo, image: withPath(photo.image, prefix + photo.image.name) });
  const needFolder = photos.some((photo) => isLoose(photo) && photo.sidecars.length);
  const named = photos.map((photo) => (needFolder && isLoose(photo) ? under("Files/", photo) : photo));
  const placed = [];
  for (const [folder, own] of Map.groupBy(named, (photo) =>
    isLoose(photo) ? "" : photo.image.name.split("/")[0],
  )) {
    const prefix =
      folder &&
      (await prefixFor(
        folder,
        own.map(({ image }) => image),
      ));
    placed.push(own.map((photo) => under(prefix, photo)));
  }
  return placed.flat();
}

/** @param {File[]} given */
async function upload(given) {
  if (!given.length) return;
  Object.assign(unfinished(), { done: 0, total: given.length }); // A reload may come before the first is sent.
  try {
    const { wanted, passed } = await uploadsAmong(given);
    const lists = wanted.map(({ image }) => image).filter(isImportable);
    const photos = await keptApart(wanted.filter(({ image }) => !isImportable(image)));
    await sendPhotos(photos, { lists, passed });
  } finally {
    unfinished().total = 0;
  }
}

/**
 * One by one, so that Cancel keeps what is finished.
 * @param {Upload[]} photos @param {{lists?: File[], passed?: number, bring_back?: boolean}} options
 */
async function sendPhotos(photos, { lists = [], passed = 0, bring_back = false }) {
  let isCancelled = false;
  const strip = taskStrip(() => (isCancelled = true));
  /** @type {FileOutcome[]} */
  const outcomes = [];
  uploads.running++;
  for (const { image: file, sidecars } of photos) {
    if (isCancelled) break;
    strip.show(`Adding ${file.name}`, outcomes.length, photos.length);
    Object.assign(unfinished(), { done: outcomes.length, total: photos.length });
    try {
      outcomes.push(await post("/photos", form({ image: checkSize(file), sidecars, bring_back })));
    } catch (error) {
      outcomes.push({ path: file.name, status: "failed", reason: messageOf(error) });
    }
  }
  uploads.running--;
  unfinished().total = 0;
  strip.close();
  await refreshStatus();
  const forgotten = photos.filter((_, index) => outcomes[index]?.reason?.startsWith("forgotten"));
  const added = outcomes.flatMap(({ status, photo_id }) =>
    status === "added" && photo_id ? [photo_id] : [],
  );
  const opening = isCancelled
    ? `Cancelled after ${counted(outcomes.length, "photo")}`
    : counted(photos.length, "photo");
  report(
    `${opening}: ${tally(byStatus(outcomes)) || "none added. A sidecar is read together with its photo"}.` +
      (passed ? ` Passed over ${counted(passed, "file")}, such as videos, previews and backups.` : ""),
    outcomes.filter((each) => each.reason && each.status !== "duplicate"),
    [],
    added.length > 0 && undoButton(() => takeBack(added), false),
    forgotten.length > 0 &&
      button("Add the forgotten ones again", () => sendPhotos(forgotten, { bring_back: true }), {
        look: "quiet",
      }),
    lists.length > 0 && importButton(lists),
  );
}
