"""What an `add` was asked to do."""

from dataclasses import dataclass

from facefolio.errors import WrongCall


@dataclass(frozen=True)
class Request:
    """The options of `Gallery.add`, which documents them."""

    names: str = "xmp"
    person: str | int | None = None
    jobs: int | None = None
    min_face: int | None = None
    dry_run: bool = False
    cluster: str | None = None
    again: bool = False
    bring_back: bool = False

    def __post_init__(self) -> None:
        for name, value in (("jobs", self.jobs), ("min_face", self.min_face)):
            if value is not None and value < 1:
                raise WrongCall(f"{name} is at least 1, not {value}.")

    @property
    def looks_again(self) -> bool:
        return self.again or self.bring_back
