"""The words that names are made of or stand among, and the forms that one name takes."""

import re
from functools import lru_cache

from facefolio.gallery.records.text import RECENT, is_gap, is_name, unaccented, words_of


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# With one of these, the name that follows may be her husband's.
MARRIED = word_set("mrs lady mme madame frau fru mevr mevrouw mev sra signora smt widow")
WIVES = word_set("mesdames mmes mdmes")  # So may each name of a list after one of these.
RANKS = MARRIED | word_set(
    """mr miss ms messrs master sir lord herr mlle dr doctor prof professor rev revd reverend fr father sr
    pastor rabbi sister hon pvt pte private pfc cpl lcpl lance corporal sgt ssgt msgt sergt sergeant staff
    cadet ens ensign lt lieut lieutenant capt cpt captain maj major col colonel brig brigadier gen general adm
    admiral cdr cmdr commander gnr gunner spr sapper tpr trooper seaman officer chief judge mayor gov governor
    sen senator rep rfn rifleman fus fusilier gdsm guardsman dmr drummer bugler piper bdr bombardier dvr sigmn
    driver signalman cfn pnr rct sjt serjeant csm rsm bsm ssm cqms rqms qms wo wo1 wo2 woi woii 2lt 1lt adjt
    adjutant qm quartermaster bandmaster bandsman chaplain padre surgeon surg midshipman cpo cdre commodore
    lac aircraftman ldr leader marshal rt revs canon archdeacon cllr councillor coun ald alderman dame insp
    inspector bro deacon det detective bishop ab po acw ven sis constable sheriff lbdr atty engr cantor imam
    archbishop monsignor msgr frl fraulein froken mnr dhr srta shri sri pandit alhaji datuk capitaine leutnant
    oberleutnant hauptmann sepoy naik havildar jemadar subedar risaldar stoker justice comdr commdr"""
)
# After a name, one of these is a remark on it.
OFFICES = word_set(
    """teacher schoolteacher principal headmaster headmistress supt superintendent coach manager mgr trainer
    asst assistant president pres vice chairman secretary sec treasurer treas nurse matron astronaut cosmonaut
    pilot engineer scorer umpire referee bursar groundsman mascot organist choirmaster choirmistress conductor
    accompanist soloist poet author artist actor actress singer lawyer attorney dentist physician midwife
    blacksmith shopkeeper postmaster postman librarian director founder labourer laborer seamstress
    dressmaker housekeeper goalkeeper pitcher catcher veteran chair regent registrar quarterback
    jockey accountant adviser advisor sponsor"""
)
WOMEN = MARRIED | word_set(
    """miss ms mlle frl fraulein froken srta dame aunt auntie aunty grandma granny nana mom mum oma
    nonna tante abuela"""
)
MEN = word_set("mr master sir lord herr mnr dhr shri uncle grandpa grandad dad opa nonno onkel")
# With a lone name these stay, as a rank does: Aunt Mary, Baby Lee.
FAMILIAR = (WOMEN | MEN | {"cousin", "baby"}) - RANKS
# These only begin a title, as in Wing Commander.
_QUALIFIERS = word_set(
    """the first second 1st 2nd 2d sub acting commanding company regimental colour clr warrant petty leading
    able ordinary air field drum pipe flight flt flying fg plt wing wg group gp squadron sqn very right deputy
    great gt police fire emeritus vice flg tech lce ch"""
)
KIN = word_set(
    """mother father parent brother sister son daughter dau child wife husband widow widower spouse fiance
    fiancee aunt uncle cousin niece nephew twin grandmother grandfather grandson granddaughter grandchild
    stepmother stepfather stepson stepdaughter godmother godfather friend neighbour neighbor relative"""
)
SOMEONE = KIN | word_set(
    """man woman male female lady gentleman boy girl kid baby infant toddler person someone somebody soldier
    sailor student pupil classmate worker servant maid nanny guest visitor stranger driver priest nun bride
    groom bridegroom bridesmaid groomsman honour honor flowergirl pageboy usher vicar rector curate minister
    verger churchwarden chorister foreman forewoman gardener clerk me myself self stillborn"""
)
SEVERAL = {f"{word}s" for word in SOMEONE - {"man"} | OFFICES | {"officer"}} | word_set(
    """men women ladies gentlemen children grandchildren grandparents siblings babies wives people others rest
    remainder several some various many everyone unknowns couple group crowd family families familie famille
    misses prefects monitors deputies miners staff class team band crew choir party members etc"""
)
# They may stand before a word for someone.
WHAT_KIND = word_set(
    """a an the his her their my our one young younger youngest old older oldest elder eldest elderly little
    small tall bearded other same late best head chief great grand step half first second third only adopted
    maternal paternal future flower unidentified unknown unnamed seated standing"""
)
# After a name, one of these begins a remark on that person.
LINKS = word_set(
    """of in at on as to from near by for with without before after during about around circa ca c aged age
    the his her their who is are was were has had all both born died married taken wearing holding carrying
    standing seated sitting kneeling lying smiling reading playing riding driving working looking dressed
    left right centre center middle front back rear top bottom far behind beside next between outside inside
    under when while later formerly deceased w/ abt s/o d/o w/o"""
)
# Words of a scene or of a cataloguer's note.
THINGS = word_set(
    """portrait photo photos photograph picture image snapshot postcard negative tintype print copy scan total
    totals face album page view scene landscape studio photographer wedding marriage funeral christening
    baptism birthday anniversary graduation reunion picnic christmas xmas thanksgiving holiday vacation trip
    outing parade ceremony celebration meeting dinner gathering school college university academy hospital
    hotel church chapel cemetery grave gravestone headstone tombstone memorial monument statue house home
    homestead farm ranch barn cabin cottage building store shop factory office station street road avenue
    bridge river falls mountain mountains island beach harbor harbour garden yard porch city town village
    county township main central company co inc ltd bros club society association regiment infantry cavalry
    artillery battalion army navy baseball football basketball car truck tractor boat ship train wagon horse
    horses dog dogs cat cats pet pets cow cattle flowers bible doll hat uniform dress map letter document
    certificate newspaper blank empty blurry blurred damaged faded torn duplicate missing absent none nobody
    no not yes see ask check need needs research todo tbd tba pending unsure unclear unlabeled unlabelled
    unmarked misc miscellaneous unsorted ignored above below previous reverse verso caption label note notes
    name names written says too this that these those it they we she you and or but if be been can cannot
    could would very just also again here there two three four five six seven eight nine ten row new true
    false residence works mill bay springs rapids creek valley heights point fort painting drawing park lake
    lodge mount camp castle temple north south east west upper lower easter summer winter spring sunday fair
    field grove hardware grocery bakery bank bar saloon restaurant theatre theater library museum courthouse
    depot railroad railway mine quarry dam canal canyon tower square lighthouse orchard kitchen parlor parlour
    room interior exterior aerial panorama war civil world battle soldiers model automobile airplane bicycle
    buggy machine steamer uss hms union league committee council board department division squad platoon unit
    troop orchestra chorus congregation methodist baptist lutheran catholic presbyterian episcopal national
    american royal state grade kindergarten confirmation communion festival carnival concert dance game race
    harvest flood storm snow sunset tree trees obituary clipping article census record card envelope book
    cover frame slide detail crop cropped enlargement original version restored sample test generations
    generation january february september october november december monday tuesday wednesday thursday friday
    saturday unk fnu lnu info id item box folder file multiple mystery downtown photographers title labeled
    labelled signed inscribed courtesy unconfirmed living brothers cousins papers fonds something spa"""
)
REGIONS = word_set(
    """alabama alaska arizona arkansas california colorado connecticut delaware hawaii idaho illinois iowa
    kansas kentucky louisiana maine maryland massachusetts michigan minnesota mississippi missouri nebraska
    nevada hampshire jersey ohio oklahoma oregon pennsylvania tennessee texas utah vermont wisconsin wyoming
    usa ontario quebec canada england scotland wales germany sweden norway italy australia"""
)
# Where a name is expected, these are likelier to be one than part of a place's name.
OFTEN_NAMES = word_set(
    """park page west north field flowers snow storm summer winter guest hall hill lane court
    sunday gift long young brown green white black gray grey wood baker cook love day"""
)
# With a capital and beside another name, these are names.
ALSO_NAMES = OFTEN_NAMES | word_set(
    """a c an to her my me man child son kid friend self male bride groom usher rector priest foreman gardener
    clerk driver sailor nurse singer pitcher honor young younger old elder little small best head grand late
    flower back top bottom standing near born church chapel house home street bridge beach garden
    yard main bible doll christmas blank row can be you she ten train falls mountain island town cousins
    parent parents brothers childs sons friends rest band true mill fort england wales lake lodge mount camp
    castle temple south east upper lower easter spring sunday fair grove dam just during"""
)
# These are names only beside a given name: Ben Bay, but not Green Bay or John Lee Orchard.
RARE_SURNAMES = word_set(
    """bay tower orchard kitchen barn bank bar porch store battle royal council troop box card book frame
    cover sample race game dance harvest flood tree ship wagon new left right front"""
)
ROLES = SOMEONE | OFFICES | FAMILIAR
COMMON = OFFICES | SOMEONE | SEVERAL | WHAT_KIND | LINKS | THINGS | REGIONS
CUT_GIVEN = word_set("wm geo chas thos jas jos jno robt benj saml edw edwd richd fredk eliz margt")
# A name needs none of these. They only settle cases such as "Ann Lee, Boston" and "Lloyd George, David".
ONLY_GIVEN = CUT_GIVEN | word_set(
    """abigail ada adele adrian agatha agnes al alan alf alfie alice alison alma alvin amanda amelia amy
    andrea andrew angela anita ann anna anne annette annie antonio archie audrey barbara beatrice ben bernice
    bert bertha bertie bess bessie beth bethany betsy betty beverly bill billy blanche bo bob bobby brenda
    brian bridget bryan bud carmen carol carole caroline carolyn carrie catherine charlie charlotte cheryl
    chloe christina christine claire clara clare clarence claude clive colin connie cora cy cyril daisy dan
    danielle danny darren dave debbie deborah debra denis denise derek di diana diane dick dolly don donald
    donna dora doris dorothy ed eddie edith edna edward effie eileen elaine eleanor elijah elisabeth eliza
    elizabeth ella ellen elsa elsie emil emily emma eric erik erna ernie esther ethel eugene eunice eva evelyn
    fanny fiona flo florence frances francisco fred freda freddie frieda gail gareth gary gavin gene geoff
    geoffrey georg geraldine gertrude gillian giovanni giuseppe gladys graeme greta grete gus gustav hannah
    hans harold harriet harry hattie hazel helen henrietta hilary hilda hiram homer hugh ian ida ingrid irene
    irma isabel isabella ivan ivy jack jacqueline jan jane janet janice jason jean jeff jennie jennifer jenny
    jeremy jerry jesse jessica jessie jill jim jimmy joan joanna joanne joe johanna johannes john johnny
    jonathan jose josef josephine joshua juan judith judy julia julie julius justin karen karl kate katherine
    kathleen kathryn katie ken kenneth kevin larry lars laura lauren leah len lena leo lillian lillie lily
    linda lisa lizzie lois lorraine lottie louisa louise lucille lucy luis lula lydia lynda mabel mae maggie
    mamie margaret maria marian marie marilyn marion marjorie martha mary matilda maud maude maureen megan
    melanie melissa michelle mike mildred minna minnie miriam molly muriel myra myrtle nancy naomi natalie
    nathaniel ned neil nell nellie nettie nicola nicole nigel nils nora norma ole olga olive olivia orville
    oscar pam pamela pat patricia paula pauline pearl pedro peggy pete phoebe phyllis pierre polly priscilla
    rachel rebecca reg reginald reuben rita ron ronald rosa rosemary rosie ruby rufus ruth sadie sally sam
    samantha sandra sara sarah sean sharon sheila shirley sid sidney silas sophia sophie stan stella stephanie
    steve steven sue susan susanna susie suzanne syd sylvia ted terence teresa thelma theodore theresa tillie
    tim timothy tina tom tommy tony trevor valerie vanessa vera vic victor viola violet virgil vivian walt
    wanda wendy wilf wilfred wilhelmina will william willie wilma winifred yvonne zoe"""
)
GIVEN = ONLY_GIVEN | word_set(  # These are surnames too.
    """aaron adam albert alexander alfred amos andre anthony anton arthur barry benjamin bernard bruce calvin
    carl carlos cecil charles chester christopher clifford clyde craig daniel david dennis douglas duncan earl
    edgar edmund edwin elmer ernest everett floyd francis frank franz frederick friedrich george gerald gerard
    gilbert glenn gordon grace graham gregory harvey heinrich henry herbert herman hermann horace howard isaac
    jacob james joel johann joseph joyce julian keith lawrence leon leonard leroy leslie lester lewis liam
    louis luke luther lyle malcolm manuel marcus mark martin marvin matthew maurice max melvin michael michel
    nathan nicholas norman oliver otto patrick paul peter philip phillip ralph raymond richard robert roger
    rose roy russell samuel simon stanley stephen stuart thomas vernon vincent walter warren wayne wilbur
    wilhelm willard"""
)
# Each name with the short forms that its letters do not give away.
_PET_NAMES = """ann nan nancy hannah, anthony tony, catherine kate katie kitty kathy, charles chuck,
    katherine kitty kay, dorothy dolly, edward ned ted teddy, eleanor nell nellie nora, ellen nell nellie,
    helen nell nellie lena, elizabeth bess bessie betsy betty libby lisa liz lizzie, frances fanny,
    francis frank, henry hal hank harry, james jim jimmy, john jack jno, jane jenny jennie,
    lawrence larry, martha patsy,
    margaret peg peggy meg madge daisy, mary molly polly mamie mae, michael mike mick, nicholas nick,
    richard dick rick, robert bob bobby, sarah sally sadie, stephen steve, theodore teddy,
    william bill billy, friedrich fritz, francisco paco, jose pepe"""
