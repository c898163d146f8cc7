"""Commands that manage the personas in the database."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from persona_engine.cli.columns import print_columns
from persona_engine.errors import PersonaError
from persona_engine.four_letter import nearest_type
from persona_engine.persona import MAX_SCORE, TRAIT_LETTERS, TRAITS, Persona, get_level
from persona_engine.population.norms import percentile

if TYPE_CHECKING:
    from persona_engine.storage import PersonaStore

app = typer.Typer()

Name = Annotated[str, typer.Argument(metavar="NAME", help="The persona's name, in any letter case.")]
SCORES_HEADING = " ".join(f"{letter:>2}" for letter in TRAIT_LETTERS)
MAX_REPORTED_NAMES = 10


@app.command("import")
def import_personas(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="YAML files of personas.")],
) -> None:
    """Add or replace personas from YAML files. If any file has an error, nothing is imported."""
    from persona_engine.storage.persona_files import read_personas

    personas = read_personas(files)
    with _open_store_for_update() as store:
        saved = store.save(personas)
        for verb, names in (("Added", saved.added), ("Replaced", saved.replaced), ("Up to date:", saved.unchanged)):
            if names:
                typer.echo(
                    f"{verb} {', '.join(names) if len(names) <= MAX_REPORTED_NAMES else f'{len(names):,} personas'}."
                )
        if not personas:
            typer.echo("The files list no personas.")


@app.command("export")
def export_personas(
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="Only these personas.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write here instead of standard output.")] = None,
) -> None:
    """Write personas as YAML that `persona import` reads."""
    from persona_engine.storage.persona_files import to_yaml, write_personas

    with _open_store() as store:
        personas = list(dict.fromkeys(map(store.get, names))) if names else store.all()
    if out is None:
        typer.echo(to_yaml(personas), nl=False)
    else:
        write_personas(personas, out)
        typer.echo(f"Wrote {len(personas):,} persona{'' if len(personas) == 1 else 's'} to {out}.", err=True)


@app.command("list")
def list_personas(
    deleted: Annotated[bool, typer.Option("--deleted", help="List those that can be restored instead.")] = False,
) -> None:
    """List the personas and their scores."""
    with _open_store() as store:
        personas = store.deleted() if deleted else store.all()
        default = _get_default_name(store)
    if not personas:
        typer.echo("No persona is deleted." if deleted else "There are no personas. Add some: persona import FILE")
        return
    rows = [
        (each.name, _format_scores(each), _get_role(each, default), _normalize_whitespace(each.description))
        for each in personas
    ]
    print_columns([("Name", SCORES_HEADING, "", "Description"), *rows])


@app.command("show")
def show_persona(name: Name) -> None:
    """Show a persona, how it compares with real people, and its saved versions."""
    with _open_store() as store:
        versions = store.versions(name)
        persona = versions[-1].persona
        role = _get_role(persona, _get_default_name(store)) if versions[-1].current else "deleted"
    typer.echo(f"{persona.name} ({role})" if role else persona.name)
    if persona.description:
        typer.echo(persona.description)
    typer.echo()
    print_columns([_format_trait_row(trait, score) for trait, score in zip(TRAITS, persona.scores, strict=True)])
    typer.echo()
    typer.echo("Percentiles are among real people who took the IPIP-50 online.")
    typer.echo(f"Nearest four-letter type: {nearest_type(persona)}. The mapping from traits to types is approximate.")
    typer.echo()
    rows = [
        (
            f"{version.number}{' (current)' if version.current else ''}",
            f"{version.saved_at:%Y-%m-%d %H:%M}",
            _format_scores(version.persona),
            _get_role(version.persona, None),
            _normalize_whitespace(version.persona.description),
        )
        for version in reversed(versions)
    ]
    print_columns([("Version", "Saved (UTC)", SCORES_HEADING, "", "Description"), *rows])


@app.command("delete")
def delete_persona(name: Name) -> None:
    """Delete a persona. Its versions are kept for `persona restore`."""
    from shlex import quote

    with _open_store_for_update() as store:
        persona = store.delete(name)
        typer.echo(f"Deleted {persona.name}. To undo: persona restore {quote(persona.name)}")


@app.command("restore")
def restore_persona(
    name: Name,
    version: Annotated[int | None, typer.Option(metavar="N", help="A version that `persona show` lists.")] = None,
) -> None:
    """Restore a deleted persona, or the version before the current one."""
    with _open_store_for_update() as store:
        restored = store.restore(name, version)
        typer.echo(f"Restored {restored.persona.name} from version {restored.number}.")


def _open_store() -> closing[PersonaStore]:
    from persona_engine.storage import open_store

    return closing(open_store())


@contextmanager
def _open_store_for_update() -> Iterator[PersonaStore]:
    """Yield the store, then report any change of the default persona, since that is often a side effect."""
    with _open_store() as store:
        before = _get_default_name(store)
        yield store
        if (after := _get_default_name(store)) != before:
            typer.echo(f"{after} now answers by default." if after else "No public persona is left to answer.")


def _get_default_name(store: PersonaStore) -> str | None:
    try:
        return store.default().name
    except PersonaError:
        return None


def _get_role(persona: Persona, default: str | None) -> str:
    if persona.name == default:
        return "default"
    return "" if persona.public else "private"


def _format_trait_row(trait: str, score: int) -> tuple[str, ...]:
    return trait, f"{score:>2}/{MAX_SCORE}", get_level(score), f"percentile {percentile(trait, score):>2}"


def _format_scores(persona: Persona) -> str:
    return " ".join(f"{score:>2}" for score in persona.scores)


def _normalize_whitespace(text: str) -> str:
    return " ".join(text.split())
