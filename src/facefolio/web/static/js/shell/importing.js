/** Importing a sheet, a family tree, or the answers to questions. */

import { afterTyping, button, field } from "../lib/controls.js";
import { div, h } from "../lib/dom.js";
import { ask, load, notify } from "../lib/feedback.js";
import { form, post } from "../lib/http.js";
import { byStatus, counted, fileName, tally } from "../lib/words.js";
import { decide } from "../parts/deciding.js";
import { chooseFiles } from "../parts/files.js";
import { problemList } from "../parts/outcomes.js";
import { checkSize } from "../parts/subject.js";

/** @import { Imported } from "../lib/types.js" */

/** @type {Record<string, {unit: [one: string, many?: string], endings: string[], lead: string}>} */
const KINDS = {
  sheet: {
    unit: ["row"],
    endings: [".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods"],
    lead: "A column “file” says which photo a row is about, and “person” who is in it. All other columns become fields.",
  },
  tree: {
    unit: ["person", "people"],
    endings: [".ged", ".gedcom", ".gdz"],
    lead: "Everyone in the tree is added, with their dates, relatives and pictures. What you have typed stays.",
  },
  answers: {
    unit: ["answer"],
    endings: [".json"],
    lead: "The answers wait in Review. They displace no name until you accept them.",
  },
};

/** @param {File} file */
const kindOf = ({ name }) =>
  Object.values(KINDS).find(({ endings }) => endings.some((ending) => name.toLowerCase().endsWith(ending)));

/** @param {File} file */
export const isImportable = (file) => Boolean(kindOf(file));

export async function chooseImport() {
  const accept = String(Object.values(KINDS).flatMap(({ endings }) => endings));
  await askImports(await chooseFiles({ accept, multiple: true }));
}

/** One after the other, until one is cancelled. The rest are then offered again. @param {File[]} files */
export async function askImports(files) {
  const [file, ...rest] = files;
  if (!file) return;
  if (await askImport(file)) await askImports(rest);
  else if (rest.length) notify("That file was not imported.", { lasting: true, action: importButton(rest) });
}

/** @param {File[]} files */
export function importButton(files) {
  const what = files.length > 1 ? `${files.length} files` : fileName(files[0].name);
  return button(`Import ${what}`, () => askImports(files), { look: "quiet" });
}

/** A trial run comes first, and again whenever a setting changes. @param {File} file */
function askImport(file) {
  const [kind, preview] = [kindOf(file) ?? KINDS.sheet, div("stack")];
  /** @param {boolean} isAllowed */
  const allow = (isAllowed) =>
    preview.closest("form")?.querySelector("footer .primary")?.toggleAttribute("disabled", !isAllowed);
  const rehearse = () =>
    load(preview, "Reading the file…", async (superseded) => {
      allow(false);
      /** @type {Imported[]} */
      const rows = await post("/import", request(true));
      if (!superseded.aborted) allow(true);
      const problems = rows
        .filter(({ reason }) => reason)
        .map(({ row, person, reason }) => ({ label: person ?? `Row ${row}`, reason }));
      const created = rows.flatMap(({ file, created }) => created.map((label) => ({ label, reason: file })));
      return [
        h("p", {}, `A trial run of ${counted(rows.length, ...kind.unit)}: ${tally(byStatus(rows))}.`),
        problemList(problems),
        created.length > 0 &&
          h(
            "details",
            {},
            h("summary", {}, `It would create ${counted(created.length, "person", "people")}`),
            problemList(created),
          ),
      ];
    });
  const columns = h("textarea", {
    rows: 2,
    placeholder: "Image=file\nSitter=person",
    oninput: afterTyping(rehearse, 700),
  });
  const [sheet, encoding] = ["The first", "Automatic"].map((placeholder) =>
    h("input", { placeholder, oninput: afterTyping(rehearse, 700) }),
  );

  /** @param {boolean} dry_run */
  const request = (dry_run) =>
    form({
      file: checkSize(file),
      columns: columns.value.split("\n"),
      sheet: sheet.value,
      encoding: encoding.value,
      dry_run,
    });
  const isSheet = kind === KINDS.sheet;
  const settings = h(
    "details",
    {},
    h("summary", {}, isSheet ? "Other headers, sheet or encoding" : "Another encoding"),
    div(
      "stack",
      isSheet && field("What your headers mean", columns),
      div("pair", isSheet && field("Sheet", sheet), field("Encoding", encoding)),
    ),
  );
  const asked = ask({
    title: `Import ${fileName(file.name)}`,
    body: [h("p", { class: "soft" }, kind.lead), preview, kind !== KINDS.answers && settings],
    confirm: "Import",
    submit: () =>
      decide(async (write) => `Imported: ${tally(byStatus(await write("/import", request(false))))}.`),
  });
  rehearse();
  return asked;
}
