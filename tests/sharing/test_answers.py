"""Questions go out, and answers come back as proposals."""

import html
import json
import re
import shutil
from email.message import EmailMessage
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from facefolio import BadInput, Gallery, Group, NotFound, WrongCall, encode_jpeg
from facefolio.gallery.sharing import pages
from facefolio.gallery.sharing.face_codes import SIGNS
from facefolio.pictures import Picture
from tests.records.collection import rows_of, state_of
from tests.sharing.reading import HOSTILE, answer_file, catalogue_of, codes_in, in_group, page_of


def said(gallery, **options):
    return [(one.face.path.name, one.name, one.answered_by) for one in gallery.proposals(**options)]


def test_the_most_photographed_come_first_with_their_company_and_no_lead(local, album, tmp_path, monkeypatch):
    faces = in_group(local)
    local.name(faces[1].id, "Cy Roe", certainty="probable")
    local.name(local.list(["file=first0"])[0].id, "Ann Lee")
    local.edit_photo(album / "group.jpg", fields={"date": "c. 1900", "caption": "Perhaps Bo Day"})
    page = page_of(local, "questions", tmp_path)
    sections = page.findall(".//section")
    assert [len(section.find_class("crops")[0]) for section in sections] == [2, 2, 1, 1, 1]
    assert "c. 1900" in sections[2].text_content()
    assert "Cy Roe (probable)" in sections[2].text_content()
    source = (tmp_path / "questions.html").read_text()
    assert not re.search("Ann Lee|Bo Day|Private Album|group.jpg", source)
    assert "Ann Lee" in page_of(local, "questions", tmp_path, suggestions=True).text_content()
    (code,) = codes_in(page_of(local, "questions", tmp_path, where=["file=second"]))
    assert local.face_of_code(code).path.name == "second.png"
    assert len(codes_in(page_of(local, "questions", tmp_path, limit=2))) == 2
    (tmp_path / "questions.html").unlink()  # A filter that fits no photo replaces no earlier export.
    assert local.export("questions", tmp_path, where=["file=absent"])[0].reason == "No unnamed face fits."
    groups = [Group(1, faces[2:]), Group(2, [faces[0], *local.list(["file=second"])])]
    monkeypatch.setattr(local, "group", lambda offset, **_: groups[offset:])
    (code,) = codes_in(page_of(local, "questions", tmp_path, limit=1))
    assert local.face_of_code(code).id in [face.id for face in groups[1].faces]  # Photos count, not faces.


def test_fifty_questions_stay_under_10_mb_whatever_the_pictures(local, tmp_path, monkeypatch):
    noise = np.random.default_rng(0).integers(0, 256, (1200, 1200, 3), np.uint8)
    monkeypatch.setattr(pages, "open_photo", lambda *_: Picture.of(noise))
    monkeypatch.setattr(pages, "thumbnail", lambda *_: encode_jpeg(noise[:256, :256]))
    publisher = pages.Publisher(local.database, False, lambda *_: None)
    sizes = [
        pages.write_questions(publisher, [Group(1, local.list())] * count, tmp_path / "q.html", None)
        .path.stat()
        .st_size
        for count in (1, 2)
    ]
    assert sizes[0] + 49 * (sizes[1] - sizes[0]) < 10_000_000


