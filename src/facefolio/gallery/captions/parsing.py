"""The rows of a caption from the back, each with its list of names."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from facefolio.errors import WrongCall
from facefolio.gallery.captions import Entry
from facefolio.gallery.captions.appositions import Appositions
from facefolio.gallery.captions.hedges import spread_doubts
from facefolio.gallery.captions.labels import (
    BACK,
    DEPTH,
    FRONT,
    LABEL,
    LEFTWARDS,
    MIDDLE,
    Section,
    depth_of,
    has,
    has_a_name,
    has_direction,
    has_names_before_its_label,
    heads_people,
    row_name,
    sections_of,
)
from facefolio.gallery.captions.lists import GROUND, LOW, ListReader, is_list, is_names
from facefolio.gallery.captions.open_order import problem_in_labels, problem_in_unread, stated_problem
from facefolio.gallery.captions.prose import with_prose_as_list
from facefolio.gallery.captions.rewriting import (
    plain_text,
    spelled_out,
    with_plain_ranks,
    without_row_order,
)
from facefolio.gallery.names.lexicon import is_given_name, is_place, is_surname
from facefolio.gallery.names.name_evidence import Evidence, Setting, evidence_of
from facefolio.gallery.names.name_lists import sentences
from facefolio.gallery.names.name_words import (
    BRACKETS,
    OFTEN_NAMES,
    THINGS,
    masked,
    split_titles,
    word_key,
)
from facefolio.gallery.records.text import UNCLEAR

MOST_NAMES = 500


_ROWS_UNCLEAR = "It is not clear which of the caption's rows stands behind which. Give them from the back."
_LABELS_EITHER_SIDE = "It is not clear whether each row's names stand before its label or after it."
_RAISED_SEATS = r"\bstanding,? \(?(in |at )?(the )?front|\bon (the |a )?(wall|steps|stage)\b"
# A sender's greeting or a firm's stamp. Either can be shaped like "Lee, Ann".
_NO_LIST = (
    r"^\W*(?:love|regards|greetings|cheers|yours|always|ever|\w+(?:ful|ing|ere|ate|ial|nd)ly), \w+\W*$"
    r"|^\W*(?:yours \w+ly|\w+ly yours|(?:\w+ ){1,2}(?:wishes|regards)|(?:with|much|my) love), [^,;&]+$"
    r"|^\W*(?:[\w.'’-]+ ){1,3}(?:&|and) (?-i:Sons?|SONS?|Co|CO)\b(?!'|’| \w)"
)


@dataclass
class Row:
    label: str = ""
    entries: list[Entry] = field(default_factory=list)  # From the picture's left.
    depth: float | None = None  # From BACK to FRONT, if the label tells.
    number: int | None = None  # Of "row 2".
    is_leftwards: bool = False  # The caption has them from the right.


@dataclass
class Caption:
    rows: list[Row]  # From the back, unless `may_be_reversed`.
    unplaced: list[Entry]  # In the photo, but it is not said where.
    absent: list[Entry]
    gives_order: bool
    problem: str | None = None  # Why its order cannot be followed.
    may_be_reversed: bool = False  # "Row 1" is the front row to some, and the back row to others.
    is_bare: bool = False  # Names alone, with no word on rows or a direction.
    gives_sides: bool = False  # As "Ann Lee (right) and Bo Day" does.
    has_more_people: bool = False  # Besides its rows, in words that may be for a further row.
    passed_over: list[str] = field(default_factory=list)  # The texts that were not read as lists.

    @property
    def entries(self) -> list[Entry]:
        return [entry for row in self.rows for entry in row.entries]

    def fit(self, faces: int) -> bool:
        """Words that may be a place are passed over if the others are enough, or taken if a face is left.

        Returns whether each face then has a place.
        """
        unclear = [entry for entry in self.entries if entry.is_unclear]
        # What may be a name stays, since its face may have been missed.
        if (
            unclear
            and len(self.entries) - len(unclear) == faces > 0
            and not any(map(_may_be_a_name, unclear))
        ):
            self.passed_over += (entry.text or entry.name or "" for entry in unclear)
            for row in self.rows:
                # If one stands for a person after all, the later names have other faces.
                start = next((at for at, one in enumerate(row.entries) if one.is_unclear), len(row.entries))
                row.entries[start:] = (one.doubted() for one in row.entries[start:] if not one.is_unclear)
            self.rows = [row for row in self.rows if row.entries]
        elif self.gives_order:
            for row in self.rows:
                # If one is a place after all, a face is unlisted, and the names may belong further on.
                if any(one.is_unclear and _may_be_a_place(one) for one in row.entries):
                    row.entries = [*map(Entry.doubted, row.entries)]
                if len(self.entries) == faces and not self.is_bare:
                    row.entries = [*map(_as_unclear_name, row.entries)]
        return len(self.entries) == faces and not any(entry.is_uncounted for entry in self.entries)


def parse_caption(
    text: str,
    *,
    in_order: bool = False,
    faces: int | None = None,
    is_known: Callable[[str], bool] = Setting.is_known,
) -> Caption:
    """With `in_order`, a bare list of names runs from left to right.

    The number of `faces` settles whether words that may be a place, or may tell of a neighbour, are someone.
    """
    usual = _parse(text, in_order, faces, is_known, "repeated")
    if faces is None or usual.fit(faces):
        return usual
    other = _parse(text, in_order, faces, is_known, "plain" if len(usual.entries) < faces else "all")
    return other if other.fit(faces) else usual


def _parse(
    text: str, in_order: bool, faces: int | None, is_known: Callable[[str], bool], appositions: Appositions
) -> Caption:
    text, first_depth = without_row_order(plain_text(text))
    text, inferred, deed = with_prose_as_list(with_plain_ranks(spelled_out(text)))
    sections = list(sections_of(text))
    places = [label for kind, label, _ in sections if kind == "place"]
    unlabelled = LABEL.sub("", text)
    reader = ListReader(
        caseless=unlabelled.isupper() or (bool(places) and unlabelled.islower()),
        faces=faces,
        is_bare=not places,
        has_direction=any(map(has_direction, places)),
        setting=Setting(
            best=Evidence.NOBODY if places or in_order else Evidence.NAME,
            takes_a_word=bool(places),
            is_ordered=bool(places),
            is_known=is_known,
        ),
        appositions=appositions,
        problem=problem_in_labels(text, sections),
    )
    rows, rest = _labelled_rows(reader, text, sections)
    gives_order = any(entry.name for row in rows for entry in row.entries)
    if not gives_order:
        reader.unplaced += (entry for row in rows for entry in row.entries if entry.text)
        rows, rest, gives_order = _unlabelled_rows(reader, rest, in_order)

    asides = [one.words for one in rest if one.kind != "credit"]
    spread_doubts(text, bool(places), asides, [*(row.entries for row in rows), reader.unplaced])
    for row in rows:
        row.entries = [one.doubted() if one.name in inferred else one for one in row.entries]
    _tell_apart_by_titles(rows)
    in_rows = {entry.name for row in rows for entry in row.entries if entry.name}
    caption = Caption(
        rows,
        unplaced=[entry for entry in reader.unplaced if entry.name not in in_rows],
        absent=reader.absent,
        gives_order=gives_order,
        problem=stated_problem(text) or reader.problem,
        is_bare=not places,
        gives_sides=reader.gives_sides,
        has_more_people=bool(reader.unplaced) or any(map(_lists_people, rest)),
        passed_over=[*filter(None, (*(one.words for one in rest), deed))],
    )
    if len(caption.entries) + len(caption.unplaced) + len(caption.absent) > MOST_NAMES:
        raise WrongCall(f"A caption may list {MOST_NAMES} people.")
    if gives_order and not caption.problem:
        caption.problem = problem_in_unread(text, caption.passed_over)
    if len(rows) > 1:
        _put_back_row_first(caption, first_depth)
        # Those who sit may be above those who stand.
        caption.may_be_reversed |= has(_RAISED_SEATS, text) and all(row.depth != BACK for row in rows)
    elif first_depth is not None and not any(row.label for row in rows):
        caption.problem = "The names run from row to row. Put a semicolon where each row ends."
    return caption


def _labelled_rows(reader: ListReader, text: str, sections: list[Section]) -> tuple[list[Row], list[Section]]:
    """With what no list has taken, a sentence each."""
    places = [label for kind, label, _ in sections if kind == "place"]
    directions = [*filter(has_direction, places)]
    # A direction holds until another is given. One that stands by itself holds for all, even at the end.
    direction = directions[0] if len(directions) == 1 and not row_name(directions[0]) else ""
    rows, rest = list[Row](), list[Section]()
    for kind, label, following in sections:
        first, *others = sentences(following)  # What follows the names is a date, a place or a credit.
        # A full stop may stand for a comma, but "In front: Ann Lee. Bo Day, Cy Fox" may place only Ann.
        may_be_for_one = places == [label] and not directions and not is_list(first)
        more = [] if may_be_for_one else [*takewhile(is_names, others)]
        listed = ", ".join([first.rstrip(". \n"), *more]) if more else first
        left = others[len(more) :]
        if kind == "place":
            direction = label if label in directions else direction
            rows += _rows(reader, row_name(label), listed, has(LEFTWARDS, direction))
        elif kind == "absent":
            reader.absent += reader.names(listed)
        elif heads_people(label) and (places or not has(r"\((left|right)\)", listed)):
            reader.unplaced += reader.names(listed)
        else:
            rest.append(Section(kind, label, first))
            left = others
        rest += (Section(kind, "", sentence) for sentence in left)
    opening, last = sentences(sections[0].text)[-1], sentences(sections[-1].text)[0]
    if len(rows) == 1 and (rows[0].depth or 0) > MIDDLE and has("; ?$", opening) and is_list(opening):
        rows[:0] = _rows(reader, "standing", opening, has(LEFTWARDS, direction))  # "Ann, Bo; seated: Cy"
        rest = [one for one in rest if one.text != opening]
    elif any(one.text == opening for one in rest) and has_names_before_its_label(text):
        reader.problem = _LABELS_EITHER_SIDE
    if len(places) > 1 and not sections[-1].label and is_list(last) and is_names(last):
        reader.problem = _LABELS_EITHER_SIDE
    return rows, rest


def _unlabelled_rows(
    reader: ListReader, free: list[Section], in_order: bool
) -> tuple[list[Row], list[Section], bool]:
    """With what they leave of the `free` sentences, and whether they give an order."""
    lists = _free_lists(free)
    rest = [one for one in free if one not in lists]
    rows = [row for one in lists for row in _rows(reader, "", one.text, leftwards=False)]
    if len(lists) > 1:
        reader.problem = 'Give the rows in English, as "back row:" and "front row:".'
    else:
        rest += (one._replace(text="") for one in lists)
    if reader.gives_sides and len(rows) > 1:
        reader.problem = 'It is not clear for whom "left" or "right" is meant. Write "left to right:".'
    # A label that is not understood may be a direction or a row.
    is_plain = reader.is_bare and not (reader.met_prose or any(has(r"^\D", one.label) for one in lists))
    # With "and" it is a phrase, such as "Al and Ann Lee", which is written wherever they stand.
    is_phrase = len(rows) == 1 and any(has(" (and|&) ", masked(one.text)) for one in lists)
    if reader.gives_sides or (in_order and is_plain and not is_phrase):
        return rows, rest, True
    return [Row(entries=[replace(entry, unordered=0) for row in rows for entry in row.entries])], rest, False


def _lists_people(section: Section) -> bool:
    return (
        section.kind != "credit"
        and bool(section.label or is_list(section.text))
        and has_a_name(section.text, False)
    )


def _tell_apart_by_titles(rows: list[Row]) -> None:
    """Miss J. Lee and Mr. J. Lee keep theirs."""
    texts = defaultdict(set)
    for entry in (entry for row in rows for entry in row.entries if entry.name):
        texts[entry.name].add(" ".join(split_titles(entry.text)[0]))
    for row in rows:
        for at, entry in enumerate(row.entries):
            title = " ".join(split_titles(entry.text)[0])
            if title and len(texts[entry.name] - {""}) > 1 and entry.text.startswith(f"{title} {entry.name}"):
                row.entries[at] = replace(entry, name=f"{title} {entry.name}")


def _may_be_a_name(entry: Entry) -> bool:
    """As "Jones" and "Nobby" may be, and "Blackpool" is not."""
    if not re.fullmatch(r"[A-Z][\w'’-]+", entry.text):
        return bool(_as_unclear_name(entry).name) and not is_place(entry.text or entry.name or "")
    key = word_key(entry.text)
    is_name = is_surname(key) or is_given_name(key)
    return is_name or not (is_place(entry.text) or evidence_of(entry.text) == Evidence.NOBODY)


def _may_be_a_place(entry: Entry) -> bool:
    """Rather than a rare name."""
    text = entry.text or entry.name or ""
    is_geographic = not entry.name and " " in text and word_key(text.split()[-1]) in THINGS | OFTEN_NAMES
    return not entry.is_uncounted and (
        is_geographic or is_place(text) or not (entry.name or _may_be_a_name(entry))
    )


def _as_unclear_name(entry: Entry) -> Entry:
    """As "Buzz Aldrin" may be, and "Coney Island" is not."""
    may_be_one = entry.is_unclear and not entry.name and re.fullmatch(r"[A-Z]\w+ [A-Z][\w-]+", entry.text)
    if not may_be_one or evidence_of(entry.text) < Evidence.UNLIKELY:
        return entry
    return Entry(entry.text, UNCLEAR, unordered=entry.unordered, held=entry.held)


def _free_lists(free: list[Section]) -> list[Section]:
    """The longest list, or else all that have a label, since those may be rows in another language."""
    free = [one for one in free if one.kind in ("", "other") and not has(_NO_LIST, one.text)]
    longest = sorted(
        free,
        key=lambda one: (
            not has_a_name(BRACKETS.sub("", one.text), is_bare=False),
            -len(re.findall("[,;\n]| and | & ", one.text)),
            not is_names(one.text),
        ),
    )[:1]
    labelled = [one for one in free if one.label and is_list(one.text) and is_names(one.text)]
    return labelled if longest and longest[0] in labelled else longest


def _rows(reader: ListReader, label: str, text: str, leftwards: bool) -> list[Row]:
    """Without a label, lines or semicolons that part lists of several names part rows."""

    def parts(text: str) -> list[str]:
        return [part for part in re.split(r"[;|]|(?<![,\s-]) ?\n", text) if part.strip(" .,\n")]

    is_of_rows = not label and all(map(is_list, parts(reader.without_appositions(text)[0])))
    lists = (reader.read(one, leftwards) for one in (parts(text) if is_of_rows else [text]))
    return [Row(label, entries, *depth_of(label), leftwards) for entries in lists if entries]


def _put_back_row_first(caption: Caption, first_depth: float | None) -> None:
    rows = caption.rows
    if all(row.number for row in rows):
        rows.sort(key=lambda row: row.number or 0)
    known = [(at, row.depth) for at, row in enumerate(rows) if row.depth is not None]
    if len({depth for _, depth in known}) > 1:
        is_front_first = known[0][1] > known[-1][1]
    elif len(known) == 1 and known[0][1] != MIDDLE and known[0][0] in (0, len(rows) - 1):
        is_front_first = (known[0][1] > MIDDLE) == (known[0][0] == 0)
    elif first_depth in (BACK, FRONT):
        is_front_first = first_depth == FRONT
    else:
        is_front_first, caption.may_be_reversed = False, True
    if is_front_first:
        rows.reverse()
    labels = [row.label for row in rows if row.label and row.label != "next row"]
    if len(rows) > 2 and (rows[-2].depth, rows[-1].depth) == (FRONT, MIDDLE + 1) and rows[0].depth == BACK:
        # "Back row: … Front row: … Kneeling: …", but chairs may be behind a front row.
        may_be_on_chairs = has("chair|bench", rows[-1].label) or (
            is_front_first and has("^s", rows[-1].label)
        )
        if not (may_be_on_chairs or has(GROUND, rows[-2].label)):
            rows[-1].depth = FRONT
    elif [row.depth for row in rows] == [MIDDLE + 1, FRONT] and "row" in rows[1].label:
        caption.may_be_reversed = "seated" not in rows[0].label  # People also kneel before a front row.
    # A posture says little of where a row is beside "back" and "front", so the written order must agree.
    has_posture = any(row.depth in (MIDDLE - 1, MIDDLE + 1) for row in rows)
    is_mixed = has_posture and len(rows) > 2 and any(has(DEPTH, row.label) for row in rows)
    if any(row.depth == BACK and has(LOW, row.label) for row in rows) and any(
        row.depth == MIDDLE - 1 for row in rows
    ):
        caption.problem = _ROWS_UNCLEAR
    # Only if each has a depth of its own do the labels tell the whole order.
    if len({row.depth for row in rows} - {None}) == len(rows) and not is_mixed:
        rows.sort(key=lambda row: row.depth or 0)
    depths = [row.depth for row in rows if row.depth is not None]
    if len(set(labels)) < len(labels) or any(back > front for back, front in pairwise(depths)):
        caption.problem = _ROWS_UNCLEAR
