"""The pictures that a tree links to its people, as names on faces or as "appears in this photo"."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from sqlalchemy import Connection

from facefolio.faces.face import Box
from facefolio.gallery.db.packing import Place
from facefolio.gallery.db.tables import photos
from facefolio.gallery.exchange.gedcom import TreePerson
from facefolio.gallery.exchange.sheet_matching import PhotoFinder
from facefolio.gallery.records.conflicts import claim_name
from facefolio.gallery.records.journal import Step, rows_with
from facefolio.gallery.records.naming import Grounds
from facefolio.gallery.records.places import face_places, is_forgotten, note_appearance, pair_up, people_in


class TreePictures:
    """A path is looked up among the gallery's files, and never opened."""

    def __init__(self, connection: Connection, tree: list[TreePerson]) -> None:
        self.notes: dict[TreePerson, list[str]] = defaultdict(list)
        self._connection = connection
        self._shown: dict[int, dict[TreePerson, Place | None]] = defaultdict(dict)  # By photo.
        if files := {picture.file for person in tree for picture in person.pictures}:
            finder = PhotoFinder(connection, files)
            for person in tree:
                self._locate(finder, person)

    def present(self) -> dict[TreePerson, set[int]]:
        """For each of the tree's people, whom the gallery has in their pictures."""
        present: dict[TreePerson, set[int]] = defaultdict(set)
        for photo_id, shown in self._shown.items():
            there = people_in(self._connection, photo_id)
            for person in shown:
                present[person].update(there)
        return present

    def write(
        self, step: Step, ids: Mapping[TreePerson, int], source: str, absent: Collection[tuple[int, object]]
    ) -> Iterator[tuple[TreePerson, bool]]:
        """Yields each person of whom a picture says something new, and whether the gallery says otherwise.

        `absent` holds the ids of each person and photo that the user has parted.
        """
        grounds = Grounds(source, step.by)
        for photo_id, shown in self._shown.items():
            found = face_places(step.connection, photo_id)
            faces = pair_up({person: place for person, place in shown.items() if place}, found)
            if len(found) == len(shown) == 1 and not any(shown.values()):
                faces = dict.fromkeys(shown, *found)
            for person, place in shown.items():
                face_id, before, outcome = faces.get(person), step.changed, None
                if (ids[person], photo_id) in absent or (face_id or 0) < 0:
                    continue
                if face_id:
                    outcome = claim_name(step, face_id, person.name, [ids[person]], "tree", grounds)
                if outcome == "conflict":
                    self.notes[person].append(
                        f"the gallery says otherwise of face {face_id}; see `facefolio name --conflicts`"
                    )
                elif outcome != "overruled" and not (place and (face_id or is_forgotten(place, found))):
                    note_appearance(step, photo_id, ids[person], grounds, place)
                if step.changed > before or outcome == "conflict":
                    yield person, outcome == "conflict"

    def _locate(self, finder: PhotoFinder, person: TreePerson) -> None:
        for picture in person.pictures:
            found = finder.photos_for(picture.file)
            if len(found) == 1:
                (photo_id,) = found
                self._shown[photo_id][person] = self._place(photo_id, *picture.crop) if picture.crop else None
            elif found:
                self.notes[person].append(f"{picture.file} fits {len(found)} photos, and was left out")
            else:
                hint = f"; the nearest is {nearest}" if (nearest := finder.nearest(picture.file)) else ""
                self.notes[person].append(f"{picture.file} is not in the gallery{hint}")

    def _place(self, photo_id: int, x: int, y: int, w: int, h: int) -> Place:
        (photo,) = rows_with(self._connection, photos, id=photo_id)
        return Place(1, Box(x, y, w or max(photo["width"] - x, 1), h or max(photo["height"] - y, 1)))