def test_answers_wait_side_by_side_and_displace_nothing(gallery, tmp_path):
    page = page_of(gallery, "questions", tmp_path)
    face = gallery.face_of_code(codes_in(page)[0])
    gallery.name(face.id, "Ann Lee")
    before = rows_of(gallery, "proposals", "steps", "changes")
    may = answer_file(
        tmp_path / "a.json", page, "May", ("Nan Gray?", "certain", "my aunt"), ("unknown", None, "")
    )
    joe = answer_file(tmp_path / "b.txt", page, "Joe", ("Ann Lee", "certain", ""), ("", None, "a baker"))
    assert [row.status for row in gallery.import_file(may, dry_run=True)] == ["proposed"]
    assert gallery.proposals() == []
    statuses = [row.status for file in (may, joe, may) for row in gallery.import_file(file)]
    assert statuses == ["proposed"] * 3 + ["unchanged"]
    assert rows_of(gallery, "proposals", "steps", "changes") == before
    guess, known = gallery.proposals(face.id)
    assert (guess.name, guess.certainty, guess.remark, guess.people) == (
        "Nan Gray",
        "uncertain",
        "my aunt",
        (),
    )
    assert [one.person for one in known.people] == ["Ann Lee"]
    assert len(gallery.proposals(where=[f"file={face.path.name}"])) == 2
    assert "Nan Gray" not in str(catalogue_of(gallery, tmp_path))

    waiting = state_of(gallery)
    gallery.accept_proposal(guess.id)
    (record,) = gallery.records([face.id])
    assert record.person == "Ann Lee"
    assert [(s.person, s.status, s.decided_by) for s in record.statements] == [
        ("Nan Gray", "alternative", "May")
    ]
    gallery.decline_proposal(known.id)
    gallery.import_file(joe)
    assert [one.remark for one in gallery.proposals()] == ["a baker"]
    with pytest.raises(WrongCall, match="only a remark"):
        gallery.accept_proposal(gallery.proposals()[0].id)
    gallery.undo()
    gallery.undo()
    assert state_of(gallery) == waiting
    gallery.undo()
    assert said(gallery) == [(face.path.name, "Nan Gray", "May")]


def test_an_answer_is_no_surer_than_was_said(local, tmp_path):
    codes, faces = codes_in(page_of(local, "key", tmp_path)), in_group(local)
    local.name(faces[0].id, "Ann Lee")
    local.accept_proposal(local.answer(codes[0], "Bo Day").id)
    local.accept_proposal(local.answer(codes[1], "Cy Roe").id)
    local.accept_proposal(local.answer(codes[2], "Evie", certainty="certain").id, person="Eva Ott?")
    assert catalogue_of(local, tmp_path)["group"]["subject"] == (
        "Ann Lee; Cy Roe (certainty not stated); Eva Ott (uncertain)"
    )


def test_an_answer_makes_no_person_of_what_is_not_one_name(local, tmp_path):
    code = codes_in(page_of(local, "questions", tmp_path))[0]
    ann = local.name(in_group(local)[4].id, "Ann Lee")
    assert local.answer(code, "I don’t know", remark="A neighbour").name is None
    others = "Bo Day or his brother", "not Bo Day", "No idea, sorry", "Mum", "Me!", "Bo Day's wife"
    for text in (*others, "my dad", "Meine Mutter", "Sorry", "Bo Day b. 1901", "Bo something"):
        with pytest.raises(WrongCall, match="not one name"):
            local.accept_proposal(local.answer(code, text).id)
    for text in ("Uncle Bert", "Jo March", "Eva Ott née Roe", "bo day", "Mrs. Hill", "Day, Cy", "王小明"):
        assert local.accept_proposal(local.answer(code, text).id).person == text
    assert local.accept_proposal(local.answer(code, "Lee, Ann").id).person_id == ann.person_id


def test_the_faces_of_a_question_are_named_in_one_step(gallery, location, run, tmp_path):
    codes = [
        caption.text
        for caption in page_of(gallery, "questions", tmp_path).findall(".//section[1]//figcaption")
    ]
    first, *further = (gallery.face_of_code(code).id for code in codes)
    assert len(further) == 2
    proposal = gallery.answer(", ".join(codes), "Ann Lee")
    assert {face.id for face in proposal.shown_with} == set(further)
    gallery.name(further[0], "Cy Roe")
    other, refused = (face.id for face in in_group(gallery)[1:3])
    gallery.name(refused, "Ann Lee")
    gallery.rule_out([refused], "Ann Lee")
    before = state_of(gallery)
    options = "--shown", "--face", other, "--face", refused, "--gallery", location
    assert run("answers", "--accept", proposal.id, *options).code == 0
    assert {face.id for face in gallery.list(["person=Ann Lee"])} == {first, further[1], other}
    gallery.undo()
    assert state_of(gallery) == before


