"""The words of a description, and the measurements and classes that they stand for."""

from math import inf

from facefolio.description.likelihood import THIRD

# Part, then words that mean the same, then what they say: a measurement is high (+) or low (-), or a
# class has a value. The first of the words is the one that questions use.
_MEANINGS = {
    "face": {
        "long, tall, oblong, elongated": "+face length",
        "short": "-face length",
        "wide, broad": "+face width",
        "narrow, thin, slim, slender, lean": "-face width",
        "round, full, chubby": "-face length, +face width",
        "square": "+jaw width, +chin squareness",
        "oval": "+face length, -chin squareness",
        "heart shaped, triangular": "+forehead width, -jaw width",
    },
    "cheeks": {"wide, broad, full, round, chubby": "+face width", "narrow, thin, hollow": "-face width"},
    "forehead": {"wide, broad, large, big": "+forehead width", "narrow, small": "-forehead width"},
    "jaw": {
        "wide, broad, strong, heavy, large, big": "+jaw width",
        "narrow, slim, thin, small, weak": "-jaw width",
        "square, angular": "+jaw width, +chin squareness",
        "pointed, tapered": "-jaw width, -chin squareness",
    },
    "chin": {
        "wide, broad": "+chin width",
        "narrow": "-chin width",
        "long, tall": "+chin height",
        "short": "-chin height",
        "large, big": "+chin height, +chin width",
        "small": "-chin height, -chin width",
        "prominent, jutting, strong, protruding": "+chin projection",
        "receding, weak": "-chin projection",
        "flat": "+chin flatness",
        "square, angular": "chin=square, +chin squareness",
        "pointed, pointy, sharp": "chin=pointed, -chin squareness",
        "round, rounded": "chin=round",
    },
    "eyes": {
        "wide set, far apart, wide apart, widely spaced, widely set": "+eye spacing",
        "close set, close together, closely spaced, closely set, narrow set": "-eye spacing",
        "long, wide": "+eye width",
        "short": "-eye width",
        "open, wide open": "+eye height",
        "hooded, half closed": "-eye height",
        "large, big": "+eye width, +eye height",
        "small": "-eye width, -eye height",
        "upturned, slanted, slanting": "+eye slant",
        "downturned, drooping, droopy": "-eye slant",
        "deep set, sunken": "+eye depth",
        "prominent, protruding, bulging": "-eye depth",
        "round": "eyes=round, +eye height",
        "narrow": "eyes=narrow, -eye height",
        "almond, almond shaped": "eyes=almond",
    },
    "eyebrows": {
        "high, raised, high set": "+eyebrow height",
        "low, low set": "-eyebrow height",
        "long, wide": "+eyebrow length",
        "short": "-eyebrow length",
        "wide set, far apart, wide apart, widely spaced": "+eyebrow spacing",
        "close set, close together, closely spaced": "-eyebrow spacing",
        "upturned, rising, slanted": "+eyebrow slant",
        "downturned, drooping, sloping": "-eyebrow slant",
        "arched, curved, round, rounded": "+eyebrow curvature",
        "straight, flat": "-eyebrow curvature",
    },
    "nose": {
        "long": "+nose length",
        "short": "-nose length",
        "wide": "+nose width",
        "thin, slim, slender": "-nose width",
        "broad": "nose=broad, +nose width",
        "narrow": "nose=narrow, -nose width",
        "medium, average": "nose=medium",
        "large, big": "+nose length, +nose width",
        "small, button": "-nose length, -nose width",
        "prominent, projecting, protruding, pointed": "+nose projection",
        "flat": "-nose projection",
        "upturned, turned up, snub": "+nose tip lift",
        "drooping, downturned, hooked": "-nose tip lift",
    },
    "nostrils": {
        "large, big, wide, flared": "nostrils=large",
        "medium, average": "nostrils=medium",
        "small, narrow": "nostrils=small",
    },
    "philtrum": {"long": "+nose to mouth", "short": "-nose to mouth"},
    "mouth": {
        "wide, broad, large, big": "+mouth width",
        "narrow, small": "-mouth width",
        "full": "+upper lip thickness, +lower lip thickness",
        "thin": "-upper lip thickness, -lower lip thickness",
    },
    "lips": {
        "full, thick, plump, large, big": "+upper lip thickness, +lower lip thickness",
        "thin, narrow, small": "-upper lip thickness, -lower lip thickness",
        "wide": "+mouth width",
    },
    "upper lip": {
        "full, thick, plump": "+upper lip thickness",
        "thin": "-upper lip thickness",
        "long": "+nose to mouth",
        "short": "-nose to mouth",
    },
    "lower lip": {"full, thick, plump": "+lower lip thickness", "thin": "-lower lip thickness"},
    "ears": {"high, high set": "cut_1=1, cut_2=0", "low, low set": "cut_1=0", "long": "cut_1=1, cut_2=1"},
}
MEANINGS = {
    part: {word: tuple(says.split(", ")) for words, says in entries.items() for word in words.split(", ")}
    for part, entries in _MEANINGS.items()
}

OTHER_NAMES = {
    "head": "face",
    "cheek": "cheeks",
    "cheekbones": "cheeks",
    "jawline": "jaw",
    "jaws": "jaw",
    "eye": "eyes",
    "eyebrow": "eyebrows",
    "brow": "eyebrows",
    "brows": "eyebrows",
    "nostril": "nostrils",
    "lip": "lips",
    "top lip": "upper lip",
    "bottom lip": "lower lip",
    "ear": "ears",
}

# What may be said of any measurement, by its name.
DIRECTIONS = {
    **dict.fromkeys(["high", "large", "big", "wide", "long", "thick", "above average"], 1),
    **dict.fromkeys(["low", "small", "narrow", "short", "thin", "below average"], -1),
    **dict.fromkeys(["average", "medium", "normal", "ordinary"], 0),
}

# How far from the mean "high" is, in standard deviations.
PLAINLY = THIRD, inf
DEGREES = {
    **dict.fromkeys(["slightly", "somewhat", "a bit", "a little"], (0.13, 1.04)),
    **dict.fromkeys(["fairly", "rather", "quite"], PLAINLY),
    **dict.fromkeys(["very", "really"], (1.28, inf)),
    **dict.fromkeys(["extremely", "unusually"], (1.88, inf)),
}
NEGATIONS = {"not", "no", "isn't", "aren't"}

OVER = {"over", "above", "more than", "at least", ">", ">="}
UNDER = {"under", "below", "less than", "at most", "<", "<="}
THROUGH = {"to", ".."}
PERCENTILE = {"%", "percent", "percentile"}
# A photo has no scale, so a length is taken as on an adult head of mean size: 90 mm across the eyes.
UNITS = {"mm": 1 / 90, "cm": 1 / 9}

BREAKS = {",", "and", "but", "with"}
FILLERS = {
    *("a", "an", "the", "is", "are", "was", "were", "has", "had", "have", "of", "at", "in"),
    *("he", "she", "they", "his", "her", "their", "person", "someone", "somebody", "who", "that", "set"),
    *("about", "around", "roughly", "approximately", "near", "between", "from", "shaped", "sized"),
}


def plain_phrase(measurement: str, direction: int) -> str:
    """How one would say that a measurement is low (-1), average (0) or high (1), and nothing else."""
    if not direction:
        return f"average {measurement}"
    says = (f"{'+' if direction > 0 else '-'}{measurement}",)
    for part, words in MEANINGS.items():
        for word, meaning in words.items():
            if meaning == says:
                return f"{word.replace(' ', '-')} {part}"
    return f"{'high' if direction > 0 else 'low'} {measurement}"
