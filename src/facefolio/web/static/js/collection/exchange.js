/** Names and records in and out. */

import { field } from "../lib/controls.js";
import { div, h } from "../lib/dom.js";
import { ask, load } from "../lib/feedback.js";
import { download, form, post } from "../lib/http.js";
import { byStatus, counted, tally } from "../lib/words.js";
import { problemList, report } from "../parts/adding.js";
import { chooseFiles } from "../parts/files.js";
import { decided } from "../parts/naming.js";
import { checkSize } from "../parts/subject.js";

/** @import { FileOutcome, Outcome } from "../lib/types.js" */

/** A rehearsal comes first, and again whenever a setting changes. */
export async function askImport() {
  const [file] = await chooseFiles({ accept: ".csv,.tsv,.txt,.xlsx,.xls,.ods,.ged,.gdz" });
  if (!file) return;
  const preview = div("stack");
  const rehearse = () =>
    load(preview, "Reading the file…", async () => {
      const rows = await run(true);
      const problems = rows
        .filter(({ reason }) => reason)
        .map(({ row, person, reason }) => ({ label: person ?? `Row ${row}`, reason }));
      const created = rows.flatMap(({ file, created }) => created.map((label) => ({ label, reason: file })));
      return [
        h("p", {}, `A trial run of ${counted(rows.length, "row")}: ${tally(byStatus(rows))}.`),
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
  const columns = h("textarea", { rows: 2, placeholder: "Image=file\nSitter=person", onchange: rehearse });
  const [sheet, encoding] = ["The first", "Automatic"].map((placeholder) =>
    h("input", { placeholder, onchange: rehearse }),
  );

  /**
   * @param {boolean} dry_run
   * @returns {Promise<(Outcome & {row: number, file: string, person: string | null, created: string[]})[]>}
   */
  const run = (dry_run) =>
    post(
      "/import",
      form({
        file: checkSize(file),
        columns: columns.value.split("\n"),
        sheet: sheet.value,
        encoding: encoding.value,
        dry_run,
      }),
    );
  const settings = h(
    "details",
    {},
    h("summary", {}, "Other headers, sheet or encoding"),
    div(
      "stack",
      field("What your headers mean", columns),
      div("pair", field("Sheet", sheet), field("Encoding", encoding)),
    ),
  );
  const rows = await ask({
    title: `Import ${file.name}`,
    body: [
      h(
        "p",
        { class: "soft" },
        /\.(ged|gdz)$/i.test(file.name)
          ? "Everyone in the tree is added, with their dates, relatives and pictures. What you have typed stays."
          : "A column “file” says which photo a row is about, and “person” who is in it. All other columns become fields.",
      ),
      rehearse(),
      settings,
    ],
    confirm: "Import",
    submit: () => run(false),
  });
  if (rows) await decided(`Imported: ${tally(byStatus(rows))}.`);
}

const FORMATS = {
  csv: [
    "A spreadsheet (CSV)",
    "One row for each face, with its name and record. It can be edited and imported again.",
  ],
  xmp: [
    "Sidecars (XMP)",
    "Writes confirmed names into small files beside your photos, for digiKam and the like.",
  ],
  archive: ["An archive", "A lossless copy of the whole gallery, for safe keeping or for moving it."],
};

export async function askExport() {
  let format = "csv";
  const choices = Object.entries(FORMATS).map(([value, [title, text]]) => {
    const radio = h("input", {
      type: "radio",
      name: "format",
      checked: value === format,
      onchange: () => (format = value),
    });
    return h(
      "label",
      { class: "choice" },
      radio,
      h("span", {}, h("strong", {}, title), h("span", { class: "soft small" }, text)),
    );
  });
  /** @type {FileOutcome[] | undefined} */
  const sidecars = await ask({
    title: "Export",
    body: choices,
    confirm: "Export",
    submit: () => (format === "xmp" ? post("/export/xmp") : download(`/export/${format}`)),
  });
  if (sidecars)
    report(
      `Sidecars: ${tally(byStatus(sidecars)) || "there is no confirmed name to write"}.`,
      sidecars.filter(({ reason }) => reason),
    );
}
