"""The name in the words for one person, and what the other words say of it.

Words become a name only if they are shaped like one. The others are a remark on a name, or stand for someone
who is not named, or else are `unread`.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from facefolio.gallery.names import name_words as known
from facefolio.gallery.names.lexicon import (
    is_given_name,
    is_plain_word,
    is_role,
    is_surname,
    kind_of,
)
from facefolio.gallery.names.name_words import (
    ABSENT,
    BRACKETS,
    GENERATION,
    INITIALS,
    ORDINAL,
    PARTICLE,
    SUFFIX,
    SURNAME,
    first_key,
    is_stray_word,
    is_title,
    word_key,
)
from facefolio.gallery.names.remarks import HEDGE, doubt_in, is_note, without_denial
from facefolio.gallery.records.text import (
    DOUBT,
    LONGEST_NAME,
    RECENT,
    UNCLEAR,
    is_name,
    without_doubt,
    words_of,
)

_MOST_WORDS = 8  # In a name.
_WORD = re.compile(r"[(\[][^()\[\]]*[)\]],?|(?:[bd]\.|born|died) \d{4}\b\??|[^\s(\[]+|\S")
_LETTERS = re.compile(r"[\"“'‘]?[^\W\d_][^\d_:;=<>@#$%&*+!(){}\[\]\\|~^]*")
_LABEL = re.compile(r"(?:sitter|subject) (?:\d+|[a-z])\b.*|[a-z]\d+", re.I)  # Researchers number people.
# It stands in place of a surname: Catherine of Aragon, Ivan IV the Terrible, Prince Albert of Monaco.
_EPITHET = re.compile(
    rf"(?:\S+|(?!Earl ){known.NOBLE}(?: [A-Z]\S*){{1,3}}|(?:[A-Z]\S* ){{1,3}}[IVX]+)"
    r" (?:of|the)(?: [A-Z]\S*){1,3}"
)
_PEER = re.compile(
    rf"(?:[A-Z]\S* ){{0,3}}[A-Z][\w-]+, (?:{ORDINAL} )?{known.NOBLE} of(?: [A-Z][\w-]+){{1,2}}"
)
_VERB = re.compile(r"[a-z]+(?:ing|ed| the| an?| his| her)\b")
_OPENING = re.compile(
    r"^(?:[*†+] ?|-+ |\d{4}s?(?: -|:)? |\d\d? (?=[A-Z]\.|[A-Z]\S* [A-Z]\.)"
    r"|[Aa] (?=M(?:rs?|iss)\b)|(?i:either |then |(?:this|here|that) is |that'?s |definitely |certainly "
    r"|includ(?:es|ing) |(?:sitter|subject|depicted|inset)s?: |(?:an? |the )?(?:\w+[ -])?"
    r"(?:portrait|photo(?:graph)?|picture|wedding|marriage|engagement|christening|baptism|birthday) of ))"
)
# Without brackets it needs lower case, since Missing is a surname too.
_NOT_THERE = re.compile(
    rf"(?:(?i:(?:[(\[]| - )(?:{ABSENT}|(?:the )?photographer|donor|took [\w ]+"
    rf"|taking (?:the|this) (?:photo|picture)\w*|behind (?:the )?camera))"
    rf"|^ (?:(?:is |was )?(?:{ABSENT})|was (?:ill|sick|away)|took (?:the|this) (?:photo|picture)\w*))"
    r"(?: today| that day)?(?:[)\]]|$)"
)
_NO_PERSON = re.compile(
    r"(?:[(\[]| - |^ (?=the ))(?:(?:the|an?|our|his|her) )?(?:dog|cat|horse|pony|pet|family|house|home|farm"
    r"|grave\w*|headstone|tombstone|obituary|funeral|letter|signature|certificate|ship|boat|steamer|schooner|locomotive"
    r"|misidentified|mislabell?ed|wrongly identified|no|(?:wrong(?: name)?|incorrect|not (?:him|her)|deleted"
    r"|erased|(?:crossed|struck|scratched) (?:out|through))(?:[,;:][^()?]*)?"
    rf"|(?:{'|'.join(known.KIN)}) of)(?:[)\]]|$)",
    re.I,
)
ABOUT_ANOTHER = re.compile(
    r"(?:\b(?:(?<!front )of|by|per|to|at|later|married|mrs?|m|st)\b|\w/o|['’]s [a-z]+ )[^()]*", re.I
)
GAP = re.compile(
    r"[?_*…-][?_.*…-]*|\.{2,}|x+|blank|unid(ent)?\.?|(name )?forgotten|n[./]k\.?|a\. ?n\. other", re.I
)
_AGES = {"old", "young", "little", "late"}
_ROLE_AND_NAME = re.compile(r"((?:\w+ )?[^\s,]+) \(([A-Z][^()]*)\)")  # Mother (Ann Lee)
_NEVER_NAMES = known.COMMON - known.ALSO_NAMES
_WITHIN_A_NAME = re.compile(  # "Smith minor" is a younger brother at school.
    rf"{PARTICLE.pattern}|[yei]|(?:d|l|al|el)['’-]\w+|n[eé]e|geb\.|geborene|aka|a\.k\.a\.|alias"
    rf"|{GENERATION}|(?:ma|mi|min|major|minor|minimus)\.?"
)
# A lone 0 is what a formula gives for an empty cell.
_NUMBERED = re.compile(
    r"[^\W\d][\w'’-]*(?: [\w'’.-]+){0,2}[ _-]?(?<!\d)\d{1,3}|\w+_\w+|Person [A-Z]|(?!0+$)\d{1,3}|\d{5,}"
)
_NUMBERED_PEOPLE = {"person", "a", "c", "student", "pupil", "name", "id"}
_MARKUP = re.compile(r"[=@].+|[+-](?:\d|\w+[(|]).*|.*<(?!br|[A-Z][a-z]+>|\S+@\S+>)[^<>]+>.*")


@dataclass(frozen=True)
class Listed:
    """One place in a list. Without a name it is a gap."""

    text: str  # The words that it was read from.
    name: str | None = None  # As typed.
    certainty: str | None = None
    has_remark: bool = False  # The text says more than the name and its certainty.
    is_uncounted: bool = False  # "Others" stands for any number of faces.
    is_unread: bool = False  # It may be a name, several, or nobody.
    is_unclear: bool = False  # Only the number of faces can show whether these words are for someone.
    is_absent: bool = False
    is_choice: bool = False  # One of "Ann Lee or Bo Day".


@lru_cache(RECENT)
def read_name(typed: str, caseless: bool = False) -> Listed:
    """`caseless` says that capitals do not mark names."""
    text = re.sub(r"^[(\[\"“]([^()\[\]\"“”]*)[)\]\"”]$", r"\1", typed).rstrip("*†")
    text, certainty = without_doubt(re.sub(rf" \(, ({DOUBT})\)", r" (\1)", text))
    typed = re.sub(r" \(, ([^()]*)\)", r", \1", typed)
    if (role := _ROLE_AND_NAME.fullmatch(text)) and _stands_for(role[1], role[2]):
        text = f"{role[2]} - {role[1]}"
    if _LABEL.fullmatch(text):
        return Listed(typed, text, certainty)
    words = _WORD.findall(bare := _OPENING.sub("", text))
    if len(text) > 2 * LONGEST_NAME or not (found := _name_among(words, caseless)):
        return _nobody(typed, bare)
    name = " ".join(words[found]).rstrip(",:")
    if re.fullmatch(INITIALS, name) and certainty:  # "C. ?"
        return Listed(typed)
    if re.search(r"(?:[a-z]{2}|[A-Z]{3})\.$", name) and not SUFFIX.fullmatch(name.split()[-1]):
        name = name[:-1]  # The end of a sentence.
    after = " ".join(["", *words[found.stop :]]).replace("(, ", "(")
    remark = " ".join(words[: found.start]) + after
    if _NO_PERSON.search(remark):
        return Listed(typed, is_uncounted=True, is_unread=True)
    is_absent = bool(_NOT_THERE.search(remark))
    if not (certainty or is_absent):
        # After a library's heading, "artist" says who made the picture.
        is_maker = re.search(r", \d{4}", name) and re.search(r"(?i)\b(?:artist|author)\b", after)
        certainty = UNCLEAR if is_maker else doubt_in(f"{' '.join(words[: found.start])},{after}")
    after = without_denial(after)
    # "Ann Lee, on her lap is Bo" has a second face. "Ann Lee, wife of Bo" has none.
    owner = r"(?:(?<=\()(?:[A-Z][\w.]* )+)?[^\s(]+['’]s (?!lap|knee|arm)"  # Also "(Bo Day's sister)".
    said = words_of(re.sub(owner, "", ABOUT_ANOTHER.sub("", after))).split()
    has_more = not (known.GIVEN | {"lap", "knee", "arms"}).isdisjoint(said)
    has_remark = bool(remark) or bare != text
    return Listed(typed, name, certainty, has_remark, has_more, is_unread=has_more, is_absent=is_absent)


def _stands_for(outer: str, inner: str) -> bool:
    """Whether the name is that in brackets, as in "Mother (Ann Lee)" and "Brown Owl (Ann Lee)"."""
    keys, (titles, words) = [*map(word_key, outer.split())], known.split_titles(inner)
    if is_stray_word(inner) and not (is_given_name(word_key(inner)) or is_surname(word_key(inner))):
        return False  # "Wife (Blackpool)"
    is_whole = bool(titles) or (len(words) > 1 and word_key(words[0]) in known.GIVEN)
    is_no_name = len(keys) == 1 or (keys[0] not in known.GIVEN and is_plain_word(keys[1]))
    is_bare = all(word[0].isupper() and not re.search("['’]s$", word) for word in words)
    return keys[-1] in known.ROLES or (
        is_whole and is_bare and is_no_name and not known.is_married_name(inner)
    )


def _name_among(words: list[str], caseless: bool) -> slice | None:
    start = _after_role(words, caseless) or _after_other_words(words)
    titled = start + known.count_titles([*takewhile(lambda word: word[0] not in "([-", words[start:])])
    end = titled
    while end < len(words) and _goes_on(words[titled:end], words[end], words[end + 1 :], caseless):
        end += 1
    while titled < end < len(words) and words[end - 1].islower() and PARTICLE.fullmatch(words[end - 1]):
        end -= 1
    own, rest = [word for word in words[titled:end] if word[0] not in "(["], words[end:]
    keys, name = [*map(word_key, own)], " ".join(words[start:end])
    is_common = all(key in known.COMMON for key in keys) and not (titled > start and keys)
    if (is_common and keys != ["young"]) or is_title(name) or GAP.fullmatch(name):
        return None
    if keys[0] in ("to", "re", "love") and "," not in name and not known.GIVEN.isdisjoint(keys[1:2]):
        return None  # An inscription, as "To Ann Lee" is. To and Love are surnames too.
    given = "".join("g" if key in known.GIVEN else "s" for key in keys)
    is_two = (
        given == "gsgs"
        and keys[2] in known.ONLY_GIVEN
        and "," not in name
        and all(len(k) > 2 for k in keys[1::2])
    )
    is_two &= not any(map(PARTICLE.fullmatch, keys[1::2])) and not SUFFIX.fullmatch(keys[-1])
    has_given_name = keys[0] in known.GIVEN or "," in name
    if not has_given_name and re.search(r'["“”]', re.sub(r'["“][^"“”]*["”](?= )', "", name)):
        return None  # Quotes at the end are round a ship or a mascot, as in 'Lancaster "Mickey"'.
    if is_two or len(own) > _MOST_WORDS or not is_name(name):
        return None
    if is_stray_word(name) and rest and word_key(rest[0].strip("(,) ")) in known.SOMEONE | known.REGIONS:
        return None  # "Lee, infant" is not called Lee alone, and "Portland, Maine" is nobody.
    if not rest or rest[0][0] in "([" or rest[0] == "-":
        return slice(start, end)
    is_owned = len(rest) > 2 and " " not in name and keys[0] not in known.GIVEN  # Gift of Ann Lee
    is_owned |= " " not in name and is_role(keys[0])  # Minister of Works
    if known.THINGS.isdisjoint(map(word_key, rest)) and _EPITHET.fullmatch(" ".join(words)) and not is_owned:
        return slice(0, len(words))
    if is_stray_word(name) or (" " not in name and word_key(rest[0]) == "of"):  # "Picnic at the lake"
        return None
    if rest[0].istitle() and (keys[0] not in known.GIVEN or kind_of(word_key(rest[0])) == "places"):
        return None  # The capitals go on, as in "Kennedy Space Center".
    # "John Lee daughter" may be his daughter, and "John Lee farm" is no person.
    role = [*takewhile(lambda key: key in known.WHAT_KIND | known.SOMEONE, map(word_key, rest))]
    is_kin = role and word_key("".join(rest[len(role) :][:1])) == "of"
    is_remark = (
        word_key(rest[0]) in known.LINKS
        or (word_key(rest[0]) in known.OFFICES | {"bride", "groom"} and keys[0] in known.GIVEN)
        or re.match(rf"\d|(?:[bdfm]|ca?)\.|{ORDINAL} |{ABSENT}", " ".join(rest))
        or (keys[0] in known.GIVEN and word_key(rest[0]) not in known.COMMON and _VERB.match(" ".join(rest)))
        or own[-1].endswith(":")
    )
    return slice(start, end) if is_kin or is_remark else None


def _after_role(words: list[str], caseless: bool) -> int:
    """Where the name begins in "the bride Ann Lee", "Ann's son Bo" or "Soviet pilot Ann Lee"."""
    keys = [*map(word_key, words[:_MOST_WORDS])]
    for at in range(len(keys) - 1, 0, -1):
        last = at - 1 - (at > 1 and keys[at - 1] == "-")
        is_marked = words[at - 1][-1] in ":-" or (words[last].islower() and not caseless)
        is_plain = is_marked or keys[at] in known.GIVEN
        if words[at][0] in '"“':
            continue  # The schooner "Mary Lee"
        if keys[last] not in known.ROLES and not (is_plain and (keys[last] in _AGES or is_role(keys[last]))):
            continue
        owner = max((n + 1 for n in range(last) if re.search("['’]s$", keys[n])), default=0)
        before = re.sub(r" of (?=the\b|$)", " ", " ".join(keys[owner:last])).split()
        strange = [key for key in before if key not in known.ROLES | known.WHAT_KIND]
        is_described = is_marked and len(strange) == 1 and strange[0] not in known.COMMON | known.GIVEN
        if "of" in keys[last - 1 : last] and not keys[last].startswith("hono"):
            continue
        if words[last][-1] == "," or (strange and not is_described) or keys[at] in known.COMMON:
            continue
        is_sure = last or keys[at] in known.GIVEN or keys[last] not in known.ALSO_NAMES
        is_whole = len(words) > at + 1 and _goes_on(words[at : at + 1], words[at + 1], [], caseless)
        if is_marked or owner or before or (is_sure and is_whole and keys[last] not in known.RANKS):
            return at
    return 0


def _after_other_words(words: list[str]) -> int:
    """Where a whole name begins in "Postdoc Ann Lee" or "Old Mrs Lee", after words that are nobody's name."""
    for at, word in enumerate(words[: min(len(words) - 1, 3)] if not known.count_titles(words) else []):
        key = word_key(word)
        if at and word[0].isupper() and words[at + 1][0].isupper() and (is_given_name(key) or is_title(word)):
            return at
        if not (word.istitle() and word[1:].isalpha()) or is_title(word) or key in known.COMMON - _AGES:
            break
        if not (is_plain_word(key) or (key in _AGES and is_title(words[at + 1]))):
            break
    return 0


