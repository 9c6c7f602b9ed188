"""Laying a caption's names on the faces of a photo."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import zip_longest

from sqlalchemy import Connection, exists, select

from facefolio.errors import WrongCall
from facefolio.gallery.captions import SOURCE, CaptionName, Entry, Status
from facefolio.gallery.captions.assignment import CONTRADICTION, TOO_FEW, Assignment
from facefolio.gallery.captions.likenesses import Likeness
from facefolio.gallery.captions.meanings import Meaning, meanings_of
from facefolio.gallery.captions.parsing import parse_caption
from facefolio.gallery.db.database import Database
from facefolio.gallery.db.files import find_photo
from facefolio.gallery.db.tables import (
    appearances,
    faces,
    names,
    page_fields,
    person_fields,
    photo_fields,
    photos,
)
from facefolio.gallery.names.directory import Directory
from facefolio.gallery.names.identities import WrittenName
from facefolio.gallery.names.name_words import ABSENT, is_married_name
from facefolio.gallery.names.usual_forms import may_be_several
from facefolio.gallery.records.fields import FOR_PAGE, PERSON_FIELDS, check_page, fields_with, set_fields
from facefolio.gallery.records.journal import Step, read_row, rows_with
from facefolio.gallery.records.lifetimes import dates_of
from facefolio.gallery.records.namesakes import life_in_name
from facefolio.gallery.records.naming import Grounds, is_ruled_out, name_faces
from facefolio.gallery.records.people import create_person, name_of, people_called
from facefolio.gallery.records.places import face_places, note_appearance
from facefolio.gallery.records.text import UNCLEAR, clean_value, joint_certainty, sureness

_MOST_FACES = 600
_UNREAD = (
    'It is not clear how many people this is. Write each name alone or with "(absent)", '
    "and ? for any other face."
)
_NO_NAME = "These words were not taken for a name."
_MAY_BE_A_PLACE = "These words may be a place or a thing. If they are a name, give it to the face yourself."
_PASSED_OVER = 'Passed over. If it names people in the photo, put them in a row, or after "also:".'
_WITHDRAWN = "Only an earlier caption has this name, so it is taken off the photo."
_KEPT = "Face {} keeps the name, until you take it off."
_UNLISTED = "Face {} is in none of the rows. If it stands in one, put ? there."
_NOT_KEPT = "The record has a caption of its own, so only the names of this one are stored."
_REPLACED = "This earlier caption is replaced."
_UNUSUAL = "This reading may be wrong, so it is kept as doubtful until you say that it is certain."


def lay_caption(
    database: Database,
    photo: int | str | os.PathLike[str],
    typed: str | None,
    page: int | None,
    recognise: Callable[[list[int]], Mapping[int, Likeness]],
    certainty: str | None,
    dry_run: bool,
    by: str | None,
) -> list[CaptionName]:
    with database.reading() as connection:
        photo_id = find_photo(connection, photo)
        unnamed = _CaptionedPage(connection, photo_id, page, typed).faces_to_recognise()
    recognised = recognise(unnamed) if unnamed else {}
    with database.reading() if dry_run else database.writing() as connection:
        captioned = _CaptionedPage(connection, photo_id, page, typed)
        results = captioned.read(recognised, certainty)
        return results if dry_run else captioned.store(Step(connection, "caption", by), results)


class _CaptionedPage:
    """One page of a photo, with a caption: the one that was typed, or else its record's."""

    def __init__(self, connection: Connection, photo_id: int, page: int | None, typed: str | None) -> None:
        self.connection, self.photo_id, self.typed = connection, photo_id, typed
        places = face_places(connection, photo_id)
        (self.photo,) = rows_with(connection, photos, id=photo_id)
        pages = sorted({place.page for place in places.values()})
        if page is None and len(pages) > 1:
            raise WrongCall(f"This photo has faces on {len(pages)} pages. Say which page the caption is for.")
        self.page = page if page is not None else pages[0] if pages else 1
        check_page(connection, photo_id, self.page)
        # A forgotten face has an id below zero. It keeps its place in the row, and gets no name.
        self.boxes = {face: place.box for face, place in places.items() if place.page == self.page}
        if len(self.boxes) > _MOST_FACES:
            raise WrongCall(
                f"A caption can be laid on {_MOST_FACES} faces, and this photo has {len(self.boxes)}."
            )
        key = {"photo_id": photo_id, "page": self.page, "field": "caption"}
        recorded = read_row(connection, page_fields, key) or read_row(connection, photo_fields, key) or {}
        if typed is None and not recorded:
            raise WrongCall(
                "This photo has no caption in its record, so give one. "
                "If a sheet has the captions, import it with --column HEADER=caption."
            )
        # A caption that was typed for naming lists people in order, and a later one corrects it.
        self.keeps_typed = recorded.get("source", SOURCE) == SOURCE
        self.source = SOURCE + f"{FOR_PAGE}{self.page}" * (self.photo["pages"] > 1)
        self.earlier: str | None = recorded.get("value")
        self.text: str = recorded["value"] if typed is None else typed
        self.caption = caption = parse_caption(
            self.text,
            in_order=typed is not None or self.keeps_typed,
            faces=len(self.boxes),
            is_known=lambda name: bool(people_called(connection, name)),
        )
        self.entries = [*caption.entries, *caption.unplaced]
        if not any(entry.name for entry in (*self.entries, *caption.absent)):
            raise WrongCall(
                'The caption names nobody. Write it like "Back row, left to right: Ann Lee, ?, Bo Day".'
                + " Put a comma between a name and a place." * any(one.is_unread for one in self.entries)
                + ' Write "(absent)" after a name, or "Absent:" before a list.'
                * bool(re.search(ABSENT, self.text, re.I))
                + f" {_MAY_BE_A_PLACE}" * any(entry.is_unclear for entry in self.entries)
            )
        stored = select(*faces.c["id", "roll"], *names.c["person_id", "confirmed", "certainty", "source"])
        stored = stored.outerjoin(names).where(faces.c.photo_id == photo_id)
        rows = [row for row in connection.execute(stored) if row.id in self.boxes]
        self.taken = next(iter(dates_of(connection, [row.id for row in rows[:1]]).values()), None)
        directory = Directory(connection)
        self.written = {
            place: WrittenName(directory, entry.name, entry.text, self.taken)
            for place, entry in enumerate(self.entries)
            if entry.name
        }
        self.rolls = [row.roll for row in rows]
        self.named: dict[int, int] = {row.id: row.person_id for row in rows if row.confirmed}
        self.statements = {row.id: row for row in rows if row.confirmed}
        self.sources = {  # Of the people who are said to be on this page, or on no one page.
            row["person_id"]: source.split("; ")
            for row in rows_with(connection, appearances, photo_id=photo_id)
            if FOR_PAGE not in (source := row["source"] or "") or f"{FOR_PAGE}{self.page};" in f"{source};"
        }

    def faces_to_recognise(self) -> list[int]:
        """The unnamed faces, unless the gallery has no name on any face."""
        is_anyone_known = self.connection.scalar(select(exists().where(names.c.confirmed)))
        return [face for face in self.boxes if face > 0 and face not in self.named and is_anyone_known]

    def read(self, recognised: Mapping[int, Likeness], certainty: str | None) -> list[CaptionName]:
        """What would become of each name."""
        caption, entries = self.caption, self.entries
        # A face that resembles someone who is named beside it is a relative's.
        alike = {face: one for face, one in recognised.items() if one.person_id not in self.named.values()}
        resembled = {face: one.person_id for face, one in alike.items()} | self.named
        known = {face: one.person_id for face, one in alike.items() if one.is_sure} | self.named
        meanings = self._meanings(known.values())
        hints, anchors = _anchors(meanings, resembled), _anchors(meanings, known)
        anchors = {
            place: face
            for place, face in anchors.items()
            if face in self.named or not self._lacks_a_relative(place)
        }
        assignment = Assignment(caption, self.boxes, self.rolls, bool(self.photo["lost_faces"]))
        in_rows, where = assignment.faces(anchors, hints), assignment.places()
        found = in_rows + ["The caption does not say where."] * len(caption.unplaced)
        results = []
        for place, meaning in meanings.items():
            face, entry = found[place], entries[place]
            for person_id in meaning.without_title:
                if [each for each, one in known.items() if one == person_id] == [face]:
                    meaning = Meaning(person_id, f"The caption has {entry.name}.")
            if isinstance(face, str):
                why = face + f" Face {hints.get(place)} resembles this person." * (place in hints)
            elif face == anchors.get(place):
                why = "The face resembles this person's in other photos."
            else:
                why = where[place] if entry.unordered is None else "No other face is left."
                if (other := resembled.get(face)) and other != meaning.person_id:
                    why += f" The face resembles {name_of(self.connection, other)} (#{other})."
                    entry = entry.doubted()
            entry = replace(entry, certainty=joint_certainty(entry.certainty, certainty))
            results.append(self._result(entry, meaning, None if isinstance(face, str) else face, why))
        unnamed = [one for one in entries if not one.name and one.text]
        return [
            *results,
            *(
                CaptionName(one.text, None, _UNREAD, "skipped")
                if one.is_unread and one.is_uncounted and not one.is_unclear and caption.gives_order
                else CaptionName(one.text, None, _MAY_BE_A_PLACE if one.is_unclear else _NO_NAME, "other")
                for one in unnamed
            ),
            *(self._absent(one) for one in caption.absent if one.name or one.text),
            *(CaptionName(text, None, _PASSED_OVER, "other") for text in caption.passed_over),
            *(
                CaptionName("?", None, _UNLISTED.format(face), "other")
                for face in assignment.unlisted(in_rows)
            ),
            *self._left_on_faces(results),
            *self._replaced(results),
        ]

    def _lacks_a_relative(self, place: int) -> bool:
        """Whether a face was missed, so that the one like this person may be another's of that surname."""
        surnames = [one.parts.words[-1] for one in self.written.values()]
        is_placed = place < len(self.caption.entries) and self.entries[place].unordered is None
        is_missed = len(self.boxes) < len(self.entries)
        return is_missed and not is_placed and surnames.count(self.written[place].parts.words[-1]) > 1

    def _absent(self, entry: Entry) -> CaptionName:
        called = people_called(self.connection, entry.name) if entry.name else []
        kept = (f" {_KEPT.format(face)}" for face, one in self.named.items() if one in called)
        reason = "Not in the photo." + next(kept, "")
        return CaptionName(entry.name or entry.text, None, reason, "skipped" if entry.name else "other")

    def _left_on_faces(self, results: list[CaptionName]) -> Iterator[CaptionName]:
        """The names that an earlier caption has put on faces, and that its correction does not have."""
        listed, unsettled = {one.person_id for one in results}, {one.name for one in self.caption.absent}
        unsettled |= {one.person for one in results if one.status == "skipped"}
        for face, person_id in self.named.items() if self._corrects else ():
            name = name_of(self.connection, person_id)
            if self.statements[face].source == SOURCE and person_id not in listed and name not in unsettled:
                reason = f"Only an earlier caption has this name. {_KEPT.format(face)}"
                yield CaptionName(name, None, reason, "other", person_id)

    def _replaced(self, results: list[CaptionName]) -> Iterator[CaptionName]:
        if not any(one.status in ("named", "appears", "known") for one in results):
            return
        for one in self._withdrawn(results):
            yield CaptionName(name_of(self.connection, one), None, _WITHDRAWN, "other", one, None, True)
        if self.typed and not self.keeps_typed and self.earlier != clean_value(self.text):
            yield CaptionName(self.typed, None, _NOT_KEPT, "other")
        if self._stores_typed and self.earlier not in (None, clean_value(self.text)):
            yield CaptionName(self.earlier or "", None, _REPLACED, "other", is_replaced=True)

    def _withdrawn(self, results: list[CaptionName]) -> list[int]:
        """Whom only an earlier caption puts in the photo."""
        if not self._corrects:
            return []
        kept = {*self.named.values(), *(one.person_id for one in results)}
        return [
            person_id
            for person_id, sources in self.sources.items()
            if person_id not in kept
            and all(one == self.source or one.startswith(SOURCE + FOR_PAGE) for one in sources)
        ]

    def _withdraw(self, step: Step, person_id: int) -> None:
        """What the captions of other pages say of them stays."""
        key = {"photo_id": self.photo_id, "person_id": person_id}
        if others := "; ".join(one for one in self.sources[person_id] if one != self.source):
            (row,) = rows_with(self.connection, appearances, **key)
            step.put(appearances, **{**row, "source": others})
        else:
            step.remove(appearances, **key)

    def store(self, step: Step, results: Iterable[CaptionName]) -> list[CaptionName]:
        """Returns the results with the ids of the new people. Those for the `written` names come first."""
        stored = []
        for result, name in zip_longest(results, self.written.values()):
            person_id, grounds = result.person_id, Grounds(SOURCE, step.by, result.certainty)
            if result.status in ("named", "appears"):
                if not person_id:
                    person_id = create_person(step, result.person)
                    name.introduce(person_id)
                years = _new_years(self.connection, name.name, name.text, person_id)
                set_fields(step, person_fields, {"person_id": person_id}, years, SOURCE)
                note_appearance(step, self.photo_id, person_id, replace(grounds, source=self.source))
                if result.face:
                    name_faces(step, [result.face], person_id, grounds)
            elif person_id and result.is_replaced:
                self._withdraw(step, person_id)
            stored.append(replace(result, person_id=person_id))
        if self._stores_typed and (step.changed or any(one.is_replaced for one in stored)):
            table, page = (
                (page_fields, {"page": self.page}) if self.photo["pages"] > 1 else (photo_fields, {})
            )
            set_fields(step, table, {"photo_id": self.photo_id, **page}, {"caption": self.text}, SOURCE)
        return stored

    @property
    def _corrects(self) -> bool:
        """Whether this caption takes the place of any earlier one, and covers every face."""
        return (self.typed is None or self.keeps_typed) and len(self.entries) >= len(self.boxes)

    @property
    def _stores_typed(self) -> bool:
        return bool(self.typed) and self.keeps_typed and not self._shows_someone_forgotten

    @property
    def _shows_someone_forgotten(self) -> bool:
        return min(self.boxes, default=0) < 0

    def _meanings(self, on_faces: Iterable[int]) -> dict[int, Meaning]:
        meanings = meanings_of([*self.written.values()], self.text, {*on_faces, *self.sources})
        return dict(zip(self.written, meanings, strict=True))

    def _result(self, entry: Entry, meaning: Meaning, face: int | None, why: str) -> CaptionName:
        """`face` is the one at the entry's place, and `why` says how that is known, or why it is not."""
        connection, person_id = self.connection, meaning.person_id
        person = name_of(connection, person_id) if person_id else entry.name or ""

        def result(status: Status, reason: str, face: int | None = None) -> CaptionName:
            doubt = _UNUSUAL * (entry.certainty == UNCLEAR)
            written = entry.written or entry.text
            notes = [reason, meaning.note, written and f'Read from "{written}".', doubt]
            if status in ("named", "appears") and _new_years(
                connection, entry.name or "", entry.text, person_id
            ):
                notes.append("The years are kept as those of their life.")
            return CaptionName(
                person, face, " ".join(filter(None, notes)), status, person_id, entry.certainty
            )

        if own := [one for one, named in self.named.items() if named == person_id]:
            standing = self.statements[at := face if face in own else own[0]].certainty
            if at == face and sureness(entry.certainty) > sureness(standing):
                return result("named", f"The face had this name as {standing}.", at)
            reason = "The face has this name already."
            if sureness(entry.certainty) < sureness(standing):
                reason = f"The caption doubts it. {_KEPT.format(at)}"
            if why.startswith(CONTRADICTION):
                reason += f" {CONTRADICTION} If the name is wrong, take it off and lay the caption again."
            return replace(result("known", reason, at), certainty=standing)
        if meaning.is_ambiguous:
            return result("skipped", f"Face {face} is at this place." if face and face > 0 else why)
        has_room = TOO_FEW in why or (face is None and len(self.boxes) > len(self.entries))
        if has_room and not person_id and may_be_several(person):
            return result("skipped", f"{why} This may be several names: if so, put commas between them.")
        if face is None and entry.is_unclear and not person_id:
            return result("skipped", f"{why} {_MAY_BE_A_PLACE}")
        if face is None:
            # The name may be the forgotten one.
            return result("skipped" if self._shows_someone_forgotten and not person_id else "appears", why)
        if face < 0:
            return result("skipped", "The face at this place was forgotten.")
        if face in self.named:
            other = name_of(connection, self.named[face])
            return result("appears", f"Face {face}, at this place, keeps the name {other}.")
        if person_id and is_ruled_out(connection, face, person_id):
            return result("appears", f"Face {face}, at this place, was ruled out for this person.")
        return result("named", why, face)


def _anchors(meanings: Mapping[int, Meaning], people: Mapping[int, int]) -> dict[int, int]:
    """The face of each place whose person is on just one. `people` has the person of some faces."""
    faces_of = defaultdict(list)
    for face_id, person_id in people.items():
        faces_of[person_id].append(face_id)
    return {
        place: some[0]
        for place, meaning in meanings.items()
        if len(some := faces_of[meaning.person_id or 0]) == 1
    }


def _new_years(connection: Connection, name: str, text: str, person_id: int | None) -> dict[str, str]:
    """The `born` and `died` of "Ann Lee (1840-1912)", if she has neither.

    They tell her from a later namesake. Beside other words, they may be a relative's or those of an office.
    """
    bare, years = life_in_name(text)
    if not (years and bare.endswith(name)) or is_married_name(name):
        return {}
    stored = fields_with(connection, person_fields, {"person_id": person_id}) if person_id else {}
    return years if stored.keys().isdisjoint(PERSON_FIELDS) else {}