def test_answers_find_their_faces_after_merging_and_moving(local, gallery, album, tmp_path):
    """`gallery` was restored from an archive that is older than the questions."""
    page = page_of(local, "questions", tmp_path)
    file = answer_file(tmp_path / "answers.json", page, "May", ("Nan", "probable", ""))
    face = local.face_of_code(codes_in(page)[0])
    gallery.tell_apart(face.id, [other.id for other in gallery.list(text="png") if other.id != face.id])
    gallery.name(in_group(gallery)[0].id, "Nan")
    gallery.name(in_group(gallery)[1].id, "Ann Lee")
    gallery.merge("Nan", "Ann Lee")
    gallery.import_file(file)
    gallery.export("archive", tmp_path / "later.zip")
    with Gallery(tmp_path / "restored.db") as restored:
        restored.import_file(tmp_path / "later.zip")
        assert [row.status for row in restored.import_file(file)] == ["unchanged"]
        assert restored.accept_proposal(restored.proposals()[0].id).person == "Ann Lee"
        (named,) = restored.records([face.id])
    assert (named.person, named.source, named.decided_by, named.certainty) == (
        "Ann Lee",
        "questionnaire",
        "May",
        "probable",
    )


def test_codes_proposals_and_differences_follow_a_rescan(location, album, tmp_path):
    folder = tmp_path / "photos"
    folder.mkdir()
    shutil.copy(album / "group.jpg", folder)
    with Gallery(location) as gallery:
        gallery.add([folder, album / "second.png"], jobs=1)
        codes = codes_in(page_of(gallery, "key", tmp_path))
        portrait = gallery.list(["file=second"])[0].id
        gallery.answer(f"{codes[0]},{codes[2]}", "Bo Day", by="May")
        gallery.tell_apart(in_group(gallery)[1].id, [portrait])
        old = gallery.photo(folder / "group.jpg").photo_id
        Image.open(folder / "group.jpg").resize((960, 800)).save(folder / "group again.jpg")
        (folder / "group.jpg").unlink()
        gallery.add(folder, jobs=1)
        before = state_of(gallery)
        new = [face.id for face in gallery.link_rescan(folder / "group again.jpg", old).faces]
        assert [gallery.face_of_code(code).id for code in codes] == new
        assert said(gallery) == [("group again.jpg", "Bo Day", "May")]
        assert [face.id for face in gallery.proposals()[0].shown_with] == [new[2]]
        pairs = {(row["face_id"], row["other_id"]) for row in rows_of(gallery)["different_faces"]}
        assert pairs == {(new[1], portrait), (portrait, new[1])}
        gallery.undo()
        after = state_of(gallery)
        assert all(
            after[table] == before[table] for table in ("proposals", "different_faces", "earlier_faces")
        )


def test_no_mistyped_code_reaches_a_face(local, tmp_path):
    code = codes_in(page_of(local, "key", tmp_path))[3]
    assert local.face_of_code(f" {code.lower().replace('-', ' ')} ") == in_group(local)[3]
    signs = code.replace("-", "")
    slips = set()
    for at in range(len(signs) + 1):
        start, rest = signs[:at], signs[at:]
        slips |= {start + sign + end for sign in ("", "0", *SIGNS) for end in (rest, rest[1:])}
        slips.add(start + rest[:2][::-1] + rest[2:])
    for slip in slips - {signs}:
        with pytest.raises((WrongCall, NotFound)):
            local.answer(slip, "Ann Lee")
    assert local.proposals() == []


def test_a_damaged_file_or_another_gallerys_is_refused_by_name(local, album, tmp_path):
    page = page_of(local, "questions", tmp_path)
    file = answer_file(tmp_path / "from May.json", page, "May", ("Ann Lee", None, ""), ("Bo Day", None, ""))
    whole, second = file.read_text(), codes_in(page)[1]
    with Gallery(tmp_path / "other.db") as other:
        other.add(album / "first0.png", jobs=1)
        with pytest.raises(BadInput, match=r"from May\.json answers the questions of another gallery"):
            other.import_file(file)
    wrong = [whole.replace(second, "22O-222"), whole.replace('"Bo Day"', "7"), whole.replace("Bo", "o" * 300)]
    for damaged in (
        whole[:-20],
        "",
        "[]",
        "[" * 100_000,
        "1" * 5000,
        whole.replace('[{"code"', '[3, {"code"'),
        *wrong,
    ):
        file.write_text(damaged)
        with pytest.raises(BadInput, match=r"from May\.json is damaged"):
            local.import_file(file)
    with pytest.raises(BadInput, match=r"questions\.html holds the questions"):
        local.import_file(tmp_path / "questions.html")
    assert local.proposals() == []
    local.remove_face(local.face_of_code(second).id)
    for encoding in ("utf-8-sig", "utf-16"):  # As Notepad saves text that was pasted from a mail.
        mail = f"Dear Jo,\n\n{whole}\n\nLove, May".replace(", ", ",\N{NO-BREAK SPACE}")
        (tmp_path / "pasted.txt").write_text(mail, encoding)
        assert local.import_file(tmp_path / "pasted.txt")[1].status == "unmatched"
    assert [one.name for one in local.proposals()] == ["Ann Lee"]


