# %% [markdown]
# # 9. An audit of the outlier paper
#
# The worked example reproduces exactly; the experiments do not. **Why not, how sure can we be, and
# is OF better than the baselines in a fair contest?**
#
# The authors' code is not public. What we *show* is how our runs compare with the print. What they
# ran we can only *infer*, and nothing here bears on intent: a decision column is easily left in.

# %% tags=["parameters"]
lam = 0.2  # λ
missing_rate = 0.05  # β, the share of cells removed from the six complete sets
lams = [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]  # for the specification curve
repeats = 10
seed = 0
quick = False  # one repeat, and far fewer specifications and simulated papers

# %% tags=["hide-input"]
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import cdist

import irvis
from irvis.factor.exact import term
from irvis.factor.granules import granulate
from irvis.plots import audit as draw
from irvis.study import criteria, published
from irvis.study.outlier import audit, ranking
from irvis.study.outlier.baselines import Prepared
from irvis.study.outlier.friedman import friedman, ranks
from irvis.study.outlier.readings import INFERRED, LABEL_FREE, WITH_LABEL, readings
from irvis.study.page import Page

page = Page(
    "09-audit",
    lam=lam,
    missing_rate=missing_rate,
    lams=lams,
    repeats=repeats,
    seed=seed,
    quick=quick,
)
data = page.datasets("outlier")
printed = published.auc()
sets, BASELINES = [name for name in printed.index if name in data], list(audit.SETTINGS)
complete, printed = len(sets) == len(printed), printed.loc[sets]
the_print = "the paper" if complete else f"the paper's AUCs on these {len(sets)} sets"
LABELS = {LABEL_FREE: False, WITH_LABEL: True}

lams = sorted(set(page.parameters["lams"]))[:: 3 if page.quick else 1]
rates = [0.04] if page.quick else [0.02 * k for k in range(1, 9)]  # the paper's eight
once = partial(irvis.compare, datasets=sets, repeats=1, seed=seed, progress=False)
sweep = {
    reading: once(lam=lams, missing_rate=rates, beside=["OF"], with_label=label)
    for reading, label in LABELS.items()
}

# %% [markdown]
# ## Start where nothing is random
#
# A rare class is, by construction, a rare value of the decision column. A detector that is shown
# that column is handed part of the answer. Was OF?
#
# Most of the paper's sets need a random mask or an unknown subset, which blurs any comparison. HCV
# and the prognostic breast cancer set need neither, so λ is the only thing left to choose.

# %% tags=["hide-input"]
plain = [name for name in ("hcv", "breast-cancer-prognostic") if name in sets]
counts = {name: published.found()[name]["OF"] for name in plain}
fans = {
    name: {
        reading: pd.DataFrame(
            {x: result.at(lam=x, missing_rate=rates[0]).found(name)["OF"] for x in lams}
        )
        for reading, result in sweep.items()
    }
    for name in plain
}
alt = "OF's counts at each λ, with the label and without, under the printed counts."
page.figure(draw.fans(fans, counts), "outlier-audit-plain", alt)

opening = {}
for name, depth in {"hcv": 100, "breast-cancer-prognostic": 20}.items():
    if name in plain:
        free, labelled = (found.loc[depth] for found in fans[name].values())
        opening[name] = {
            "depth": depth,
            "printed": counts[name][depth],
            "most label-free": free.max(),
            "with label": labelled.iloc[np.abs(np.array(lams) - lam).argmin()],
        }
opening = pd.DataFrame(opening).T.rename_axis("dataset")
page.save(opening, "outlier-audit-plain")
for name, (depth, in_print, most, labelled) in opening.iterrows():
    page.say(
        f"On **{name}** the paper has {in_print:.0f} outliers in the top {depth:.0f}. Label-free, "
        f"no λ from {lams[0]:g} to {lams[-1]:g} finds more than {most:.0f}. With the label, at the "
        f"λ nearest {lam:g}, we find {labelled:.0f}."
    )