_HONOURS = word_set(
    """vc gc dso mc mm dcm dfc dfm afc dsc dsm msm bem obe mbe cbe kbe kcb cb cmg td rn ra re ramc raf cf
    ma ba bsc jp md phd dd esq rnvr rnr rrc frs rip sj raaf rcaf rnzaf rafvr usaf usn usnr usmc rcn rlc
    reme rasc aif mp bt"""
)
_NUMBERS = "one|two|three|four|five|six|seven|eight|nine|ten"
_ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth"
NUMBER, ORDINAL = rf"(?:{_NUMBERS}|\d\d?)", rf"(?:{_ORDINALS}|\d\d?(?:st|nd|rd|th|d))"
ABSENT = (
    "absent(?:ees?)?|missing|not (?:pictured|shown|present|photographed|in (?:the |this )?(?:photo|picture))"
)
OWNER = r"(?<![\w.])(?-i:[A-Z])[\w.]*(?: (?-i:[A-Z])[\w.]*){0,7}"  # Whose "Ann Lee's son" is.
ILLEGIBLE = r"ill?eg(?:ible)?\.?|unreadable|indecipherable|unclear|unleserlich|illisible|torn"
INITIALS = r"(?:[A-Z]\. ?){1,5}"
GENERATION = r"(?i:[js]n?r|jun|sen|junior|senior|i{2,3}|iv|the (?:elder|younger))\.?"
# As in "Juan y María García", but also within "Maria da Silva e Costa Neves".
MAY_JOIN_TWO = re.compile(
    rf"(?<=\w) (?:[yei]|en) (?=([A-ZÀ-Ý][^\s,]+) (?:[a-z]{{2,3}} )*(?!{GENERATION}(?!\w))[A-ZÀ-Ý])"
)
NOBLE = (
    "(?:Emperor|Empress|Kaiser|Tsar|King|Queen|Prince(?:ss)?|(?:Grand |Arch)?[Dd](?:uke|uchess)|Marquess"
    "|Marquis|Marchioness|Earl|(?:Visc|C)ount(?:ess)?|Baron(?:ess)?|Saint)"
)
SUFFIX = re.compile(  # What follows a comma and belongs to the name.
    rf"(?:(?:{GENERATION}|\d(?:st|nd|rd|th|d)|esq|mrs?|ms|miss|dr|rev|hon|prof|sir|m\.?d|ph\.?d|d\.?d|r\.?n"
    r"|u\.?s\.?[an]|lt|lieut|col|capt|gen|maj|brig|sgt|cpl|pvt|adm|cdr|ret|#\d+|(?:[bd]\.|born|died)\s?\d{4}\??"
    r"|(?:ca?\.\s?)?\d{4}\??[-–](?:\d{4})?\??|(?:n[eé]e|geb\.|geborene|aka|a\.k\.a\.|alias)\s.+)"
    r"\.?(?: |$)){1,9}",
    re.I,
)
PARTICLE = re.compile(  # A small word that begins a surname.
    r"(?:van|von|vom|der|den|de['’]?|del|dela|delos|della|degli|dei|di|des|du|da|das|do|dos|la|le|los|las|ten|ter|te|zu|zur"
    r"|af|av|ap|ab|al|el|bin|binti|bint|ibn|ben|bat|st\.?|mc|mac|o'|'t)",
    re.I,
)
SURNAME = re.compile(rf"(?:{PARTICLE.pattern} )*\S+", re.I)
NICKNAME = re.compile(r"(?<=[\w.]) ['‘\"“(]([\w ]+)['’\"”)](?= \w)")
BRACKETS = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]")
_GENERATION_ASIDE = re.compile(r" [(\[]([js]n?r\.?|i{2,3}|the (?:elder|younger))[)\]]$", re.I)
_BIRTH_NAME = re.compile(r"(.+ \S+?),? \(?(?:n[ée]e|geb\.|geborene) ([^()]+)\)?", re.I)
_ALSO_KNOWN = re.compile(r"(.+?),? \(?(?:aka|a\.k\.a\.|alias) ([^()]+)\)?", re.I)
_QUOTED = re.compile(r"(.+?) [\"“]([^\"“”]+)[\"”](,? .+|)")
_PLACEHOLDER = re.compile(  # In plain words: for a given name, or for a surname.
    r"^ (?:living|private|privat|hidden|lebend|levend|vivante?|n n|nn|fnu|baby|infant|stillborn|child|son"
    r"|daughter|dau|boy|girl|twin|wife|husband) | (?:n n|nn|lnu|mnu) $"
)
_LONGEST_TITLE = 8  # Words.
_TITLES = RANKS | OFFICES | FAMILIAR