def test_answers_come_out_of_a_mail_as_they_were_typed(local, tmp_path):
    page = page_of(local, "questions", tmp_path)
    saved = json.loads(
        answer_file(tmp_path / "a.json", page, "Mäy", ("Jürgen König", "", "a = b")).read_text()
    )
    text = json.dumps(saved, indent=1, ensure_ascii=False)
    pasted, attached, quoted = EmailMessage(), EmailMessage(), EmailMessage()
    pasted.set_content(f"Dear Jo,\n{text}", charset="latin-1", cte="quoted-printable")
    attached.set_content("Dear Jo")
    attached.add_attachment(text.encode(), "application", "json", filename="answers.json")
    quoted.set_content(re.sub("(?m)^", "> ", text.replace(" König", "\nKönig")))
    (marked_up := EmailMessage()).set_content(html.escape(text).replace("\n ", "<br>&nbsp;"), subtype="html")
    for mail in (pasted, attached, quoted, marked_up):
        (tmp_path / "mail.eml").write_bytes(bytes(mail))
        assert len(local.import_file(tmp_path / "mail.eml")) == 1
    assert [(p.name, p.answered_by, p.remark) for p in local.proposals()] == [
        ("Jürgen König", "Mäy", "a = b")
    ]


def test_forget_erases_a_person_from_answers_for_good(gallery, tmp_path):
    page = page_of(gallery, "questions", tmp_path)
    theirs = gallery.face_of_code(codes_in(page)[0]).id
    gallery.name(theirs, "Xanthe Quillon")
    gallery.edit_person("Xanthe Quillon", aliases=["Zuzu"])
    others = ("Zuzu", "certain", "lives in Tromso"), ("Bo Day", "certain", "son of Quillon, Xanthe")
    files = [
        answer_file(tmp_path / "a.json", page, "Wilhelmina", ("Xanthe Quillon", None, "a nurse"), *others),
        answer_file(
            tmp_path / "b.json", page, "Zuzu", ("", None, ""), ("Cy Roe", None, ""), ("Yorick Vane", None, "")
        ),
    ]
    for file in files:
        gallery.import_file(file)
    gallery.accept_proposal(next(one.id for one in gallery.proposals() if one.name == "Cy Roe"))
    mistaken = gallery.answer(codes_in(page)[3], "Tante Mame", remark="of Bergen", by="Di")
    gallery.accept_proposal(mistaken.id)
    gallery.undo()
    gallery.accept_proposal(mistaken.id, person="Xanthe Quillon")
    gallery.unname([mistaken.face.id])
    gallery.tell_apart(in_group(gallery)[4].id, [theirs])
    before = rows_of(gallery)
    assert gallery.forget(person="Yorick Vane", dry_run=True).texts
    assert rows_of(gallery) == before
    for person in ("Xanthe Quillon", "Yorick Vane", "Wilhelmina"):  # Only answers know the last two.
        gallery.forget(person=person)
    for file in files:
        gallery.import_file(file)
    left = str(rows_of(gallery, "crops", "thumbnails", "descriptors"))
    assert not re.search(
        "Xanthe|Quillon|Zuzu|Tromso|nurse|Yorick|Wilhelmina|Mame|Bergen", left, re.IGNORECASE
    )
    assert [(one.name, one.remark, one.answered_by) for one in gallery.proposals()] == [
        ("Bo Day", "son of [erased]", "[erased]")
    ]
    while any(not step.undone for step in gallery.history()):
        gallery.undo()
    assert gallery.proposals(status=None) == []