# %% [markdown]
# Where the black dots leave the blue lines and follow the red ones, the label would explain the
# print. The prognostic set is a warning that it does not explain everything; we return to it below.
#
# ## OF and the baselines point different ways
#
# Now all the sets, at our usual λ and β. Look for the line that the printed dots follow.

# %% tags=["hide-input"]
results = readings(sets, **page.experiment)
curves = [{name: results[reading].found(name) for name in sets} for reading in LABELS]
alt = "OF's printed counts on each set, over our curves with the label and without."
page.figure(draw.glance(*curves, published.found()), "outlier-audit-curves", alt)

# %% [markdown]
# The red line is seldom exact, but it is usually the nearer. Is the same true of the other seven
# methods? Below, a method whose dots straddle zero fits that reading.

# %% tags=["hide-input"]
auc = {reading: results[reading].auc()[printed.columns] for reading in LABELS}
alt = "Our AUC minus the printed one for each method and set, label-free and with the label."
page.figure(draw.against_print(auc, printed), "outlier-audit-protocols", alt)

# %% [markdown]
# Means can mislead, so we also count set by set. Wilcoxon's signed-rank test asks whether one
# reading is the nearer more than by chance; its p is not corrected for eight tests.

# %%
miss = {reading: (ours - printed).abs() for reading, ours in auc.items()}
nearer_by = miss[LABEL_FREE] - miss[WITH_LABEL]
fit = pd.DataFrame({f"mean miss, {reading}": each.mean() for reading, each in miss.items()})
fit["sets nearer with label"] = (nearer_by > 0).sum()
fit["p"] = nearer_by.apply(lambda by: stats.wilcoxon(by).pvalue)
page.table(fit.rename_axis("method"), "outlier-audit-fit", caption="Distance from Table 18")

# %% tags=["hide-input"]
sure = fit["p"] < criteria.LEVEL
leans_free = fit["sets nearer with label"] < len(sets) / 2
page.say(
    f"OF is nearer the print with the label on {fit.loc['OF', 'sets nearer with label']} of "
    f"{len(sets)} sets (p = {fit.loc['OF', 'p']:.3f}). The baselines that are clearly nearer "
    f"without it: {', '.join(fit.index[sure & leans_free]) or 'none'}. For "
    f"{', '.join(fit.index[~sure]) or 'no method'} this test cannot tell. The *inferred* reading "
    "is OF with the label, the baselines without. But we chose λ and β after looking at "
    "these very AUCs, and the baselines' settings are ours. The next three sections deal with "
    "that."
)

# %% [markdown]
# ## Does it hang on our choices?
#
# A *specification curve* runs every reasonable combination of the choices that the paper leaves
# open: who sees the label, λ, the paper's eight missing rates, and the baselines' settings. The
# outcome is the paper's headline, OF's lead in AUC over the mean of the seven baselines. Each
# specification uses one draw of the gaps.
#
# Every baseline has one main setting, with five values to try. The curve takes the first, the
# default and the last, for all seven together. It has one λ for all sets; a λ per set comes later.

# %% tags=["hide-input"]
settings = {
    m: [name, *(f"{v}".replace("None", "sum") for v in values)]
    for m, (name, values) in audit.SETTINGS.items()
}
columns = ["setting", "first", "second", "default", "fourth", "last"]
page.table(pd.DataFrame(settings, columns).T.rename_axis("baseline"), caption="Settings tried")

places = {"default": 2} if page.quick else {"first": 0, "default": 2, "last": 4}
rivals = pd.concat(
    {
        (reading, setting): once(
            audit.baselines_at(place), missing_rate=rates, beside=[], with_label=label
        ).runs.set_index(["missing_rate", "method", "dataset"])["auc"]
        for (reading, label), (setting, place) in product(LABELS.items(), places.items())
    },
    names=["reading", "setting"],
).sort_index()