def _goes_on(name: list[str], word: str, after: list[str], caseless: bool) -> bool:
    """Whether this is the next word of a name."""
    key = word_key(word)
    if word[0] in "([":  # A nickname, a birth name or years stay, since they tell namesakes apart.
        inner = word.strip("()[],")
        is_word = all(w[0].isupper() and word_key(w) not in known.COMMON for w in inner.split())
        is_own = len(inner) > 1 and is_word and not (is_title(first_key(inner)) or HEDGE.search(inner))
        is_own = is_own and not is_note(inner)
        return bool(name and word[1:2] != "," and (is_own or SUFFIX.fullmatch(inner) or inner in ("1", "2")))
    if name and SUFFIX.fullmatch(
        re.split(r" \(|(?<=\d{4}) - ", " ".join([word, *after]))[0].replace(",", "")
    ):
        return True
    if not _LETTERS.fullmatch(word.rstrip(":")) or re.search("['’]s$|s['’]$|[a-z]/[a-z]|/.*/", word):
        return False
    if not name and "/" in key and len({part[:1] for part in key.split("/")}) > 1:
        return False  # "Tom/John Lee" may be one, two or either, unlike "Ann/Anne Lee".
    if name and (name[-1].endswith(":") or (not word.endswith(",") and key in ("the", "of"))):
        return bool(after) and bool(re.fullmatch(GENERATION, f"{word} {after[0]}"))
    if word.islower() and not caseless:
        is_slip = len(name) == 1 and word_key(name[0]) in known.GIVEN and not after  # "Ann lee"
        if word in ("y", "e", "i") and word_key(" ".join(name)) in known.GIVEN:
            return False  # "Juan y María" are two, unlike Ortega y Gasset.
        return bool(_WITHIN_A_NAME.fullmatch(word)) or (
            is_slip and key not in known.COMMON and not is_plain_word(key)
        )
    if (surname := [*name, word][0]).isupper() and surname.endswith(",") and not caseless:
        # As in "JEWETT, Joshua Husband", a catalogue's form leaves no doubt.
        return key not in known.LINKS
    if name and name[-1].endswith(",") and key in known.RANKS and first_key(" ".join(after)) in known.GIVEN:
        return True  # "Ward, Sister Agnes"
    beside = [*map(word_key, after[:1] if word.endswith(",") and not name else name)]
    if key in known.RARE_SURNAMES and beside and beside[0] in known.GIVEN:
        return all(each in known.GIVEN or len(each.rstrip(".")) == 1 for each in beside)
    if not {key, *re.split("[-/]", key)[1:]}.isdisjoint(_NEVER_NAMES):
        return False
    return not (caseless and len(name) > 1 and len(key) > 1 and key in known.LINKS | known.KIN)


