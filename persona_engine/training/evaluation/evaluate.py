"""The steps of `persona evaluate`, which give every figure of the model card."""

from rich.progress import Progress

from persona_engine.engine import Engine
from persona_engine.training.datasets.model_written import read_evaluation_rewordings, read_evaluation_table
from persona_engine.training.datasets.public import PublicData
from persona_engine.training.datasets.splits import Split
from persona_engine.training.evaluation import heads, held_out, kinds
from persona_engine.training.evaluation.metrics import Metric
from persona_engine.training.evaluation.population import measure_population
from persona_engine.training.evaluation.report import Report
from persona_engine.training.evaluation.rewordings import compute_similarities, measure_rewordings, measure_typos

_NO_DATA_NOTE = (
    "Omitted without --data: real chat, held-out items, real people's answers and simulated samples. "
    "docs/training.md gives the public data's sources."
)
_DEV_NOTE = "The development survey items were trained on, unless the model was trained with --tuning."


def evaluate_model(engine: Engine, public: PublicData | None, split: Split, progress: Progress) -> Report:
    task = progress.add_task("Answering rewordings", total=3 if public else 2)
    if public:
        public.list_evaluation_sentences(split)  # reports a missing file before the slow steps
    rewordings = measure_rewordings(engine, read_evaluation_rewordings(split))
    metrics = rewordings.compute_metrics()
    metrics += measure_typos(engine, [rewording.text for rewording in rewordings.rewordings], "rewordings")

    progress.update(task, advance=1, description="Classifying model-written messages")
    matrix = kinds.build_confusion_matrix(engine, split)
    metrics += kinds.measure_model_written_kinds(engine, matrix, split)
    metrics += [
        heads.measure_markers(engine, read_evaluation_table(split, "markers")),
        heads.measure_topics(engine, split),
    ]
    metrics += heads.measure_pairs(engine, split)
    notes = [_NO_DATA_NOTE]
    if public:
        progress.update(task, advance=1, description="Measuring on the public data")
        metrics += _measure_public_data(engine, public, split)
        notes = [_DEV_NOTE] if split == "dev" else []
    progress.update(task, advance=1, description="Measured")
    return Report(
        title=f"persona-engine, on the {split} sets",
        metrics=metrics,
        rewordings=rewordings,
        similarities=compute_similarities(
            lambda texts: heads.compute_outputs(engine, texts).embedding, rewordings.rewordings
        ),
        confusion_matrix=matrix,
        notes=notes,
    )


def _measure_public_data(engine: Engine, public: PublicData, split: Split) -> list[Metric]:
    return [
        *kinds.measure_public_kinds(engine, public, split),
        *held_out.measure_keys(engine, public, split),
        held_out.measure_contradictions(engine, public, split),
        *held_out.measure_real_answers(engine, public, split),
        *([heads.measure_facets(engine, public)] if split == "test" else []),
        *measure_typos(engine, public.list_survey_items(split), "held-out items"),
        *measure_population(engine, public, split),
    ]