# %%
who_sees = {
    LABEL_FREE: (LABEL_FREE, LABEL_FREE),
    INFERRED: (WITH_LABEL, LABEL_FREE),
    WITH_LABEL: (WITH_LABEL, WITH_LABEL),
}
of = {r: result.runs.groupby(["lam", "missing_rate"])["auc"].mean() for r, result in sweep.items()}
others = rivals.groupby(["reading", "setting", "missing_rate"]).mean()

LEAD = "OF's lead in AUC"
specs = pd.DataFrame(
    [
        (reading, x, rate, setting, own - others[baselines_see, setting, rate])
        for (reading, (of_sees, baselines_see)), setting in product(who_sees.items(), places)
        for (x, rate), own in of[of_sees].items()
    ],
    columns=["reading", "λ", "β", "baselines", LEAD],
)
printed_lead = (printed["OF"] - printed[BASELINES].mean(axis=1)).mean()
alt = "OF's lead in every specification, sorted, with the printed lead as a dashed line."
figure = draw.specification_curve(
    specs, LEAD, printed_lead, "printed" + " (these sets)" * (not complete)
)
page.figure(figure, "outlier-audit-specifications", alt)

# %% tags=["hide-input"]
page.save(specs, "outlier-audit-specifications")
leads = specs.groupby("reading", sort=False)[LEAD]
reach = leads.agg(specifications="size", lowest="min", median="median", highest="max")
reach["reaching the print"] = leads.apply(lambda lead: (lead >= printed_lead).sum())
reach["printed"] = printed_lead
page.table(reach, "outlier-audit-reach", caption="OF's lead over the specifications")
best = reach["highest"]
page.say(
    f"OF leads by {printed_lead:.3f} in {the_print}. The most that any label-free specification "
    f"gives it is {best[LABEL_FREE]:+.3f}, and {best[WITH_LABEL]:+.3f} if all see the label. Under "
    f"the inferred reading, {reach.loc[INFERRED, 'reaching the print']} of "
    f"{reach.loc[INFERRED, 'specifications']} reach the print."
)

# %% [markdown]
# ## Fit on one number, test on others
#
# A wide search finds near misses by chance, so a fit needs numbers that it was not fitted to. The
# paper prints a threshold μ for each set. We choose λ and β to match those alone, and only then
# look at the AUCs and the counts. We do it twice: with one λ and β for all sets, and with a pair
# for each. This is a fit towards printed numbers, and no other notebook uses it.


# %%
grids = {reading: audit.prints([result]) for reading, result in sweep.items()}


def fitted(paper, reading, per_set=False):
    """The specification nearest in μ, and its distances from the paper in μ, AUC and coverage."""
    levels, candidates = grids[reading]
    if per_set:
        nearest = np.abs(candidates.mu - paper.mu).argmin(axis=0)
        return audit.misses(paper, candidates.pick(nearest)).iloc[0]
    misses = levels[["lam", "missing_rate"]].join(audit.misses(paper, candidates))
    return misses.loc[misses["mu"].idxmin()]


the_paper = audit.printed(sets)
held_out = pd.DataFrame(
    {
        (how, reading): fitted(the_paper, reading, how == "each set")
        for how, reading in product(["all sets", "each set"], LABELS)
    }
).T.rename_axis(["fitted to", "reading"])[["lam", "missing_rate", "mu", "auc", "coverage"]]
caption = "Rms distance from the print, after fitting on μ"
page.table(held_out, "outlier-audit-lambda", caption=caption, missing="varies")

# %% tags=["hide-input"]
free, labelled = held_out.loc["all sets"].to_dict("records")
page.say(
    f"The thresholds alone hardly choose between the readings ({free['mu']:.3f} and "
    f"{labelled['mu']:.3f}). On the AUCs, which played no part in the fit, the distance is "
    f"{free['auc']:.3f} label-free and {labelled['auc']:.3f} with the label; on the counts, "
    f"{free['coverage']:.3f} and {labelled['coverage']:.3f}. A pair for each set matches μ far "
    f"better, as it must, and is {held_out.loc[('each set', WITH_LABEL), 'auc']:.3f} from the AUCs "
    "with the label."
)

