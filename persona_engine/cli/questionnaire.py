"""`persona answer` and `persona fit`."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated

import typer

from persona_engine.cli.columns import print_columns
from persona_engine.errors import PersonaError
from persona_engine.persona import FALLBACK_PERSONA, TRAITS

if TYPE_CHECKING:
    from persona_engine.questionnaires.filling import CompletedQuestionnaire
    from persona_engine.questionnaires.fitting import Fit

app = typer.Typer()


@app.command("answer")
def answer_questionnaire(
    source: Annotated[
        str, typer.Argument(metavar="QUESTIONNAIRE", help="ipip50, or a text, CSV, TSV or xlsx file of items.")
    ],
    name: Annotated[
        str | None, typer.Option("--persona", metavar="NAME", help="Who answers, if not the default persona.")
    ] = None,
    points: Annotated[int, typer.Option(metavar="N", help="The points on the scale, from 2 to 11.")] = 5,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a .csv, .tsv, .xlsx or .html.")] = None,
) -> None:
    """Have a persona fill in a questionnaire."""
    from persona_engine.engine import Engine
    from persona_engine.questionnaires.export import get_writer
    from persona_engine.questionnaires.filling import fill_in
    from persona_engine.questionnaires.questionnaire import Questionnaire
    from persona_engine.scale_points import check_points
    from persona_engine.storage import open_store

    # Validate all arguments before the model loads, so that invalid input fails quickly.
    check_points(points)
    questionnaire = Questionnaire.from_source(source)
    if out:
        get_writer(out)
        if out.exists() and Path(source).exists() and out.samefile(source):
            raise PersonaError(f"{out} is the questionnaire itself. Give --out another name.")
    with closing(open_store()) as store:
        persona = store.default() if name is None else store.get(name)
    completed = fill_in(Engine.load(), persona, questionnaire, points)
    if out:
        completed.save(out)
    _print_answers(completed)
    if out:
        typer.echo(f"Wrote {out}.", err=True)


@app.command("fit")
def fit_persona(
    source: Annotated[Path, typer.Argument(metavar="ANSWERS", help="A CSV, TSV or xlsx file of answers.")],
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="What to call the persona.")],
    scale: Annotated[
        str | None,
        typer.Option(metavar="LOW-HIGH", help="The answers' range, such as 1-7, or their labels with commas between."),
    ] = None,
    questionnaire: Annotated[
        str | None, typer.Option(metavar="FILE", help="ipip50, or the file of items that the answers' ids stand for.")
    ] = None,
    respondent: Annotated[
        str | None, typer.Option(metavar="ID", help="Whose answers, by id or number, if the file has several people's.")
    ] = None,
    public: Annotated[bool, typer.Option("--public", help="Let web visitors see and choose the persona.")] = False,
    overwrite: Annotated[bool, typer.Option("--replace", help="Replace the scores of a persona of this name.")] = False,
) -> None:
    """Make a persona from someone's own answers, and save it."""
    from persona_engine.engine import Engine
    from persona_engine.questionnaires.answers import Answers
    from persona_engine.questionnaires.fitting import fit
    from persona_engine.storage import open_store
    from persona_engine.storage.validation import validate_personas

    name = validate_personas([replace(FALLBACK_PERSONA, name=name)])[0].name
    answers = Answers.from_source(source, scale=scale, questionnaire=questionnaire, respondent=respondent)
    with closing(open_store()) as store:
        if (existing := store.find(name)) and not overwrite:
            raise PersonaError(
                f"There is already a persona named {existing.name}. Give another --name, or add --replace."
            )
        result = fit(Engine.load(), answers, name)
        scores = {trait: trait_fit.score for trait, trait_fit in result.traits.items()}
        persona = replace(existing or result.persona, **scores)  # type: ignore[arg-type]
        persona = replace(persona, public=persona.public or public)
        saved = store.save([persona])
    _print_fit(result)
    if saved.unchanged:
        typer.echo(f"{persona.name} already has these scores.")
    elif saved.replaced:
        typer.echo(f"Replaced {persona.name}. To undo: persona restore {quote(persona.name)}")
    else:
        typer.echo(f"Saved {persona.name}.")
    if not persona.public:
        typer.echo("It is private. To let web visitors choose it, run this again with --replace --public.")


def _print_answers(completed: CompletedQuestionnaire) -> None:
    typer.echo(f"{completed.persona.name} on {completed.questionnaire.name}, from 1 to {completed.points}\n")
    rows = []
    for (item, value, _), label, flag in zip(completed.responses, completed.labels, completed.flags, strict=True):
        text = " ".join(filter(None, [item.stem, " | ".join(item.poles or ()), flag and f"[{flag}]"]))
        short_label = dict(zip(item.poles or (), ("the first", "the second"), strict=False)).get(label, label)
        rows.append((item.id, f"{value:>2}", short_label, text))
    print_columns(rows)
    if flagged_count := sum(map(bool, completed.flags)):
        typer.echo(
            f"\nThe model doubts {flagged_count:,} of the items, marked in brackets. Their answers may mean little."
        )
    if keyed_scores := completed.scores:
        scores = zip(TRAITS, completed.persona.scores, strict=True)
        score_rows = [
            (trait, f"{score:>2}", f"{keyed_scores[trait]:>2g}" if trait in keyed_scores else " -")
            for trait, score in scores
        ]
        typer.echo()
        print_columns([("Trait (0-40)", completed.persona.name, "By the keys"), *score_rows])


def _print_fit(result: Fit) -> None:
    typer.echo("\n".join(result.notes) + "\n")
    rows = [
        (trait, f"{score:>2}", f"{low:>2} to {high:>2}", certainty)
        for trait, (score, low, high, certainty) in result.traits.items()
    ]
    print_columns([("Trait (0-40)", "Score", "90% range", "Certainty"), *rows])
    if uncovered := [trait for trait, trait_fit in result.traits.items() if trait_fit.certainty == "not covered"]:
        typer.echo(f"\nThe items say little about {', '.join(uncovered)}. Those scores are a guess near the average.")
    typer.echo()