def test_faces_are_told_apart_until_they_get_one_name(gallery):
    a, b, c = (face.id for face in in_group(gallery)[:3])
    start = state_of(gallery)
    gallery.tell_apart(a, [b, c])
    gallery.tell_apart(b, [a])
    apart = state_of(gallery)
    assert (len(gallery.history()), len(apart["different_faces"])) == (1, 4)
    gallery.remove_face(c)
    gallery.undo()
    assert state_of(gallery)["different_faces"] == apart["different_faces"]
    gallery.name([a, b], "Ann Lee")
    assert {row["other_id"] for row in rows_of(gallery)["different_faces"]} == {a, c}
    for wrong in (a, b):
        with pytest.raises(WrongCall):
            gallery.tell_apart(a, [wrong])
    gallery.undo()
    gallery.undo()
    assert state_of(gallery)["different_faces"] == start["different_faces"]


def test_a_phone_keeps_unfinished_work_and_saves_answers_that_import(local, browser, tmp_path):
    local.name(in_group(local)[1].id, HOSTILE)
    file = local.export("questions", tmp_path)[0].path
    context, problems = browser.new_context(viewport={"width": 360, "height": 700}, offline=True), []

    def opened():
        page = context.new_page()
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.goto(file.as_uri())
        return page, page.locator("section")

    page, questions = opened()
    assert HOSTILE in questions.nth(2).inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    questions.nth(0).get_by_label("Name").fill("Zoë <i>Ng")
    questions.nth(0).get_by_label("Fairly sure").check()
    questions.nth(0).get_by_label("Remark").fill('=1+1\n"my" aunt')
    page.close()
    page, questions = opened()
    questions.nth(1).get_by_label("Name").fill("Bo Day")
    page.get_by_role("button", name="Save answers").click()
    assert page.evaluate("document.activeElement.id") == "by"
    page.get_by_label("Your name").fill("Aunt May")
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save answers").click()
    assert saving.value.suggested_filename == "answers-Aunt-May.json"
    local.import_file(saving.value.path())
    assert sorted((one.name, one.certainty, one.remark, one.answered_by) for one in local.proposals()) == [
        ("Bo Day", "certainty not stated", None, "Aunt May"),
        ("Zoë <i>Ng", "probable", '=1+1\n"my" aunt', "Aunt May"),
    ]
    assert sorted(len(one.shown_with) for one in local.proposals()) == [1, 2]
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter"))) == questions.count() == 5
    assert problems == []


def test_the_commands(local, run, tmp_path):
    def command(*arguments):
        return run(*arguments, "--gallery", local.location, cwd=tmp_path)

    for face, (name, born) in zip(in_group(local), (("Ann Lee", "2001"), ("Bo Day", "")), strict=False):
        local.name(face.id, name)
        local.edit_person(name, fields={"born": born})
    summary = command("export", "--format", "key").out
    assert re.search(r"may be alive: 1\..*\n.*no dates to tell whether they are alive: 1\.", summary)
    code, further, *_ = re.findall(r'code">([^<]+)', Path(tmp_path, "key.html").read_text())
    assert command("answers", "--code", f"O{code[1:]}", "--person", "Cy Roe").code == 2
    (entered,) = command("answers", "--code", code, "--person", "Cy Roe", "--by", "May", "--json").lines
    assert re.search(r"open +\d+ +Cy Roe +certainty not stated +May", command("answers").out)
    assert "Cy Roe (#3), a new person" in command("answers", "--accept", entered["id"]).out
    assert in_group(local)[2].person == "Cy Roe"
    (both,) = command("answers", "--code", further, "--code", code, "--person", "Di Fox", "--json").lines
    assert both["face"]["id"] == in_group(local)[3].id
    assert command("answers", "--decline", entered["id"], "--decline", both["id"]).code == 2
    nothing = command("forget", "--missing", "--yes")
    assert (nothing.out, nothing.err.strip()) == ("", "No photo is missing, so there is nothing to erase.")


def test_an_answer_does_not_put_someone_twice_in_a_photo(gallery, tmp_path):
    page = page_of(gallery, "questions", tmp_path)
    codes = {gallery.face_of_code(code).id: code for code in codes_in(page)}
    first, beside, *_ = (face.id for face in in_group(gallery) if face.id in codes)
    gallery.name(first, "Ann Lee")
    proposal = gallery.answer(f"{codes_in(page)[0]},{codes[beside]}", "Ann Lee", certainty="certain")
    gallery.accept_proposal(proposal.id, faces=[face.id for face in proposal.shown_with])
    assert {face.id for face in gallery.list(["person=Ann Lee"])} == {first, proposal.face.id}
