/** Asking for a face: from a file, the camera, or the collection. */

import { afterTyping } from "../lib/controls.js";
import { div, h } from "../lib/dom.js";
import { load } from "../lib/feedback.js";
import { get } from "../lib/http.js";
import { status } from "../lib/status.js";
import { fileName } from "../lib/words.js";
import { acceptFiles, dropzone } from "./files.js";
import { thumbnail } from "./records.js";

const OFFERED = 12;

/** @param {(subject: import("./subject.js").Subject) => void} chosen @param {boolean} takesPastes */
export function facePrompt(chosen, takesPastes) {
  const offers = div("offers");
  const offer = () =>
    load(offers, "Looking…", async (signal) => {
      /** @type {import("../lib/types.js").Face[]} */
      const faces = await get("/faces", { text: input.value, limit: OFFERED }, signal);
      if (!faces.length) return h("p", { class: "soft" }, "Nobody fits.");
      return faces.map(({ id, person, path }) =>
        h(
          "button",
          { type: "button", title: person ?? fileName(path), onclick: () => chosen({ faceId: id }) },
          thumbnail(id, person ?? fileName(path)),
        ),
      );
    });
  const input = h("input", {
    type: "search",
    placeholder: "Or find a face in the collection",
    "aria-label": "Find a face in the collection",
    oninput: afterTyping(offer),
  });
  return acceptFiles(
    div(
      "card columns",
      dropzone((file) => chosen({ file })),
      status.totals.faces > 0 && div("stack", input, offer()),
    ),
    ([file]) => chosen({ file }),
    takesPastes,
  );
}
