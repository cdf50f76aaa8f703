"""The runs of `irvis.compare`: each scores one trial with one candidate, at one λ.

Many runs must give the same scores: a baseline ignores λ, and where no cell is removed all repeats
have the same table. Such runs share a *job*, which is computed once.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

import numpy as np

from irvis.study import parallel
from irvis.study.comparison import seeded
from irvis.study.comparison.candidates import Candidate
from irvis.study.comparison.seeded import Outcome
from irvis.study.outlier import ranking, users_methods
from irvis.study.outlier.methods import AVAILABLE_METHODS, PapersMethod
from irvis.study.outlier.trials import Trial

MIN_ROWS = 6  # the original KNN needs five neighbours for each row


@dataclass(frozen=True, eq=False)
class Run:
    """One candidate on one trial, at one λ."""

    dataset: str
    mechanism: str  # how the trial's cells went missing
    repeat: int
    trial: Trial
    candidate: Candidate
    lam: float

    @property
    def settings(self) -> dict[str, object]:
        """The keyword arguments for the candidate, if it is one of the paper's methods."""
        return self.candidate.method.arguments(lam=self.lam, seed=self.trial.seed)

    @property
    def job_key(self) -> Hashable:
        """All that determines the scores. Runs with the same key share a job."""
        candidate = self.candidate
        if candidate.is_users:
            # A user's method may draw at random, from a seed that the data set and repeat fix.
            return candidate.name, candidate.label, self.trial.digest, self.dataset, self.repeat
        return candidate.method.function, self.trial.digest, *self.settings.items()


def execute(runs: list[Run], progress: bool) -> list[Outcome]:
    """Do the runs, and return a row of the results for each."""
    users = [run for run in runs if run.candidate.is_users]
    papers = [run for run in runs if not run.candidate.is_users]
    # The user's methods go first: if all of them fail, the paper's need not run.
    outcomes = _run_users_methods(users, "Your methods" if progress else "")
    outcomes |= _run_papers_methods(papers, "The paper's methods" if progress else "")
    return [_row(run, outcomes[run.job_key]) for run in runs]


def _run_users_methods(runs: list[Run], progress_label: str) -> dict[Hashable, Outcome]:
    """Return the outcome of each job that the runs need, by its key."""
    jobs = {}
    for run in runs:
        evaluate = partial(users_methods.evaluate, trial=run.trial)
        jobs[run.job_key] = seeded.Job(run.candidate, run.dataset, run.trial.seed, evaluate)
    return seeded.run(jobs, progress_label)


def _run_papers_methods(runs: list[Run], progress_label: str) -> dict[Hashable, Outcome]:
    """Return the outcome of each job that the runs need, by its key."""
    attempt_run = partial(seeded.attempt, PapersMethod.run)

    # Each method first scores a tiny table, so that no run's seconds include compiling.
    for name in {run.candidate.name for run in runs}:
        attempt_run(AVAILABLE_METHODS[name], np.eye(MIN_ROWS), np.zeros(MIN_ROWS, dtype=bool), {})

    jobs = {}  # the arguments of `Builtin.run` for each job
    for run in runs:
        trial = run.trial
        jobs[run.job_key] = (run.candidate.method, trial.values, trial.is_categorical, run.settings)
    return parallel.run_once(attempt_run, jobs, progress_label, list(jobs))


def _row(run: Run, outcome: Outcome) -> Outcome:
    """Return a run's row of the results. If it failed, its scores and measures are NaN."""
    truth = run.trial.truth
    scores = np.full(len(truth), np.nan) if "error" in outcome else outcome["scores"]
    return {
        "dataset": run.dataset,
        "method": run.candidate.name,
        "lam": run.lam,
        "missing_rate": run.trial.missing_rate,
        "repeat": run.repeat,
        "gaps": run.mechanism,
        "missing_share": run.trial.missing_share,
        "truth": truth,
        "scores": scores,
        "candidate": run.candidate.label,
        "seconds": outcome.get("seconds", np.nan),
        "auc": ranking.auc(scores, truth),
        "average_precision": ranking.average_precision(scores, truth),
        "error": outcome.get("error", ""),
    }