@lru_cache(16 * RECENT)
def word_key(word: str) -> str:
    """As the word lists have it. An initial is in none."""
    key = unaccented(word).strip(",:\"“”'").removesuffix("-in-law").removeprefix("great-")
    if key in COMMON and len(key) in (2, 3) and not word.isascii() and word.rstrip(",").isalpha():
        return word.rstrip(",").casefold()  # Ås and Bär are not the English words.
    return key if len(key) == 2 else key.rstrip(".")


def first_key(text: str) -> str:
    return word_key(text.partition(" ")[0])


def is_stray_word(name: str) -> bool:
    """Whether it is one word that may as well be a town as a person."""
    return " " not in name and name.lower() != name.upper() and word_key(name) not in GIVEN


def as_number(word: str) -> int:
    """Of a NUMBER or an ORDINAL."""
    for words in (_NUMBERS.split("|"), _ORDINALS.split("|")):
        if word.casefold() in words:
            return words.index(word.casefold()) + 1
    return int(re.sub(r"\D", "", word) or 1)


@lru_cache(16 * RECENT)
def is_title(text: str) -> bool:
    """Whether it is nothing but titles, as "Lt. Col." is."""
    text = re.sub(r"^[A-Z]/[A-Z]\b", "officer", text)  # P/O, S/L
    text = re.sub(r"^(?:C\.Q|R\.Q|C\.S|R\.S)[.MS]+\.$", lambda rank: rank[0].replace(".", ""), text)
    words = words_of(re.sub(r"\b\w/|['’]d\b", "", text)).split()  # L/Cpl. and Rev'd
    return bool(words) and words[-1] in _TITLES and all(w in _TITLES or w in _QUALIFIERS for w in words)


