"""Who is shown, by keywords such as People/Family/Ann Lee. Any kind of tags can hold those."""

import re
from collections.abc import Iterable

# The heading may lie under others, and be marked so that it sorts first: Keywords/People, [PEOPLE], 1 Who.
_PERSON = re.compile(
    r"(.*?/)??(?:[^\w/]|[\d_])*"
    r"(?:people(?: tags)?|who|faces|person(?:s|en|nes|as|e|er)?|pessoas|mensen|osoby|люди)"
    r"(?:[^\w/]|_)*/(.*/)?(.+)",
    re.IGNORECASE,
)
# These lie under People too, and do not say who is shown: People/Photographers/Ann Lee, People/Surnames/Lee,
# and one word in any group, as People/Moss/Ida or People/Family/Lee. One word of CJK is a whole name.
_NOT_SHOWN = re.compile(
    r"/(?:(?:surnames?|(?:last|family) names|families)/[^/ ]+"
    r"|[^/]*\b(?:photographers?|studios?|donors?|owners?|senders?|recipients?|pets|mentioned|absent"
    r"|not (?:shown|pictured)|(?:taken|scanned|donated|owned|identified) by)/.+"
    r"|.+/[^/ ,._\u2e80-\uffff]+)$",
    re.IGNORECASE,
)
_IN_DOUBT = re.compile(
    r"\?|\b(?:possibl[ey]|probabl[ey]|maybe|perhaps|likely|un(?:certain|confirmed|sure|verified)|not sure"
    r"|tentative|doubtful|guess(?:es)?|suggested|to (?:be )?(?:check|confirm|verif)\w*)\b",
    re.IGNORECASE,
)


def people_in_keywords(keywords: Iterable[str]) -> tuple[list[str], list[str]]:
    """Those who are shown, and the other words under People. A group such as Possible adds a "?"."""
    paths = dict.fromkeys(keyword.replace("|", "/") for keyword in keywords)
    groups = {path.rpartition("/")[0] for path in paths}  # As People/Lee is, above People/Lee/Ann Lee.
    shown, others = [], []
    for path in paths:
        if path in groups or not (tag := _PERSON.fullmatch(path)):
            continue
        above, below, name = tag.groups("")
        group = above + below
        if _NOT_SHOWN.search(f"/{group}{name}"):
            others.append(name)
        else:
            shown.append(f"{name.rstrip('?')}?" if _IN_DOUBT.search(group) else name)
    return shown, others