# %% [markdown]
# ## Would we accuse an innocent paper?
#
# An inference is worth what its procedure is worth. So we write ours down, and try it on papers
# whose origin we know. The *evidence* is how much nearer a paper is with the label than without:
# for OF on the held-out numbers above, and for the baselines at their best-fitting specification.


# %%
tables = {
    r: rivals[r].unstack(["method", "dataset"])[list(product(BASELINES, sets))] for r in LABELS
}


def evidence(paper, baseline_aucs):
    of = {r: fitted(paper, r)[["auc", "coverage"]].mean() for r in LABELS}
    squares = {r: (table.to_numpy() - baseline_aucs) ** 2 for r, table in tables.items()}
    baselines = {r: np.sqrt(each.mean(axis=1)).min() for r, each in squares.items()}
    return {
        "OF": of[LABEL_FREE] - of[WITH_LABEL],
        "baselines": baselines[LABEL_FREE] - baselines[WITH_LABEL],
    }


def named(found):
    sees = tuple(WITH_LABEL if found[who] > 0 else LABEL_FREE for who in ("OF", "baselines"))
    return next((reading for reading in who_sees if who_sees[reading] == sees), "none of the three")


# %% [markdown]
# Each simulated paper has its own λ, β and gaps, none of them on our grid. A third of them use one
# λ throughout, a third a different λ on each set, and a third pick the best of eight runs on each
# set by its labels, the most flattering way to be label-free. Each baseline gets one of several
# runs, which differ in their setting, β and gaps.

# %% tags=["hide-input"]
rng = np.random.default_rng([seed, 9])
draws, baseline_draws = (4, 1) if page.quick else (40, 5)
choices = [
    {"lam": rng.uniform(0.05, 0.8), "missing_rate": rng.uniform(0.02, 0.16), "seed": seed + 1 + i}
    for i in range(draws + baseline_draws)
]
own_settings = {name: rng.permutation(5) for name in BASELINES}
of_runs, baseline_runs = {}, {}
for reading, label in LABELS.items():
    runs = [once(beside=["OF"], with_label=label, **choice) for choice in choices[:draws]]
    of_runs[reading] = audit.prints(runs)[1]
    baseline_runs[reading] = np.array(
        [
            once(
                audit.baselines_at({name: order[i] for name, order in own_settings.items()}),
                beside=[],
                with_label=label,
                **choice,
            )
            .auc()
            .T
            for i, choice in enumerate(choices[draws:])
        ]
    )

papers, each_set = [], np.arange(len(sets))
for (reading, (of_sees, baselines_see)), i in product(who_sees.items(), range(draws)):
    tried, runs = rng.integers(draws, size=(8, len(sets))), of_runs[of_sees]
    for habit, chosen in {
        "one λ": np.full(len(sets), i),
        "a λ per set": tried[0],
        "best per set": tried[runs.auc[tried, each_set].argmax(axis=0), each_set],
    }.items():
        which = rng.integers(baseline_draws, size=len(BASELINES))
        aucs = baseline_runs[baselines_see][which, np.arange(len(BASELINES))]
        found = evidence(runs.pick(chosen), aucs.ravel())
        papers.append({"reading": reading, "habit": habit, "named": named(found), **found})
papers = pd.DataFrame(papers)
real = pd.Series(evidence(the_paper, printed[BASELINES].T.to_numpy().ravel()))
alt = "Simulated papers form three clouds, one for each reading; a star marks the real paper."
page.figure(draw.calibration(papers, real), "outlier-audit-calibration", alt)

# %% [markdown]
# The procedure, which we designed knowing the results above, names a reading by the quarter of this
# picture in which a paper falls.