def masked(text: str, whole: re.Pattern[str] = BRACKETS) -> str:
    """Of the same length, with nothing left to find in the stretches that must stay whole."""
    return whole.sub(lambda found: re.sub(r"(?s)(?!^ [(\[]).", "x", found[0]), text)


def is_honour(text: str) -> bool:
    """As "M.C." and "DSO" are. Ma and Re are surnames."""
    words = text.replace(".", "").split()
    return bool(words) and all(
        w.lower() in _HONOURS and (w in ("Esq", "Bt") or w[:2].isupper()) for w in words
    )


def count_titles(words: list[str]) -> int:
    """How many of the first words are titles. The last is a name, even Major, and "Major F." is F. Major."""
    ends = range(min(len(words) - 1, _LONGEST_TITLE), 0, -1)
    end = next((at for at in ends if is_title(" ".join(words[:at]))), 0)
    return 0 if end == 1 and re.fullmatch(r"(?:[A-Z]\.)+", "".join(words[1:])) else end


def split_titles(name: str) -> tuple[list[str], list[str]]:
    """The words that are titles, and those of the name, without honours."""
    end = count_titles(words := name.split())
    titles, words = words[:end], words[end:]
    # After a surname alone, as in "Lee M.C.", they are initials.
    shortest = (1 if titles else 2) + sum(
        bool(PARTICLE.fullmatch(word)) for word in words[:-2] if not word.isupper()
    )
    while len(words) > shortest and is_honour(words[-1]):
        words.pop()
    return titles, words