def without_role(text: str) -> str:
    """The name in "the bride Ann Lee"."""
    return read_name(text).name or text


def is_label(text: str) -> bool:
    """Whether it is meant as typed, as "Person 3", Ann_Lee and a formula are. "Boy 2" is a gap."""
    words = set(words_of(text.replace("_", " ")).split())
    is_plain = words.isdisjoint(known.COMMON - _NUMBERED_PEOPLE) and all(
        is_name(w) for w in words if w[1:].isalpha()
    )
    return bool(_MARKUP.fullmatch(text) or (_NUMBERED.fullmatch(text) and is_plain))


def has_comma_within(text: str) -> bool:
    """As "Mary, Queen of Scots" and "King Jr., Martin Luther" have, unlike "John Lee Jr., Ann Day"."""
    if _PEER.fullmatch(text):
        return known.COMMON.isdisjoint(map(word_key, text.partition(",")[0].split()))
    found = re.fullmatch(rf"(.+?),? {GENERATION}, ([\w .'’-]+)", text)
    return bool(
        found
        and SURNAME.fullmatch(found[1])
        and found[2].istitle()
        and found[1].lower() not in known.ONLY_GIVEN
    )


def is_inverted(text: str) -> bool:
    """Whether it is like "Van Dyke, Ann", and begins with a word that is no given name."""
    found = re.fullmatch(rf"({SURNAME.pattern}), [^,]+(?:, \d.*)?", text, re.I)
    return bool(found) and first_key(text) not in known.GIVEN