# %% tags=["hide-input"]
papers = papers.assign(right=papers["named"] == papers["reading"], accused=papers["OF"] > 0)
record = papers.groupby("reading", sort=False).agg(
    papers=("right", "size"), named_rightly=("right", "sum"), label_found_in_OF=("accused", "sum")
)
record.columns = record.columns.str.replace("_", " ")
page.table(record, "outlier-audit-calibration", caption="What the procedure makes of known papers")
innocent, alike = (papers[papers["reading"] == r] for r in (LABEL_FREE, INFERRED))
single = innocent[innocent["habit"] == "one λ"]["accused"]
bound = stats.binomtest(single.sum(), len(single)).proportion_ci().high
summary = real.to_dict() | {
    "independent papers": len(single),
    "upper bound": bound,
    "most label-free evidence": innocent["OF"].max(),
    "OF as weak": (alike["OF"] <= real["OF"]).mean(),
    "baselines as weak": (alike["baselines"] >= real["baselines"]).mean(),
}
page.save(pd.DataFrame([summary]), "outlier-audit-evidence")
page.say(
    f"It names the right reading for {papers['right'].sum()} of {len(papers)} papers, and finds "
    f"the label in {innocent['accused'].sum()} of the {len(innocent)} that are label-free. Those "
    f"share runs; the {len(single)} with one λ do not, and put the rate of false accusations below "
    f"{bound:.0%} (95% interval). For the real paper it says: **{named(real)}**.\n\n"
    "Two cautions. The simulated papers run our code, and the real one may differ from it in ways "
    f"that we have not thought of. And its evidence is weaker than theirs: of the papers that "
    f"follow the inferred reading, {summary['OF as weak']:.0%} have as little for OF, and "
    f"{summary['baselines as weak']:.0%} as little for the baselines."
)

# %% [markdown]
# ## Rival explanations
#
# Several files are sorted by class, so a *row number* left in the table might act like a label. Or
# every method might have seen the label, and the distance-based ones been blind to it because the
# columns were *not scaled*. Or the authors chose the *best λ* for each set. Or FRGOD, OF's
# forerunner, shared its input. We try each.


# %%
def with_row_number(X):
    return irvis.outlier_factor(np.column_stack([X, np.arange(len(X))]), lam)


def unscaled_distances(X):
    return cdist(*[Prepared(X.to_numpy()).filled] * 2)


unscaled = {
    "KNN": lambda X: np.partition(unscaled_distances(X), 5, axis=1)[:, 5],
    "DB": lambda X: unscaled_distances(X).sum(axis=1),
}
plainly = partial(once, missing_rate=missing_rate, beside=[])
row_number, raw = plainly({"OF": with_row_number}).auc(), plainly(unscaled, with_label=True).auc()
few = {"missing_rate": missing_rate, "repeats": min(page.parameters["repeats"], 2)}
along = once(lam=lams, beside=["OF"], **few).runs.groupby(["dataset", "lam"])["auc"].mean()
best_lam = along.groupby("dataset").max()

explanations = {
    ("OF", "a row number in place of the label"): row_number["OF"],
    ("OF", "label-free, the best λ for each set"): best_lam,
    ("FRGOD", "with the label, like OF"): auc[WITH_LABEL]["FRGOD"],
    ("KNN", "with the label, unscaled"): raw["KNN"],
    ("DB", "with the label, unscaled"): raw["DB"],
}

# %% tags=["hide-input"]
inferred = results[INFERRED].auc()
failed = pd.DataFrame(
    {
        "its miss": (ours - printed[method]).abs().mean(),
        "miss of the inferred reading": (inferred[method] - printed[method]).abs().mean(),
    }
    for (method, _), ours in explanations.items()
).set_index(pd.MultiIndex.from_tuples(explanations, names=["method", "explanation"]))
page.table(failed, "outlier-audit-rivals", caption="Mean absolute miss of the printed AUCs")
worse = failed["its miss"] > failed["miss of the inferred reading"]
page.say(f"Of these {len(failed)}, {worse.sum()} miss by more than the inferred reading does.")

# %% [markdown]
# ## What no reading explains
#
# For each set we ask how near OF's printed μ, AUC and counts come, *all at once*, to any of our
# specifications. The table gives the largest of the three distances, at the best λ and β. Luck
# with the gaps accounts for some of it, so the last column is a control: the distance that 95% of
# our simulated runs with the label stay within.