_PET_OF = {(pet, full) for full, *pets in map(str.split, _PET_NAMES.split(",")) for pet in pets}


def is_short_for(short: str, name: str) -> bool:
    """As tom, thos and t are for thomas, and peggy is for margaret. Both are plain words."""
    stem, letters = _stem(short), iter(name[:20])
    is_cut = stem[:1] == name[:1] and all(letter in letters for letter in stem[:8])
    return bool(stem and (is_cut or (stem[2:] and name.endswith(stem)))) or (short, name) in _PET_OF


@lru_cache(maxsize=2**16)
def _stem(short: str) -> str:
    return re.sub(r"(?<=..)(?:(.)\1)?(?:y|ie)$", r"\1", short)


def is_placeholder(name: str) -> bool:
    """Whether a tree's name lacks a part, as "Living Lee", "? Lee", "Mary Unknown" and "N.N." do."""
    parts = name.replace("<", "").replace(">", "").split()
    ends = (end for end in parts[:1] + parts[-1:] if is_gap(end))
    return not is_name(name) or any(ends) or bool(_PLACEHOLDER.search(words_of(" ".join(parts))))


def is_married_name(name: str) -> bool:
    return not MARRIED.isdisjoint(words_of(" ".join(split_titles(name)[0])).split())


def as_spoken(name: str) -> str:
    """'Ann Lee Jr.' for 'Lee, Capt. Ann, Jr.'. "Capt. Lee" and "Mrs. Al Lee" need their titles."""
    name = re.sub(
        r",? (?:n[ée]e|geb\.|aka|a\.k\.a\.|alias) .*"
        r"|,? (?:[bd]\. ?|born |died |ca?\. ?|#)?\d+\??(?:[-–]\d*\??)?$",
        "",
        BRACKETS.sub("", _GENERATION_ASIDE.sub(r", \1", name)),
    )
    first, *others = name.split(", ")
    before = [part for part in others if is_title(part) and not re.fullmatch(GENERATION, part)]
    given = [part for part in others if not SUFFIX.fullmatch(part)]
    words = " ".join([*before, *given, first]).split()
    generations = [w for w in (*words[1:], *others) if re.fullmatch(GENERATION, w) and w not in before]
    titles, words = split_titles(name := " ".join(word for word in words if word not in generations))
    return " ".join((titles if len(words) < 2 or is_married_name(name) else []) + words + generations)


