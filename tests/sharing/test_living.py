"""No form of a living person's name is published, and the dead keep theirs."""

import random
import re

import pytest

from facefolio import Gallery
from tests.add.collection import put
from tests.sharing.reading import all_text, catalogue_of, codes_in, in_group, page_of

SYLLABLES = "ba ko mi zu ré dö vy sha pli gro ne tu".split()  # noqa: SIM905


def tree(path, *people, families=""):
    """Each person is a name and a year of birth, or None. Their ids count from 1."""
    records = (
        f"0 @{number}@ INDI\n1 NAME {name}\n" + (f"1 BIRT\n2 DATE {born}\n" if born else "")
        for number, (name, born) in enumerate(people, 1)
    )
    path.write_text(f"0 HEAD\n1 CHAR UTF-8\n{''.join(records)}{families}0 TRLR\n", encoding="utf-8")
    return path


def published(gallery, photo, tmp_path, captions, **fields):
    for caption in captions:
        gallery.edit_photo(photo, fields=fields | {"caption": caption})
        (row,) = catalogue_of(gallery, tmp_path, where=[f"file={photo.stem}"]).values()
        yield row["description"].replace("[withheld]", "#")


@pytest.mark.parametrize("seed", range(2))
def test_whatever_the_living_are_called_on_their_photo_goes(local, album, tmp_path, seed):
    """Her words all hold a q, and nothing else here does."""
    chance = random.Random(seed)

    def word(mark):
        return (chance.choice(SYLLABLES) + mark + "".join(chance.sample(SYLLABLES, 2))).title()

    first, middle, last, dead = word("q"), word("q"), word("q"), f"{word('x')} {word('x')}"

    def called():
        at = chance.randrange(4, len(last))
        given = chance.choice(
            [first, first + "ie", word("q"), "Q.", "Q. Q.", f'{first} "{word("q")}"', "Mrs"]
        )
        surname = chance.choice(
            [last, last[:at] + last[at + 1 :], word("q"), f"van {last}", f"{last}-{word('q')}"]
        )
        forms = "{0} {1}", "{1}, {0}", "{1} {0}", "{0}", "{1}", "{0}_{1}", "{0} {1} (née {2})", "{0}{1}", "QQ"
        name = chance.choice(forms).format(given, surname, word("q"))
        return chance.choice([str, str, str.upper, str.lower])(name)

    def text():
        forms = "{} and {}", "Front row: {}; {}", "{}'s party, with {}", "Little {} beside {}", "{} ({})"
        return chance.choice([str, str, str.upper, str.lower])(chance.choice(forms).format(called(), dead))

    faces = in_group(local)
    local.name(faces[0].id, f"{first} {middle} {last}")
    local.edit_person(f"{first} {middle} {last}", fields={"born": "1990"})
    local.name(faces[1].id, dead, source=f"told by {called()}", certainty=f"{called()} thinks so")
    local.edit_person(dead, fields={"died": "2005"})
    local.name(faces[2].id, f"Mother of {called()}")
    lines = [text() for _ in range(60)]
    fields = {name: text() for name in ("title", "date", "creator", "rights")}
    fields |= {"caption": "\n".join(lines), "place": f"{called()}'s house", "identifier": f"{called()} 7"}
    local.edit_photo(album / "group.jpg", fields=fields)
    (out := tmp_path / "out").mkdir()
    for format in ("iiif", "questions", "key"):
        local.export(format, out, where=["file=group"])
    (row,) = catalogue_of(local, out, where=["file=group"]).values()
    assert not re.findall(".{0,30}q.{0,20}", str(row), re.IGNORECASE)
    assert not re.search(f"(?:{'|'.join(SYLLABLES)})q|Q\\.", all_text(out), re.IGNORECASE)
    assert row["description"].lower().count(dead.lower()) == len(lines)
    assert row["subject"].startswith(dead)


def test_a_caption_keeps_all_but_the_living_name(local, album, tmp_path):
    people = ("Ann Lee", 1990), ("Tom Day", 1900), ("Ben Lee", 1850)
    local.import_file(tree(tmp_path / "t.ged", *people))
    for face, (name, _) in zip(in_group(local), people[:2], strict=False):
        local.name(face.id, name)
    fair = "{} and her grandfather Tom Day at the fair in Leeds, June 1998"
    captions = {
        fair.format("Ann Lee"): fair.format("#"),
        fair.format("pip").lower(): fair.format("#").lower(),
        "Grandpa Tom looking at Pip, by Ben Lee's grave": "Grandpa Tom looking at #, by Ben Lee's grave",
        "Wedding. L-R: A.L., T. Day, Mrs Day, May": "Wedding. L-R: #, T. Day, Mrs #, #",
        "Feeding the ducks on Kirkgate Road": "Feeding the ducks on Kirkgate Road",
        "At the Orrs', with pip": "At the #', with #",
        "Пип, 小明": "#",
        "With Pip (née Brown)": "With # (née #)",
    }
    assert list(published(local, album / "group.jpg", tmp_path, captions)) == list(captions.values())