# %% tags=["hide-input"]
def nearest_of_all(paper, reading):
    apart = [np.abs(a - b) for a, b in zip(paper, grids[reading][1], strict=True)]
    apart[2] = np.sqrt(np.nanmean(apart[2] ** 2, axis=2))
    return np.max(apart, axis=0).min(axis=0)


unexplained = pd.DataFrame(
    {r: nearest_of_all(the_paper, r) for r in LABELS}, pd.Index(sets, name="dataset")
)
nearest = unexplained.min(axis=1)
simulated = (of_runs[WITH_LABEL].pick(np.full(len(sets), i)) for i in range(draws))
unexplained["control"] = np.quantile(
    [nearest_of_all(p, WITH_LABEL) for p in simulated], 0.95, axis=0
)
page.table(unexplained, "outlier-audit-unexplained", caption="The nearest that any λ and β come")
beyond = nearest.index[nearest > unexplained["control"].clip(lower=criteria.TOLERANCE)]
page.say(
    f"Even with this freedom, {len(beyond)} of {len(sets)} sets are further than both "
    f"{criteria.TOLERANCE} and the control, under either reading ({', '.join(beyond) or 'none'}), "
    f"and {(nearest < 5e-5).sum() or 'none'} reproduce to the digit. "
    "The label is not the whole story."
)
if "winequality-red" in sets:
    wine = {r: auc[r].loc["winequality-red", BASELINES].mean() for r in LABELS}
    page.say(
        f"Red wine speaks against the inferred reading: its printed baselines average "
        f"{printed.loc['winequality-red', BASELINES].mean():.3f}, and ours {wine[LABEL_FREE]:.3f} "
        f"label-free and {wine[WITH_LABEL]:.3f} with the label."
    )
twins = criteria.distance(printed["OF"], printed["FRGOD"])
nearest = printed[BASELINES].apply(criteria.distance, other=printed["OF"]).drop("FRGOD").min()
page.say(
    f"And FRGOD's printed AUCs are only {twins:.3f} from OF's, where the next baseline's are "
    f"{nearest:.3f}. Nothing of ours explains that."
)

# %% [markdown]
# One check uses printed numbers only. A detection table pins down much of a ranking: put each
# stretch's outliers first for the highest AUC that the counts allow, and last for the lowest.
# Table 18 must lie between.

# %% tags=["hide-input"]
sizes, bounds = published.numbers("datasets").set_index("dataset"), {}
for (name, method), value in published.auc().stack().items():
    n, found = sizes.loc[name, "objects"], published.found()[name][method]
    outliers = round(n * sizes.loc[name, "outlier_pct"] / 100)
    low, high = ranking.auc_bounds(found.index, found, n, outliers)
    bounds[name, method] = {"lowest": low, "printed": value, "highest": high}
bounds = pd.DataFrame(bounds).T.rename_axis(["dataset", "method"])
inside = bounds["printed"].between(bounds["lowest"] - 5e-5, bounds["highest"] + 5e-5)
page.save(bounds, "outlier-audit-bounds")
caption = f"{inside.sum()} of the {len(bounds)} printed AUCs do; these do not"
page.table(bounds[~inside], "outlier-audit-out-of-bounds", caption=caption, digits=4)
_ = page.claims.statement(
    "Table 18",
    "The printed AUCs agree with the printed counts of Tables 5 to 16",
    inside.all(),
    criterion="each AUC lies within the bounds that its counts set",
    ours=f"{inside.sum()} of {len(bounds)} do",
)

# %% [markdown]
# ## The fair contest
#
# Whatever the authors ran, a user has no label. With it hidden from all, is OF better? We ask at
# the defaults, and then give every method the same chance to tune: five values of its main
# setting. It may choose on the *other* sets, as a user could, or on each set's *own* labels, as
# only a paper can. Tuning uses the first two draws of the gaps, and the defaults use them all, so
# small changes in rank are partly luck.

