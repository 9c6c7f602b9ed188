"""How well words find a face, and how far answers to questions raise it.

    python -m benchmarks.descriptions

Needs london/ and lfw/ in FACEFOLIO_DATA.
"""

import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from facefolio import Gallery
from facefolio.cli.output import print_table
from facefolio.description import codes
from facefolio.description.likelihood import THIRD, evidence_table
from facefolio.description.meaning import parse_description
from facefolio.description.vocabulary import plain_phrase
from facefolio.evaluation.metrics import rank_of, rate
from facefolio.matchers.geometry import MEASUREMENTS, measure, norms
from facefolio.matchers.geometry.measurements import measure_shape
from facefolio.matchers.geometry.shape import code_of
from facefolio.statistics import attributes
from facefolio.statistics.attributes import best_question
from fitting.data import data_folder, samples
from fitting.geometry import fitted_without

SEED = 1993
QUESTIONS = 10


def deviations_of(values):
    return (values - norms().mean) / norms().spread


def most_unusual(values):
    return np.argsort(-abs(deviations_of(values)))[:5]


def in_words(values, chosen):
    signs = np.sign(deviations_of(values)).astype(int)
    return ", ".join(plain_phrase(MEASUREMENTS[place], signs[place]) for place in chosen)


def in_numbers(values, chosen):
    return ", ".join(f"{MEASUREMENTS[place]} about {values[place]:.3g}" for place in chosen)


def any_five_notable(values):
    notable = np.flatnonzero(abs(deviations_of(values)) > THIRD)
    return np.random.default_rng(SEED).permutation(notable)[:5]


def described_rows(gallery):
    """Each London person is described from the neutral front photo, which is never among those searched."""
    fronts = [sample for sample in samples("london") if sample.path.parent.name == "neutral_front"]
    searched = {
        "The other three photos": "folder!=neutral_front",
        "Smiling front only": "folder=smiling_front",
        "Left three-quarter only": "folder=neutral_left_3quarter",
    }
    wordings = {
        "Five most unusual, in words": lambda values: in_words(values, most_unusual(values)),
        "Five most unusual, in numbers": lambda values: in_numbers(values, most_unusual(values)),
        "Any five that are not average, in words": lambda values: in_words(values, any_five_notable(values)),
    }

    def found(sample, describe, where):
        (result,) = gallery.search(describe=describe(measure(sample.face)), where=[where], top=5)
        return f"London {sample.person}" in [candidate.person for candidate in result.candidates]

    yield "Right person in the top 5 of 51", *searched
    for name, describe in wordings.items():
        yield name, *(rate([found(s, describe, where) for s in fronts]) for where in searched.values())


def held_out_row(folds=5):
    """The same in words, with measurements from fits that saw none of the people described."""
    london = samples("london")
    views = np.array([sample.path.parent.name for sample in london])
    people = np.unique([sample.person for sample in london], return_inverse=True)[1]
    values = np.zeros((len(london), len(MEASUREMENTS)))
    for fold in range(folds):
        rows = np.flatnonzero(people % folds == fold)
        model = fitted_without({london[row].person for row in rows}).model
        values[rows] = [measure_shape(model.shape(code_of(london[row].face, model))) for row in rows]
    stored = codes.stack(
        [codes.pack(row, {}, s.face.quality.marks) for row, s in zip(values, london, strict=True)]
    )
    fronts = np.flatnonzero(views == "neutral_front")
    scores = [
        parse_description(in_words(values[row], most_unusual(values[row]))).score(stored) for row in fronts
    ]
    searched = views != "neutral_front", views == "smiling_front", views == "neutral_left_3quarter"
    return "Five most unusual, in words, people held out", *(
        rate(
            [
                rank_of(s[among], people[among], person) <= 5
                for s, person in zip(scores, people[fronts], strict=True)
            ]
        )
        for among in searched
    )


def levels_of(faces):
    return codes.unpack(codes.stack([codes.pack(measure(face), {}, face.quality.marks) for face in faces]))


def ranks_after_answers(stored, person, witness, choose):
    """The person's place in the list before any answer, and after each. Ties share their mean place."""
    asked, claims, ranks = set(), [], [(len(stored) + 1) / 2]
    for _ in range(QUESTIONS):
        questions = [a for a in attributes.measured(attributes.likely(stored, claims)) if a.name not in asked]
        question = choose(questions) or questions[0]
        asked.add(question.name)
        claims += parse_description(question.values[witness[MEASUREMENTS.index(question.name)]].label).claims
        scores = evidence_table(claims)[np.arange(stored.shape[1]), stored].sum(axis=1)
        ranks.append((scores > scores[person]).sum() + ((scores == scores[person]).sum() + 1) / 2)
    return ranks


def ranks_by_question(pairs):
    """(people, answers) for each way of choosing. The answers are read off a photo that is not stored."""
    stored = levels_of([first for first, _ in pairs])
    witnesses = np.digitize([deviations_of(measure(second)) for _, second in pairs], [-THIRD, THIRD])
    random = np.random.default_rng(SEED)
    choosers = {"best": best_question, "random": lambda questions: questions[random.integers(len(questions))]}
    return {
        name: np.array([ranks_after_answers(stored, *witness, choose) for witness in enumerate(witnesses)])
        for name, choose in choosers.items()
    }


def refinement_rows(name, pairs):
    for chooser, ranks in ranks_by_question(pairs).items():
        medians = (f"{np.median(ranks[:, answers]):.0f}" for answers in (0, 3, QUESTIONS))
        rose, leading = ranks[:, -1] < ranks[:, 0], ranks[:, -1] <= 10
        yield f"{name}, {len(pairs)}", chooser, *medians, rate(rose), rate(leading)


def two_photos_each(name, folders=None):
    faces = defaultdict(list)
    for sample in samples(name):
        if sample.face and (folders is None or sample.path.parent.name in folders):
            faces[sample.person].append(sample.face)
    return [both[:2] for both in faces.values() if len(both) > 1]


def main():
    with tempfile.TemporaryDirectory() as folder, Gallery(Path(folder) / "london.db") as gallery:
        gallery.add([data_folder() / "london"])
        people = defaultdict(list)
        for face in gallery.list():
            people[face.path.name[:3]].append(face.id)
        for person, face_ids in people.items():
            gallery.name(face_ids, f"London {person}")
        headings, *rows = described_rows(gallery)
        print_table(headings, [*rows, held_out_row()])
    print_table(
        [
            "People",
            "Next question",
            "Median place",
            "After 3",
            f"After {QUESTIONS}",
            "Rose",
            "In the first 10",
        ],
        [
            *refinement_rows("London", two_photos_each("london", {"neutral_front", "smiling_front"})),
            *refinement_rows("LFW", two_photos_each("lfw")[:500]),
        ],
        " ",
    )


if __name__ == "__main__":
    main()
