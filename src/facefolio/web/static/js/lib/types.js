/** The server's records, as far as the page reads them. /api/openapi.json has them in full. */

/**
 * @typedef {[number, number]} XY
 * @typedef {[number, number, number, number]} Box
 * @typedef {{person: string, person_id: number, certainty?: string | null}} Mention
 *
 * @typedef {{
 *   id: number, photo_id: number, path: string, page: number, box: Box,
 *   person: string | null, person_id: number | null, provisional: boolean,
 *   profile: Record<string, string>, marks: string[], appears: Mention[], ruled_out: Mention[],
 *   source: string | null, decided_by: string | null, certainty: string | null, missing: boolean,
 *   statements: (Mention & {status: string, source: string | null, certainty: string | null})[],
 *   age: number | null, age_bounds: XY | null,
 * }} Face
 * @typedef {Mention & {aliases: string[], fields: Record<string, string>, faces: number, face_id: number |
 *   null, provisional: boolean, certainty: string | null, appears_in: number, relatives: (Mention & {relation: string, source: string | null})[], sources:
 *   Record<string, string>}} Person
 * @typedef {{photo_id: number, path: string, size: XY, pages: number, fields: Record<string, string>, faces:
 *   Face[], appears: Mention[], missing: boolean, drawing: boolean, former_faces: Face[],
 *   copies: number[], other_side: number[], rows: number[][], date_bounds: (number | null)[] | null,
 *   sources: Record<string, string>, page_fields: Record<number, Record<string, string> | undefined>}} Photo
 * @typedef {{group: number, faces: Face[], suggestions: Mention[], related: {group: number, reason: string}[]}} Group
 * @typedef {{id: number, path: string, person: string | null, person_id: number | null, claimed: string | null, source: string}}
 *   Conflict
 * @typedef {Mention & {photo_id: number, face_ids: number[], reason: string}} Doubt
 * @typedef {{step: number, action: string, decided_at: string, decided_by: string | null, faces: number,
 *   photos: number, people: Mention[], undone: boolean, edits: string[], further_edits: string[], source: string | null,
 *   certainty: string | null, named: Mention[], unnamed: Mention[], ruled_out: number,
 *   concerns: (Place & {ruled_out: boolean})[]}} Decision
 * @typedef {{photo_id: number, path: string, face_id: number | null}} Place
 * @typedef {Place & {status: string, source: string | null, certainty: string | null, decided_by: string | null,
 *   decided_at: string | null}} PersonStatement
 * @typedef {Mention & {face_id: number | null, photos: number}} Companion
 * @typedef {{name: string, where: string, faces: number, named: number}} Share
 * @typedef {{by_folder: Share[], by_decade: Share[]}} Coverage
 *
 * @typedef {Mention & {sure: boolean, likely: boolean, reasons: string[], through: number[]}} Suggestion
 * @typedef {Face & {suggestions: Suggestion[], forbidden: string | null}} SuggestedFace
 * @typedef {Mention & {face_id: number | null, sure: number, likely: number}} SuggestedPerson
 * @typedef {{person: string, person_id: number | null, face: number | null, status: string, reason: string,
 *   certainty: string | null}} CaptionName
 * @typedef {{id: number, face: Face, name: string | null, certainty: string | null, remark: string | null,
 *   answered_by: string | null, received_at: string, people: Mention[], shown_with: Face[]}} Proposal
 * @typedef {{faces: number, photos: string[], kept_photos: string[], beyond_reach: string,
 *   spelling_paths: string[], texts: {record: string, before: string, after: string}[]}} Forgotten
 *
 * @typedef {"strong" | "ambiguous" | "weak" | "no_face"} Verdict
 * @typedef {Face & {rank: number, score: number, chance: number | null, summary: string, more: number[],
 *   strong: boolean, forbidden: string | null, resembles: Mention | null}} Candidate
 * @typedef {{
 *   verdict: Verdict, summary: string, caution: string | null, searched: number, extrapolated: boolean,
 *   methods: string[], where: string[], text: string | null, gallery_size: number,
 *   candidates: Candidate[], same_picture: Face[], ruled_out: Face[], understood: {text: string, meaning:
 *   string}[],
 *   screening: {p: number, kept: number} | null,
 * }} SearchResult
 * @typedef {{method: string, score: number, summary: string, parts: Record<string, number>, unit: string}}
 *   Evidence
 * @typedef {{verdict: Verdict, summary: string, caution: string | null, warnings: string[], methods:
 *   string[], evidence: Evidence[], chance_in_words: string | null}} Comparison
 * @typedef {{name: string, values: {value: string, faces: number}[]}} Spread
 * @typedef {{about: string, text: string, answers: {text: string, where: string, favoured: number}[]}} Question
 * @typedef {{faces: number, photos: number, people: number, fields: Spread[], traits: Spread[], question:
 *   Question | null}} Statistics
 *
 * @typedef {{box: Box, page: number, main: boolean, points: Record<string, XY>, entered: boolean, traits: Record<string,
 *   string | null>, curves: Record<string, XY[]>}} FoundFace
 * @typedef {{face: FoundFace, to_picture: number[], crop: string}} Portrait
 * @typedef {{points: Record<string, XY>, lines: Record<string, XY[]>, guides: Record<string, XY[]>,
 *   measurements: Record<string, number>}} Figure
 *
 * @typedef {{status: string, reason: string | null}} Outcome
 * @typedef {Outcome & {path: string, photo_id?: number | null}} FileOutcome
 * @typedef {Outcome & {row: number, file: string, person: string | null, created: string[]}} Imported
 * @typedef {{state: string, started: number, task: string, done: number, total: number, files: Record<string, number>,
 *   failures: FileOutcome[], remarks: FileOutcome[], notes: string[]}} Adding
 * @typedef {{people: number, photos: number, faces: number, unnamed: number, conflicts: number}} Totals
 * @typedef {{totals: Totals, last_step: number | null, adding: Adding | null, methods: string[], max_upload:
 *   number, sample: boolean}} Status
 */

export {};