# %%
five = [0.05, 0.1, lam, 0.4, 0.6]
candidates = {
    place: once(audit.baselines_at(place), lam=five[place], beside=["OF"], **few).auc()
    for place in ([2, 3] if page.quick else range(5))
}
tried = np.array(
    [table[printed.columns] for table in candidates.values()]
)  # values × sets × methods
on_the_others = (tried.sum(axis=1, keepdims=True) - tried).argmax(axis=0, keepdims=True)

contests = {
    "at the defaults": auc[LABEL_FREE].to_numpy(),
    "tuned on the other sets": np.take_along_axis(tried, on_the_others, axis=0)[0],
    "tuned on own labels": tried.max(axis=0),
}
contests = {name: pd.DataFrame(table, sets, printed.columns) for name, table in contests.items()}
mean_ranks = pd.DataFrame({name: ranks(table).mean() for name, table in contests.items()})
alt = "The mean rank of each of the eight methods, at the defaults and under two kinds of tuning."
page.figure(draw.contests(mean_ranks), "outlier-audit-contests", alt)

# %% [markdown]
# A rank hides the size of a difference. Here is OF's lead over the mean of the baselines, with its
# 95% interval over the data sets. For contrast, the last row tunes OF alone, on each set's labels.

# %% tags=["hide-input"]
contests["OF alone tuned, on own labels"] = candidates[2][printed.columns].assign(OF=best_lam)
lead = {name: table["OF"] - table[BASELINES].mean(axis=1) for name, table in contests.items()}
standing = pd.DataFrame(
    {
        "mean AUC": table["OF"].mean(),
        "mean rank": ranks(table)["OF"].mean(),
        "lead": lead[name].mean(),
        **dict(zip(["from", "to"], criteria.interval(lead[name]), strict=True)),
        "significantly ahead of": len(friedman(table).behind("OF")),
    }
    for name, table in contests.items()
).set_index(pd.Index(contests, name="contest"))
page.table(standing, "outlier-audit-contests", caption="OF in each contest")
alone = standing.iloc[-1]
page.say(
    f"In the fair contests OF's lead lies between {standing['lead'].iloc[:-1].min():+.3f} and "
    f"{standing['lead'].iloc[:-1].max():+.3f}, and the intervals allow at most "
    f"{standing['to'].iloc[:-1].max():+.3f}. The authors could fairly reply that λ matters: tuned "
    f"alone, OF has a mean rank of {alone['mean rank']:.2f}. But that uses the labels too, and "
    "leaves its rivals untuned."
)

leak = inferred["OF"] - inferred[BASELINES].mean(axis=1)
claim = "OF detects outliers better than the seven baselines (Abstract, Section 7)"
for name in mean_ranks:
    control = "OF with the label", leak
    page.claims.gain(
        "Section 7", f"{claim}, {name}", lead[name], control, unit="AUC", reading=LABEL_FREE
    )
page.claims.gain("Section 7", f"{claim}, at the defaults", leak, unit="AUC", reading=INFERRED)

duel = contests["at the defaults"][BASELINES].rsub(contests["at the defaults"]["OF"], axis=0)
duels = {
    "OF's lead": duel.mean(),
    "sets OF wins": (duel > 0).sum(),
    "sets OF loses": (duel < 0).sum(),
}
duels["p"] = duel.apply(lambda differences: stats.wilcoxon(differences).pvalue)
page.save(pd.DataFrame(duels).rename_axis("baseline"), "outlier-audit-duels")

# %% [markdown]
# ## What is the factor made of?
#
# The approximations are the rough-set heart of the method, and nearly all of its cost. So we take
# them out: with every accuracy set to zero, a function of granule sizes is left. We also ask how
# far the factor just counts gaps, and what it would score if a gap were no evidence.


# %%
def size_terms(X):
    """The terms of equation 21 with every accuracy set to 0."""
    (n, m), attributes = X.shape, [granulate(column, lam) for column in X.to_numpy().T]
    share = np.column_stack([a.sizes()[a.rank] / n for a in attributes])
    return term(share, (m - 1) / (2 * m))


