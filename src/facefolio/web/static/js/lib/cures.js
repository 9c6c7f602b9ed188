/** The gallery words its cures for the command line. Here they become cures that work on the page. */

/** @type {[RegExp, string][]} */
const CURES = [
  [/see `facefolio name --conflicts`/g, "see Conflicts in Review"],
  [/; `add --bring-back` adds it again/g, ""],
  [/Run `facefolio add` on it first, or give the photo's id/g, "Press Add, then Look for new photos"],
  [/\b(?:[Rr]un `facefolio add` on it|`add` its folder again)/g, "press Add, then Look for new photos"],
  [/`facefolio edit --photo [^`]*--rescan-of[^`]*`/g, "see Rescans in Review"],
  [/facefolio name '#\d+' --merge-into '#\d+'/g, "see Family tree in Review"],
  [/until `facefolio forget --missing`/g, "until you forget them under Photos"],
  [/`export --format xmp`/g, "export of sidecars"],
  [/`facefolio import` restores it into a new gallery/g, "It can only be restored into a new gallery"],
  [/--column (?:'([^']*)'|([^\s,]*[^\s,.]))/g, "“$1$2” under What your headers mean"],
  [/(?:with )?--column\b/g, "under What your headers mean"],
  [/--encoding ([\w-]*\d[\w-]*|mac\w+)/g, "the encoding $1"],
  [/--encoding\b/g, "the Encoding setting"],
  [/give --base-url/g, "export it again and say where it will be on the web"],
  [/--sheet\b/g, "The Sheet setting"],
  [/Write FIELD=VALUE, as in .*1870\./g, "Take it away, and choose a field under Only where."],
  [/needs a field name, as in place=Boston/g, "needs a name under New field"],
  [/, as in \w+=long face/g, ", such as “long face”"],
  [/cut_2=2 is an ear(.*): cut_1=0/g, "This is an ear$1"],
  [/ or with `facefolio edit --person`/g, " or with Edit on their page"],
  [/the next `add` or search/g, "the next search"],
  [/, put its files in a folder .*FACEFOLIO_PACK=base to do without it/g, " when this machine is online"],
  [/Nothing has the id \d+, so the list cannot go on after it/g, "The list has changed. Open it again"],
  [/Give the id, as in '#\d+'/g, "Choose one from the list"],
  [/ \(face \d+\)|(?<=face\(s\)), such as \d+,/g, ""],
  [
    /(?:There is|The gallery has) no (face|photo|person)(?: with the id)? \d+/g,
    "That $1 is no longer in the collection",
  ],
  [/Face \d+ is already/g, "A face is already"],
  [/\bFace \d+/g, "This face"],
  [/(?<=Say which person it is)\./g, " with “Accept as…”, or decline it."],
  [/Proposal \d+/g, "This answer"],
  [/`add` or `forget`/g, "adding or forgetting"],
  [/ Use the command line for larger files\./g, ""],
  // The names of columns and fields are no commands.
  [/`(?!(?:add|forget|list|export|search)`)([\w.]+)`|(?<=(?:column|field) )`([^`]*)`/g, "“$1$2”"],
  // Any other clause that holds a command or a flag has no counterpart here.
  [/(?:[;,] |(?<=\. ))(?:[^.;,`]|\.\S)*(?:`[^`]*`|(?<=\s)--[a-z][\w-]*)(?:[^.;`]|\.\S|`[^`]*`)*/g, ""],
  [/\. \./g, "."],
];

/** @param {string} message */
export const forThePage = (message) =>
  CURES.reduce((text, [pattern, cure]) => text.replace(pattern, cure), message);

/** In place of a validator's "faces.0: Input should be…". @param {string} detail */
export function invalidValue(detail) {
  const name = detail.split(/[.:]/)[0].replace(/_id$/, "").replaceAll("_", " ");
  return `The value for “${name}” is missing or cannot be used. Check it, or open the page anew from the top.`;
}