def test_elsewhere_a_name_goes_if_it_could_be_theirs(local, album, tmp_path):
    people = ("Robert Lee", 1960), ("Анна Иванова", 1980), ("Sue Young", 1970), ("Tom Lee", 1850)
    local.import_file(tree(tmp_path / "t.ged", *people))
    doubtful = "Bob Lee; Lee, R. J.; Pip Lee; Robert Lea; Anya Ivanova; Mrs Young"
    others = "Tom Lee, Jo Bloggs and a young girl at Lee Hall"
    captions, photo = (doubtful, others, "Robert Lee", "Lent by Pip Lee"), album / "second.png"
    assert list(published(local, photo, tmp_path, captions)) == [
        "#; #; #; #; #; Mrs #",
        others,
        "#",
        "Lent by #",
    ]
    assert list(published(local, photo, tmp_path, captions, date="1902")) == [
        "#; #; Pip Lee; #; #; Mrs Young",
        others,
        "#",
        "Lent by #",
    ]
    lent = "Jo Bloggs. Lent by {}; {} has the print"
    captions = [lent.format("Robert Lee", "Robert")]
    assert list(published(local, photo, tmp_path, captions)) == [lent.format("#", "#")]


def test_an_old_photo_does_not_name_the_living_who_own_it_or_descend_from_it(local, album, tmp_path):
    people = ("Robert Lee", 1960), ("María José /García López/", 1980), ("Robert Hugh Lee", 1850)
    local.import_file(tree(tmp_path / "t.ged", *people))
    captions = {
        "With Robert J. Lee": "With #",
        'With Robert "Pip" Lee': "With #",
        "With Robert\nLee": "With #\n#",
        "With María (née López)": "With # (née #)",
        "Abuelo de María García": "Abuelo #",
        "Bob Lee has the original": "# has the original",
        "Copy: rlee60@example.org": "Copy: #",
        "Now with Bob Lee": "Now with #",
        "Found by his great-grandson Robert": "Found by his great-grandson #",
        "Great-grandfather of María and Robert": "Great-grandfather of # and #",
        "Bob's great-grandparents": "#'s great-grandparents",
        "Given to Robert in 1990": "Given to # in 1990",
        "Property of R. J. Lee": "Property of #",
        "(c) R. Lee 2020": "(c) # 2020",
        "With María, Tim and Jo López": "With #, Tim and Jo López",
    }
    captions |= {dead: dead for dead in ("Robert Hugh Lee", "Robert H. Lee", "Mr Lee\nJo Bloggs", "Robert")}
    shown = published(local, album / "second.png", tmp_path, captions, date="1902")
    assert list(shown) == list(captions.values())


def test_a_given_name_alone_goes_unless_the_photo_is_older(local, album, tmp_path):
    local.import_file(tree(tmp_path / "t.ged", ("Margaret Lee", 1948), ("Daniel Lee", 1970)))
    for date, caption, expected in (
        ("", "Harold with Peggy and Daniel", "Harold with # and #"),
        ("", "Harold & son (Daniel)", "Harold & son (#)"),
        ("", "Harold and Little Daniel", "Harold and Little #"),
        ("", "Happy Birthday Daniel", "#"),
        ("", "Daniel Young at Margaret River", "Daniel Young at Margaret River"),
        ("after the war", "Harold and Peggy", "Harold and #"),
        ("1955", "Peggy and Daniel", "# and Daniel"),
        ("1945", "Harold, father of Daniel", "Harold, father of #"),
        ("1880", "Harold, father of Daniel", "Harold, father of Daniel"),
        ("1880", "Original with Daniel", "Original with #"),
        ("1945", "Harold, Daniel's late dad", "Harold, #'s late dad"),
        ("1880", "Harold, Daniel's father", "Harold, Daniel's father"),
        ("1880", "Harold (Daniel's grandad)", "Harold (#'s grandad)"),
        ("1880", "Harold, according to Daniel. Source: Peggy L.", "Harold, according to #. Source: #."),
    ):
        assert list(published(local, album / "second.png", tmp_path, [caption], date=date)) == [expected]