def turned_round(name: str) -> str:
    """'Lee, Ann' for 'Ann Lee', and the reverse."""
    surname, comma, given = name.partition(", ")
    if comma:
        return f"{given} {surname}"
    words = name.split()
    start = next((at for at in range(1, len(words)) if SURNAME.fullmatch(" ".join(words[at:]))), 0)
    return f"{' '.join(words[start:])}, {' '.join(words[:start])}" if start else name


def plain_forms(name: str) -> list[str]:
    """Ann Lee and Ann Gray for 'Ann Lee (née Gray)', and likewise for an alias or a nickname. Else none.

    The second is left out where it would be built on a husband's name.
    """
    if other := _ALSO_KNOWN.fullmatch(name):
        return [other[1], other[2]]
    if born := _BIRTH_NAME.fullmatch(name):
        return [born[1], *_born_as(born[1], born[2])]
    if not (quoted := _QUOTED.fullmatch(name)):
        return []
    before, nickname, after = quoted.groups()
    surname, _, given = before.partition(", ")
    if given and not SUFFIX.fullmatch(given):
        called = as_spoken(f"{surname}, {nickname}" + "".join(after.partition(",")[1:]))
    elif after.startswith(" "):
        called = nickname + after
    else:
        return []
    return [before + after] if is_married_name(as_spoken(before + after)) else [before + after, called]


def birth_names(name: str, maiden: str) -> list[str]:
    """Ann Gray, for Ann Lee and the maiden name Gray. None for Mrs. John Lee, who was no John Gray."""
    is_surname = SURNAME.fullmatch(maiden) and maiden.split()[-1][0].isupper() and "?" not in maiden
    return _born_as(name, maiden) if is_surname else []


def _born_as(name: str, maiden: str) -> list[str]:
    """`maiden` is a surname, or a whole name."""
    spoken = as_spoken(name)
    given = turned_round(spoken).partition(", ")[2]
    if " " in maiden and (first_key(maiden) in ONLY_GIVEN or first_key(maiden) == first_key(given)):
        return [maiden]
    return [f"{given} {maiden}"] if given and not is_title(given) and not is_married_name(spoken) else []
