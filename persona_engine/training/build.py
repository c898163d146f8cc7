"""The steps of `persona train`."""

from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from rich.progress import Progress
from safetensors.numpy import save

from persona_engine.language.normalization import normalize_text
from persona_engine.language.question import Question
from persona_engine.language.spelling import BigramModel, SpellingCorrector
from persona_engine.model.calibration import Calibration
from persona_engine.model.files import KERNEL_RIDGE_FILE, TRAINED_ON_FILE, WEIGHTS_FILE, WORD_PAIRS_FILE
from persona_engine.model.int8 import Int8Network
from persona_engine.model.kernel_ridge import KernelRidgeCorrector
from persona_engine.model.outputs import MESSAGE_LABELS
from persona_engine.model.prepare import Int8Cache
from persona_engine.training import calibrate, corpus
from persona_engine.training.datasets.public import PublicData
from persona_engine.training.datasets.splits import compute_fingerprint
from persona_engine.training.example import TrainingSet
from persona_engine.training.export import export_graph
from persona_engine.training.fine_tune import Hyperparameters, train_network
from persona_engine.training.population import fit_population
from persona_engine.training.training_set import build_training_set, list_reserved_sentences

ENCODER = "cross-encoder/nli-deberta-v3-xsmall"
ENCODER_REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
_ENCODER_LAYERS = 9  # of 12


@dataclass(frozen=True)
class TrainingInputs:
    calibration: Calibration
    training_set: TrainingSet
    bigrams: BigramModel
    regressions: corpus.Regressions  # of the trained-on items that have real answers, by encoder text


def build_model(
    public: PublicData, output_directory: Path, settings: Hyperparameters, *, tuning: bool, progress: Progress
) -> None:
    inputs = prepare_inputs(public, settings.seed, tuning=tuning, progress=progress)
    weights = train_network(inputs.calibration, inputs.training_set, settings, progress)
    write_model(public, inputs, weights, output_directory)


def prepare_inputs(public: PublicData, seed: int, *, tuning: bool, progress: Progress) -> TrainingInputs:
    """The development items that have real answers are trained on, unless `tuning` is set."""
    held_out_items = [*public.list_survey_items("test"), *public.held_out_facet_items]
    held_out_items += public.list_survey_items("dev") if tuning else []
    held_out = set(map(normalize_text, held_out_items))
    surveys = [public.ipip50, *public.surveys]
    regressions = calibrate.fit_item_regressions(surveys, held_out)
    reserved_sentences = list_reserved_sentences(public, held_out_items)
    training_set, bigrams = build_training_set(public, regressions, reserved_sentences, seed, progress)

    answers = calibrate.get_keyed_answers(public.ipip50)
    scores = calibrate.compute_trait_scores(answers)
    calibration = Calibration(
        encoder=ENCODER,
        encoder_revision=ENCODER_REVISION,
        encoder_layers=_ENCODER_LAYERS,
        trait_means=scores.mean(axis=0).round(3).tolist(),
        trait_sds=scores.std(axis=0).round(3).tolist(),
        steps=calibrate.order_steps(answers),
        cuts=calibrate.fit_cuts(surveys, held_out),
    )
    by_encoder_text = {
        variants[0].text: regressions[text]
        for example, variants in zip(training_set.examples, training_set.variants, strict=True)
        if (text := normalize_text(example.text)) in regressions
    }
    return TrainingInputs(calibration, training_set, bigrams, by_encoder_text)


def write_model(
    public: PublicData, inputs: TrainingInputs, weights: dict[str, np.ndarray], output_directory: Path
) -> None:
    """Fit the parts that depend on the trained `weights`. An interrupted call leaves the earlier model intact."""
    output_directory.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=output_directory) as temporary:
        directory = Path(temporary)
        (directory / WEIGHTS_FILE).write_bytes(save(weights))
        inputs.calibration.write_file(directory)
        export_graph(directory)
        network = Int8Network(Int8Cache(directory).ensure_build())

        outputs = network.compute_outputs(list(inputs.regressions))
        observed = np.array(list(inputs.regressions.values()))
        corrector = KernelRidgeCorrector.fit_residuals(outputs.embedding, outputs.regression, observed)
        corrector.write_file(directory / KERNEL_RIDGE_FILE)
        temperature = _calibrate_labels(network, public, SpellingCorrector(inputs.bigrams))
        replace(inputs.calibration, temperature=temperature).write_file(directory)
        fit_population(public, directory)
        inputs.bigrams.save_json(directory / WORD_PAIRS_FILE)
        pairs = zip(inputs.training_set.examples, inputs.training_set.variants, strict=True)
        trained_on = {
            compute_fingerprint(text) for example, variants in pairs for text in (example.text, variants[0].text)
        }
        (directory / TRAINED_ON_FILE).write_text("\n".join(sorted(trained_on)) + "\n", encoding="ascii")
        for file in directory.iterdir():
            file.replace(output_directory / file.name)


def _calibrate_labels(network: Int8Network, public: PublicData, speller: SpellingCorrector) -> float:
    """Return the temperature that fits the development split of the public chat data."""
    examples = [each for message in public.list_chat_messages("dev") for each in corpus.generate_chat_examples(message)]
    questions = [Question.from_text(example.text, speller) for example in examples]
    logits = network.compute_outputs([question.encoder_text for question in questions]).label
    is_acceptable = np.array([[label in (example.labels or ()) for label in MESSAGE_LABELS] for example in examples])
    return calibrate.fit_temperature(logits[np.arange(len(logits)), [each.form for each in questions]], is_acceptable)