def may_be_inverted(text: str) -> bool:
    """As "Marie, Clémence" and "García Márquez, Gabriel José" may be, and "Ann Lee, Bo Day" is not."""
    found = re.fullmatch(rf"(?:{PARTICLE.pattern} )*\w+( \w+)?, \w+( \w+)?", text, re.I)
    words = words_of(text).split()
    if not (found and text.istitle() and known.COMMON.isdisjoint(words)):
        return False
    return not found[1] or (words[0] not in known.GIVEN and (not found[2] or words[-1] in known.ONLY_GIVEN))


def _nobody(typed: str, text: str) -> Listed:
    """A gap, if the words are for someone."""
    words = words_of(BRACKETS.sub("", text)).split()
    head = [*words[:1], *takewhile(lambda word: word not in known.LINKS - known.WHAT_KIND, words[1:])]
    is_kin = (
        head and head[0] in known.KIN and words[len(head) :][:2] not in ([], ["of", "the"]) and "of" in words
    )
    if is_kin and text[0].islower():  # After a name, "wife of Bo Day" may be that person or the next.
        return Listed(typed, is_uncounted=True, is_unread=True)
    if not known.SEVERAL.isdisjoint(head) or head == ["et", "al"]:
        return Listed(typed, is_uncounted=True)
    if not is_name(" ".join(words)) or GAP.fullmatch(text) or head[-1] in known.SOMEONE or is_title(head[-1]):
        return Listed(typed)
    return Listed(typed, is_uncounted=True, is_unread=True)
