"""facefolio models"""

import typer

from facefolio.cli.options import JsonOption
from facefolio.cli.output import print_json, print_table, say


def command(as_json: JsonOption = False) -> None:
    """Show each model file's state, source and licence, and fetch what is missing."""
    from facefolio.models import packs
    from facefolio.models.files import cache_folder

    packs.discard_damaged_downloads()
    try:
        packs.ensure_models(try_hub=True)
    finally:  # The table matters most when something is wrong.
        states = packs.model_states()
        if as_json:
            print_json(states)
        else:
            rows = [(s.name, s.pack, s.job, s.state, s.source, s.licence) for s in states]
            print_table(("File", "Pack", "Job", "State", "Source", "Licence"), rows)
            say(f"\nLooked for in FACEFOLIO_MODELS, then in {cache_folder() / 'models'}")
    if any(state.state == "damaged" for state in states):
        raise typer.Exit(1)