def test_an_answer_says_who_may_be_in_a_photo(local, album, tmp_path):
    local.import_file(tree(tmp_path / "t.ged", ("Ann Lee", 1990)))
    assert list(published(local, album / "second.png", tmp_path, ["Pip"])) == ["Pip"]
    local.answer(codes_in(page_of(local, "questions", tmp_path, where=["file=second"]))[0], "Annie Lee")
    assert list(published(local, album / "second.png", tmp_path, ["Pip"])) == ["#"]


def test_someone_without_dates_may_be_alive_by_their_photos_or_relatives(local, album, tmp_path):
    people = ("Al Orr", 1900), ("Bo Orr", None), ("Cy Fox", 1800), ("Di Fox", None), ("Em Poe", None)
    families = "0 @F@ FAM\n1 HUSB @1@\n1 CHIL @2@\n0 @G@ FAM\n1 HUSB @3@\n1 CHIL @4@\n"
    local.import_file(tree(tmp_path / "t.ged", *people, families=families))
    for face, name in zip(in_group(local), ("Bo Orr", "Di Fox", "Em Poe", "Flo Gay", "Gus Hay"), strict=True):
        local.name(face.id, name)
    for file, date, name in (
        ("second", "1998", "Flo Gay"),
        ("first0", "1998", "Gus Hay"),
        ("first2", "1900", "Gus Hay"),
    ):
        local.name(local.list([f"file={file}"])[0].id, name)
        local.edit_photo(album / f"{file}.png", fields={"date": date})
    summary = local.export("catalogue", tmp_path)[0]
    assert (summary.left_out, summary.undated) == (2, 3)
    assert catalogue_of(local, tmp_path)["group"]["subject"] == "Di Fox; Em Poe; Gus Hay"


def test_someone_without_dates_is_as_old_as_their_siblings(local, tmp_path):
    people = ("Al Orr", 1990), ("Bo Orr", None), ("Cy Fox", 1850), ("Di Fox", None)
    families = "0 @F@ FAM\n1 CHIL @1@\n1 CHIL @2@\n0 @G@ FAM\n1 CHIL @3@\n1 CHIL @4@\n"
    local.import_file(tree(tmp_path / "t.ged", *people, families=families))
    for face, name in zip(in_group(local), ("Bo Orr", "Di Fox"), strict=False):
        local.name(face.id, name)
    assert catalogue_of(local, tmp_path)["group"]["subject"] == "Di Fox"


def test_labels_on_their_photos_stay_if_they_are_numbers_or_ordinary_words(orl, tmp_path):
    theirs = "pip_1", "AL-2", "ELA-7", "DSC0004", "picnic 1998"
    for number, stem in enumerate((*theirs, "ELA-8", "annielee", "pip_2"), 1):
        put(tmp_path / "in" / f"{stem}.png", orl[f"s{number}"][0])
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.add(tmp_path / "in", jobs=1)
        gallery.import_file(tree(tmp_path / "t.ged", ("Ann Lee", 1990)))
        for stem in theirs:
            gallery.name(gallery.list([f"file={stem}"])[0].id, "Ann Lee")
        files = {row["filename"] for row in catalogue_of(gallery, tmp_path).values()}
    assert files == {"", "ELA-7.png", "ELA-8.png", "pip_2.png", "DSC0004.png", "picnic 1998.png"}


def test_dates_as_people_type_them_tell_who_may_be_alive(local, album, tmp_path):
    for face, name in zip(in_group(local), ("Ann Lee", "Bo Day"), strict=False):
        local.name(face.id, name)
    for date, caption, born, died, is_shown in (
        ("Christmas 1998", "", "", "", False),
        ("Xmas 98", "", "", "", False),
        ("12/5/98", "", "", "", False),
        ("n.d.", "School trip, 2004", "", "", False),
        ("", "", "12/5/85", "", False),
        ("", "", "Private", "", False),
        ("Christmas 1935", "Given in 2004", "", "", True),
        ("", "Taken in 1890, given in 2004", "", "", True),
        ("", "Given in 2004", "", "1930", True),
    ):
        local.edit_photo(album / "group.jpg", fields={"date": date, "caption": caption})
        local.edit_person("Ann Lee", fields={"born": born})
        local.edit_person("Bo Day", fields={"died": died})
        (row,) = catalogue_of(local, tmp_path, where=["file=group"]).values()
        assert ("Ann Lee" in row["subject"]) == is_shown, (date, caption, born)


def test_a_death_after_some_year_is_no_known_death(local, tmp_path):
    for face, (name, born) in zip(in_group(local), (("Ann Lee", "1950"), ("Bo Day", "1850")), strict=False):
        local.name(face.id, name)
        local.edit_person(name, fields={"born": born, "died": f"aft {int(born) + 60}"})
    assert catalogue_of(local, tmp_path)["group"]["subject"] == "Bo Day"