def neutral_gaps(X):
    terms = np.ma.masked_array(size_terms(X), X.isna())
    return np.where(terms.mask, terms.mean(axis=0), terms).mean(axis=1)


probes = {
    "without approximations": lambda X: size_terms(X).mean(axis=1),
    "the same, gaps neutral": neutral_gaps,
    "number of gaps": lambda X: np.isnan(X.to_numpy()).sum(axis=1),
}
masked = [name for name in sets if data[name].entry.masked]
probe_rates = sorted({0.0, missing_rate, 0.16})
probed = once(
    probes, datasets=masked, **page.experiment | {"missing_rate": probe_rates}, beside=["OF"]
)
cost = probed.runs.pivot_table("auc", "method", "missing_rate", sort=False)
caption = (
    f"Mean AUC by missing rate, label-free, on the {len(masked)} sets that lose cells at random"
)
page.table(cost, "outlier-audit-gaps", caption=caption)

# %% tags=["hide-input"]
runs = probed.at(missing_rate=missing_rate).rankings.set_index(["dataset", "repeat", "method"])
parts = pd.DataFrame(
    {
        method: {
            key: stats.spearmanr(of, other).statistic if np.ptp(other) else np.nan
            for key, (of, other) in runs["scores"].unstack()[["OF", method]].iterrows()
        }
        for method in ("without approximations", "number of gaps")
    }
)
parts = parts.groupby(level=0).mean().rename_axis("dataset")
page.save(parts, "outlier-audit-parts")
alike, counting = parts.mean()
page.say(
    f"The approximations barely matter: without them the ranking has a Spearman correlation of "
    f"{alike:.4f} with OF's. A random gap says nothing about its row, yet OF follows the number of "
    f"gaps (correlation {counting:.2f}). Removing {probe_rates[-1]:.0%} of the cells takes "
    f"its AUC from {cost.loc['OF', 0]:.3f} to {cost.loc['OF', probe_rates[-1]]:.3f}; with gaps "
    "neutral, only to "
    f"{cost.loc['the same, gaps neutral', probe_rates[-1]]:.3f}."
)
worst = probed.at(missing_rate=probe_rates[-1]).runs.groupby(["method", "repeat"])["auc"].mean()
saved = worst["the same, gaps neutral"] - worst["OF"]
_ = page.claims.statement(
    "Section 5.4",
    "Detection falls with more gaps because they hide information (Section 5.4)",
    saved < criteria.WORTHWHILE,
    criterion=f"treating gaps as no evidence wins back less than {criteria.WORTHWHILE} of AUC",
    ours=f"it wins back {saved.mean():.3f}",
    control=f"the whole fall: {cost.loc['OF', 0] - cost.loc['OF', probe_rates[-1]]:.3f}",
    reading=LABEL_FREE,
)

# %% [markdown]
# ## Conclusion

# %% tags=["hide-input"]
finding = "**OF's printed results do not follow from its definition, and we do not know why.**"
page.finding("2-decision-column", finding)
usual = standing.loc["at the defaults"]
page.finding(
    "3-label-free",
    f"**With the label hidden from all, OF is {'' if usual['from'] > 0 else 'not measurably '}"
    f"better than the baselines**: its lead in AUC is {usual['lead']:+.3f}.",
)
page.finding(
    "4-gaps",
    f"**OF largely counts a row's gaps**: where cells go missing at random, the two have a rank "
    f"correlation of {counting:.2f}."
    if counting > 0.5
    else f"**OF hardly follows a row's gaps in this run**, on {len(masked)} sets.",
)
page.verdicts()

# %% [markdown]
# The [manual](../docs/outlier-factor.md) lists the paper's misprints, none of which changes the
# method. Scoring a table without filling it in is still a good idea, and we
# [return to it](14-joint-factor.ipynb). First, the second paper: [DTization](10-dtization.ipynb).

# %% tags=["hide-input"]
page.finish()
