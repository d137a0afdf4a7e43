import signal
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

import cinco
from cinco.cli import app
from cinco.core.homemade import homemade_files
from cinco.core.tables import load_table, read_table
from cinco.strategy.arena.edges import edge
from cinco.strategy.players.files import Strategy, strategy_in, table_of
from cinco.strategy.players.network import Shape
from cinco.strategy.players.policy import NETWORK, policy_of
from cinco.strategy.players.registry import policy_for, policy_named
from cinco.training.experience import ADVICE, collect
from cinco.training.model import dequantise, forward, hidden_layers, initialise, quantise
from cinco.training.tasks import Design, best_response_task, policy_task, source_of, value_task
from cinco.training.trainer import Hyperparameters, train
from tests.modes.playing import STANDARD
from tests.processes import ROOT
from tests.strategy.playthrough import printed

RULES = cinco.Rules()
TEACHER, FIRST = ROOT / "checkpoints/teacher.npz", ROOT / "tests/samples/strategy-1.npz"
PLAIN_GROUPS = ("hand", "table", "known")


def playing(model):
    return policy_of(NETWORK, quantise(model).network)


def decisions_of(model, size=3000):
    source = source_of(RULES, 1, ADVICE, playing(model))
    return collect(source, 0, size, 30, (model.shape,) * 2)[0]


def quick_response(deals):
    """From nothing, against `novice`."""
    model = initialise(Shape.of(PLAIN_GROUPS, (64,), 30), 1)
    task = best_response_task(
        policy_named("novice", RULES), RULES, deals, 1, Strategy(quantise(model))
    )
    critic = initialise(Shape.of((*PLAIN_GROUPS, "rivals_counts"), (64,), 31), 2)
    hyper = Hyperparameters((5e-3,), 512, critic_rate=(5e-3,), entropy=(0.1,), exploration=(0.1,))
    return replace(task, critic=critic, hyper=hyper)


@pytest.mark.slow
def test_a_best_response_gains_on_a_weak_player_within_seconds():
    task = quick_response(25_000)
    before, after = (
        edge(playing(m), "novice", RULES, 20_000, 1) for m in (task.model, train(task)[0])
    )
    assert before.interval[1] < -1 and after.interval[0] > 0


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    task, checkpoint, seen = quick_response(1500), tmp_path / "run.npz", []
    monkeypatch.setattr("cinco.core.run.loop.REPORT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        train(task, checkpoint, lambda run: run.done > 500 and signal.raise_signal(signal.SIGINT))
    resumed, _ = train(task, checkpoint, lambda run: seen.append(run.done))
    assert 500 < seen[0] < 1000
    assert (quantise(resumed).rows == quantise(train(task)[0]).rows).all()


def test_a_checkpoint_keeps_the_name_that_it_was_stored_under():
    # A name digests several reprs, so a renamed field would lose a user's unfinished run.
    first = strategy_in(read_table(FIRST))
    tasks = [
        policy_task(RULES, 30_000, 3, Design()),
        policy_task(cinco.Rules(deck=40), 30_000, 3, Design()),
        policy_task(STANDARD, 30_000, 3, Design(start=first)),
        best_response_task(policy_named("novice", RULES), RULES, 30_000, 3, first),
        value_task(first, RULES, 30_000, 3),
    ]
    assert [task.name for task in tasks] == [
        "run-e82b870ac07ba3d4",
        "run-8fa2e4b69dd7ae30",
        "run-347c802ec5b2cf74",
        "run-32de53ba07d71888",
        "run-86c067b839380468",
    ]


@pytest.mark.parametrize("path", [TEACHER, FIRST, None], ids=["teacher", "layout 1", "shipped"])
def test_the_integer_network_agrees_with_the_float_one(path):
    model = dequantise(strategy_in(read_table(path) if path else table_of("cuervo", RULES)).policy)
    batch = decisions_of(model)
    logits = np.where(batch.mix > 0, forward(model.params, batch.inputs), -np.inf)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    apart = abs(odds / odds.sum(axis=1, keepdims=True) - batch.mix).sum(axis=1) / 2
    assert apart.mean() < 0.015 and apart.max() < 0.15


def test_new_inputs_begin_by_changing_nothing():
    weights = strategy_in(read_table(FIRST)).policy
    before, after = (decisions_of(dequantise(weights, more)) for more in ((), ("older", "log")))
    assert (before.mix == after.mix).all() and after.inputs.shape[1] > before.inputs.shape[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--widths", "100"], "multiple of 64"),
        (["--inputs", "rivals_hand"], "Unknown group of inputs"),
        (["--start", "nowhere.npz"], "no strategy file at nowhere.npz"),
        (["--start", str(ROOT / "tests/samples/table-1.npz")], "is not a strategy"),
        (["--start", str(FIRST), "--widths", "128"], "cannot be pruned"),
        (["--from-nothing", "--start", str(FIRST)], "cannot go with --start"),
        (["--teacher", str(TEACHER), "--mode", "standard"], "knows no extras"),
    ],
)
def test_a_design_that_cannot_be_trained_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        CliRunner().invoke(app, ["train", *arguments], catch_exceptions=False)


