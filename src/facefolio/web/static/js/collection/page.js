import { button, pageHead } from "../lib/controls.js";
import { div, fill, h } from "../lib/dom.js";
import { emptyState } from "../lib/feedback.js";
import { address, redraw, whileShown } from "../lib/navigation.js";
import { news, refreshStatus, status } from "../lib/status.js";
import { counted, dotted } from "../lib/words.js";
import { photosAreComing, rescan, upload } from "../parts/adding.js";
import { takePhoto } from "../parts/camera.js";
import { acceptFiles, chooseFiles } from "../parts/files.js";
import { conflictsTab, historyTab } from "./decisions.js";
import { askExport, askImport } from "./exchange.js";
import { groupsTab } from "./groups.js";
import { peopleTab, photosTab, unnamedTab } from "./lists.js";
import { personPage } from "./person.js";
import { photoPage } from "./photo.js";

/** @type {Record<string, [title: string, content: () => HTMLElement]>} */
const TABS = {
  people: ["People", peopleTab],
  photos: ["Photos", photosTab],
  groups: ["Unnamed groups", groupsTab],
  unnamed: ["Unnamed faces", unnamedTab],
  history: ["History", historyTab],
  conflicts: ["Conflicts", conflictsTab],
};

/** At `collection/TAB`, `collection/people/ID` or `collection/photos/ID/PAGE`. */
export async function collectionPage(asked = "", id = "", page = "1") {
  if (id) return asked === "people" ? personPage(Number(id)) : photoPage(Number(id), Number(page));
  await refreshStatus();
  const { people, photos, conflicts } = status.totals;
  const tab = Object.hasOwn(TABS, asked) ? asked : people ? "people" : "photos";
  const totals = h("span", {}, summary());
  const content = photos ? TABS[tab][1]() : invitation();

  // New photos show by themselves, unless that would move what the user is working on.
  function catchUp() {
    fill(totals, summary());
    const undisturbed =
      !scrollY &&
      !document.querySelector("dialog, .tile[aria-pressed=true]") &&
      !content.contains(document.activeElement);
    if (undisturbed && (!photos || !photosAreComing())) redraw();
  }
  whileShown(content, news, "change", catchUp);

  const links = Object.entries(TABS)
    .filter(([name]) => name !== "conflicts" || conflicts || name === tab)
    .map(([name, [title]]) =>
      h("a", { href: address("collection", name), "aria-current": name === tab && "page" }, title),
    );
  const head = pageHead(
    "Collection",
    totals,
    status.adding && button("Look for new photos", rescan, { look: "quiet" }),
    button("Import", askImport, { look: "quiet", icon: "upload", disabled: !photos }),
    button("Export", askExport, { look: "quiet", icon: "download", disabled: !photos }),
    button("Camera", () => takePhoto().then((file) => file && upload([file])), { icon: "camera" }),
    addButton(),
  );
  return acceptFiles(
    div("page", head, photos > 0 && h("nav", { class: "tabs", "aria-label": "Collection" }, links), content),
    upload,
  );
}

function summary() {
  const { people, photos, faces, unnamed } = status.totals;
  return dotted(
    counted(people, "person", "people"),
    counted(photos, "photo"),
    counted(faces, "face"),
    unnamed > 0 && `${unnamed.toLocaleString("en")} unnamed`,
  );
}

const addButton = (label = "Add photos") =>
  button(label, async () => void upload(await chooseFiles({ multiple: true })), {
    icon: "plus",
    look: "primary",
  });

function invitation() {
  if (photosAreComing())
    return emptyState("photo", "Your photos are being added", "They appear here in a moment.");
  const text =
    "Drop photos or folders anywhere on this page. Faces are found in each, and names that other programs wrote into them are read. Nothing leaves this machine.";
  return emptyState("photo", "The collection is empty", text, addButton("Choose photos"));
}
