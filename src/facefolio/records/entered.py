"""A face's entered points and qualitative values, as steps that can be undone."""

from collections.abc import Mapping

from sqlalchemy import Connection, select

from facefolio.arrays import Floats
from facefolio.records.journal import Step
from facefolio.store.tables.columns import POINT_COLUMNS
from facefolio.store.tables.entered import changes, entered_points, entered_traits


def enter_points(step: Step, face_id: int, seven: Floats | None) -> None:
    if seven is None:
        step.remove(entered_points, face_id=face_id)
    else:
        coordinates = dict(zip(POINT_COLUMNS, seven.ravel().tolist(), strict=True))
        step.put(entered_points, face_id=face_id, **coordinates)


def enter_traits(step: Step, face_id: int, traits: Mapping[str, str]) -> None:
    """Make these all the values that were entered for the face."""
    entered = select(entered_traits.c.trait).where(entered_traits.c.face_id == face_id)
    for trait in set(step.connection.scalars(entered)).difference(traits):
        step.remove(entered_traits, face_id=face_id, trait=trait)
    for trait, value in traits.items():
        step.put(entered_traits, face_id=face_id, trait=trait, value=value)


def faces_reshaped(connection: Connection, step_id: int) -> list[int]:
    """The faces whose points or values a step changed, and whose descriptors therefore hang on it."""
    own = select(changes.c.face_id).where(
        changes.c.step_id == step_id, changes.c.table_name.in_((entered_points.name, entered_traits.name))
    )
    return list(connection.scalars(own.distinct()))