@pytest.mark.slow
def test_self_play_learns_from_nothing():
    model, _ = train(policy_task(RULES, 100_000, 3, Design()))
    assert edge(playing(model), "greedy", RULES, 20_000, 1).interval[0] > 0


@pytest.mark.slow
def test_distillation_mends_a_pruned_teacher_within_its_limit_of_work():
    design = Design(teacher=strategy_in(read_table(TEACHER)), widths=(128, 64, 64), work=4000)
    task = policy_task(RULES, 30_000, 1, design)
    student, _ = train(task)
    assert edge(playing(student), playing(task.model), RULES, 20_000, 1).interval[0] > 0
    before, after = (
        64
        * sum(
            (layer > 0).sum(axis=1).mean()
            for layer in hidden_layers(m.params, decisions_of(m).inputs)[:2]
        )
        for m in (task.model, student)
    )
    assert after < 1.3 * design.work < before


@pytest.mark.slow
@pytest.mark.parametrize("rules", [(), ("--mode", "standard"), ("--rule", "lone_five=1")])
def test_a_weaker_strategy_is_kept_but_never_used(home, rules):
    said = printed("train", "--start", str(FIRST), "--deals", "300", *rules)
    assert "El Cuervo is unchanged" in said
    assert homemade_files() == []
    (kept,) = home.glob("unused-tables/1/*")
    assert strategy_in(read_table(kept)).policy.shape.widths == (64,)


@pytest.mark.slow
def test_training_goes_on_from_the_shipped_strategy(tmp_path):
    printed("train", "--call", "at_once", "--deals", "1000", "--out", str(tmp_path))
    rules = cinco.Rules("at_once")
    trained = policy_for(str(tmp_path / "cuervo-at_once.npz"), rules)
    assert edge(trained, "cuervo", rules, 20_000, 1).mean > -0.05


@pytest.mark.slow
def test_a_stronger_strategy_then_plays_and_hints_with_tables_of_the_full_size(home, monkeypatch):
    monkeypatch.setattr("cinco.training.recipes._TRADITIONAL_DEALS", 20_000)
    view = cinco.Position.parse("hand 2 9 / up 4").view()
    shipped = cinco.hint(view)
    assert "now uses" in printed("train", "--start", str(TEACHER), "--deals", "10", "--seed", "5")
    assert load_table("cuervo-own_turn").path.is_relative_to(home)
    assert (load_table("cuervo-own_turn")["critic"] == read_table(TEACHER)["critic"]).all()
    assert load_table("values-own_turn").provenance["samples"] == 20_000 // 40
    assert cinco.hint(view) != shipped and not list(home.glob("cache/training/*"))


@pytest.mark.slow
def test_training_in_a_mode_improves_on_its_start(tmp_path):
    untrained = policy_task(STANDARD, 1, 1, Design(start=strategy_in(read_table(FIRST)))).model
    words = ["--mode", "standard", "--start", str(FIRST), "--deals", "100k", "--out", str(tmp_path)]
    printed("train", *words)
    trained = policy_for(str(tmp_path / "cuervo-standard.npz"), STANDARD)
    assert edge(trained, playing(untrained), STANDARD, 40_000, 1).interval[0] > 0
