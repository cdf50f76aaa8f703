# %% [markdown]
# # Homework
#
# Work by hand, with the handout and a calculator, and show your working on paper of your own. Give
# each number as a fraction or to three decimals, and round only at the end.

# %% tags=["parameters"]
seed: int = 0  # the number of the sheet; each number gives other tables
key: bool = False  # True adds the worked answers, and saves them as CSV in the folder `out`
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
# For the teacher: the prose and the outputs of this notebook are the sheet, so all that is meant
# for you is in comments. docs/teaching.md says how to make and print the sheets of a whole class.
#
# Each of the three parts draws random tables until one is suitable. The conditions for that make
# all sheets equally hard, and keep out the cases in which a question has no clear answer. For each
# part, the cells below first draw it, then list its questions, and then show it.
#
# To change or add a question, edit a `Question` in JupyterLab, and save. The sheet, the key and the
# CSV file all follow from those. If you change the size of a table, change its conditions too.
from itertools import combinations
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
import pandas as pd
from IPython.display import display

from irvis import IRVIS, DTization, PaperTable
from irvis.classroom.printing import print_style
from irvis.factor.labels import braces
from irvis.plots import dtization as plots
from irvis.study.outlier.ranking import auc
from irvis.study.page import Page

page = Page("lessons/homework", seed=seed, key=key, out=out, job=job)  # checks the parameters
print_style(points=10.5)


# %%
class Question(NamedTuple):
    """A question with its answer, which is a number or a set, and a line of working."""

    number: str
    text: str
    answer: object
    working: str


MAX_DRAWS = 5000  # far more than any seed needs, so only an edit can use them up
NEW_PAGE = '<div class="new-page"></div>'
BLANK = "\\_" * 20
ROOM = "." * 28  # for an empty cell, which must be wide enough for a set in handwriting


def first_suitable(draw_part, is_suitable, seed):
    """Draw parts from the seed's random numbers, and return the first one that is suitable."""
    rng = np.random.default_rng(seed)
    for _ in range(MAX_DRAWS):
        part = draw_part(rng, seed)
        if is_suitable(part):
            return part
    raise RuntimeError(f"{is_suitable.__name__} refused {MAX_DRAWS} draws; loosen its conditions")


def ask(questions):
    """Show the questions, each with a blank for its answer."""
    lines = [f'**{q.number}.** {q.text} <span class="answer">{BLANK}</span>' for q in questions]
    page.say("  \n".join(lines))


# %%
# Part A is about one object, o. Its value on a3 is missing, and so is that of one other object. A
# third object lacks its value on a2. The known values lie on tenths of their range, so no distance
# is nearer than 0.05 to λ.
LAM = 0.35
MU = 0.24  # about the usual factor of o, so that it is an outlier on some sheets and not on others
OBJECTS = ["o1", "o2", "o3", "o4", "o5", "o6"]


class PartA(NamedTuple):
    """A table for the outlier factor, and the objects that the questions name."""

    seed: int
    S: IRVIS
    o: str
    neighbour: str  # its values are all known
    lacks_a2: str  # the object whose value on a2 is missing
    lacks_a3: str  # the object besides o whose value on a3 is missing


def column_in_tenths(rng, missing):
    """Return a value for each object but those that are `missing`. Some value occurs twice."""
    known = [o for o in OBJECTS if o not in missing]
    n_different = len(known) - rng.integers(1, 3)
    different = [0, 10, *rng.choice(range(1, 10), n_different - 2, replace=False)]
    repeated = rng.choice(different, len(known) - n_different, replace=False)
    tenths = rng.permutation([*different, *repeated])
    unit = rng.choice([1, 2, 5, 10])
    smallest = unit * rng.integers(2, 7)
    return dict(zip(known, smallest + unit * tenths, strict=True))


def draw_part_a(rng, seed):
    """Return a random PartA."""
    o, neighbour, lacks_a2, lacks_a3 = rng.choice(OBJECTS, 4, replace=False).tolist()
    columns = {
        "a1": column_in_tenths(rng, missing=[]),
        "a2": column_in_tenths(rng, missing=[lacks_a2]),
        "a3": column_in_tenths(rng, missing=[o, lacks_a3]),
    }
    S = IRVIS(pd.DataFrame(columns, index=OBJECTS), LAM)
    return PartA(seed, S, o, neighbour, lacks_a2, lacks_a3)


def has_the_usual_work(part):
    """Tell whether the classes are of the sizes that every sheet has."""
    S = part.S
    sizes_for_o = [len(S.tolerance_class(a, part.o)) for a in ("a1", "a2")]
    if sorted(sizes_for_o) not in ([2, 3], [3, 3]):
        return False
    n_members = sum(len(S.tolerance_class(a, o)) for a in S.attributes for o in OBJECTS)
    return 38 <= n_members <= 42  # so the 18 classes have a little over two members on average


def is_rough(part):
    """Tell whether question 3 has four different sets: ∅ ⊂ lower ⊂ g ⊂ upper ⊂ all objects."""
    S = part.S
    g = S.tolerance_class("a1", part.o)
    return set() < S.lower_approximation("a2", g) < g < S.upper_approximation("a2", g) < S.objects


def has_clear_outliers(part):
    """Tell whether one factor is clearly the highest, and each is clearly above or below μ."""
    factors = part.S.factors()
    highest, second = factors.nlargest(2)
    if highest - second < 0.01 or (factors - MU).abs().min() < 0.005:
        return False
    others = factors.drop(part.o)  # The sheet shows these, so none may give that of o away.
    return 1 <= np.sum(factors > MU) <= 3 and (others - factors[part.o]).abs().min() >= 0.005


def is_suitable_a(part):
    """Tell whether a PartA can go on a sheet."""
    if part.S.distance("a1", part.o, part.neighbour) in (0, 1):  # That needs no work.
        return False
    return is_rough(part) and has_the_usual_work(part) and has_clear_outliers(part)


# %%
def distance_questions(part):
    """Return question 1, with one distance of each kind."""
    S = part.S
    o = part.o
    a1 = S.table["a1"]
    return [
        Question(
            "1a",
            f"How far apart are {o} and {part.neighbour} on a1?",
            S.distance("a1", o, part.neighbour),
            f"|{a1[o]:g} − {a1[part.neighbour]:g}| / ({a1.max():g} − {a1.min():g})",
        ),
        Question(
            "1b",
            f"How far apart are {o} and {part.lacks_a2} on a2?",
            S.distance("a2", o, part.lacks_a2),
            f"1 − 1/v, with v = {len(S.known_values('a2'))} different known values",
        ),
        Question(
            "1c",
            f"How far apart are {o} and {part.lacks_a3} on a3?",
            S.distance("a3", o, part.lacks_a3),
            f"1 − 1/v², with v = {len(S.known_values('a3'))} different known values",
        ),
    ]


def class_questions(part):
    """Return questions 2 and 3, on tolerance classes and approximations."""
    S = part.S
    o = part.o
    g = S.tolerance_class("a1", o)
    lower = S.lower_approximation("a2", g)
    upper = S.upper_approximation("a2", g)
    return [
        Question("2a", f"What is the tolerance class of {o} on a1?", g, "See Table A, filled in"),
        Question(
            "2b",
            f"What is the tolerance class of {o} on a1 and a2 together?",
            S.tolerance_class({"a1", "a2"}, o),
            f"{braces(g)} ∩ {braces(S.tolerance_class('a2', o))}",
        ),
        Question(
            "3a",
            "Let g be the set of 2a. What is its lower approximation by a2?",
            lower,
            "Their classes on a2 lie inside g",
        ),
        Question(
            "3b",
            "What is the upper approximation of g by a2?",
            upper,
            "Their classes on a2 overlap g",
        ),
        Question(
            "3c",
            "What is the accuracy of g by a2?",
            S.accuracy("a2", g),
            f"{len(lower)}/{len(upper)}",
        ),
    ]


def factor_questions(part):
    """Return questions 4 and 5, on a degree of outlierness and a whole factor."""
    S = part.S
    o = part.o
    return [
        Question(
            "4",
            "What is the degree of outlierness of g?",
            S.degrees_of_outlierness().loc[o, "a1"],
            "See the working below, under column a1",
        ),
        Question(
            "5a",
            f"What is the outlier factor of {o}? (This takes the most work.)",
            S.factors()[o],
            "See the last line of the working below",
        ),
        Question(
            "5b",
            f"Which objects are outliers at μ = {MU}? (See Table A.)",
            S.outliers(MU),
            f"Their factors are above {MU}",
        ),
    ]


def questions_a(part):
    """Return all the questions of part A."""
    return distance_questions(part) + class_questions(part) + factor_questions(part)


def table_a(part, *, filled_in):
    """Return the part's table, beside its classes and factors or beside room for them."""
    S = part.S
    classes = S.tolerance_classes()
    factors = S.factors().map("{:.3f}".format)
    if not filled_in:
        classes = classes.map(lambda _: ROOM)
        factors[part.o] = "?"
    frame = S.table.join(classes.add_prefix("class on ")).assign(factor=factors)
    caption = f"Table A{', filled in' if filled_in else ''} (seed {part.seed}, λ = {S.lam})"
    return PaperTable.from_frame(frame, caption, digits=0, missing="*")


def classes_on_pairs(part, *, filled_in):
    """Return the tolerance classes on each two attributes, or room for them."""
    columns = {
        f"class on {a} and {b}": [
            part.S.tolerance_class({a, b}, o) if filled_in else ROOM for o in OBJECTS
        ]
        for a, b in combinations(["a1", "a2", "a3"], 2)
    }
    return PaperTable.from_frame(pd.DataFrame(columns, OBJECTS), "Table A, continued")


# %%
part_a = first_suitable(draw_part_a, is_suitable_a, seed)
page.say(
    f"**Sheet number: seed {part_a.seed}.** Name: {BLANK * 2}\n\n"
    "## Part A. The outlier factor\n\n"
    f"Table A has six objects and the attributes a1, a2 and a3. A star is a missing value. Use the "
    f"tolerance **λ = {part_a.S.lam}** throughout. The dotted cells are for your working: fill in "
    "the tolerance classes after question 1, since the later questions need them."
)
display(table_a(part_a, filled_in=False))
display(classes_on_pairs(part_a, filled_in=False))
ask(questions_a(part_a))

# %%
# Part B has a tree of three questions, at the depths 0, 1 and 2. Each is about another of the four
# `FEATURES`. The sheet of an odd seed has a fifth feature, which is never used but changes the
# weights. With 13 rows, the quartiles are values of the table.
FEATURES = ["x1", "x2", "x3", "x4"]
ROWS = [f"r{number}" for number in range(1, 14)]
# Each question splits off so many rows of this label. The three rows that remain have the label B.
LEAVES = [("A", 3), ("B", 4), ("A", 3)]


class PartB(NamedTuple):
    """A table with a DTization that was fitted to it, and the cell that is to be scaled."""

    seed: int
    X: pd.DataFrame
    y: pd.Series
    scaler: DTization
    row: str
    feature: str


def draw_part_b(rng, seed):
    """Return a random PartB, whose classes follow three of its features."""
    names = FEATURES if seed % 2 == 0 else [*FEATURES, "x5"]
    values = {name: rng.choice(range(1, 41), len(ROWS), replace=False) for name in names}
    X = pd.DataFrame(values, index=ROWS)
    y = pd.Series("B", ROWS, name="label")
    used = rng.choice(FEATURES, len(LEAVES), replace=False).tolist()
    rows_left = X
    for feature, (label, size) in zip(used, LEAVES, strict=True):
        in_order = rows_left.sort_values(feature, ascending=rng.random() < 0.5)
        y[in_order.index[:size]] = label
        rows_left = in_order[size:]
    row = rng.choice(ROWS).item()
    return PartB(seed, X, y, DTization().fit(X, y), row, feature=rng.choice(used[1:]).item())


def gini(is_a):
    """Return the Gini impurity of a group with two classes, times the number of its rows."""
    return 2 * is_a.sum() * (1 - is_a.mean())


def has_one_best_split(X, y):
    """Tell whether one split of these rows leaves them less mixed than any other does."""
    is_a = y.to_numpy() == "A"
    impurities = []
    for values in X.to_numpy().T:
        for cut_off in np.sort(values)[:-1]:
            impurities.append(gini(is_a[values <= cut_off]) + gini(is_a[values > cut_off]))
    best, second, *_ = sorted(impurities)
    return not np.isclose(best, second)


def is_suitable_b(part):
    """Tell whether a PartB has the usual tree, no tie between splits, and a cell to work on."""
    tree = part.scaler.tree_
    splits = np.flatnonzero(tree.tree_.feature >= 0)
    depths = pd.Series(part.scaler.depths_, part.X.columns)
    has_usual_tree = len(splits) == 3 and sorted(depths[FEATURES]) == [0, 1, 2, np.inf]
    if not has_usual_tree or depths[part.feature] not in (1, 2):
        return False
    values = part.X[part.feature]
    if values[part.row] in values.quantile([0.25, 0.75]).tolist():  # It would scale to 0 or 1.
        return False
    reaches = tree.decision_path(part.X).toarray().astype(bool)  # by row and node
    groups = reaches[:, splits].T
    return all(has_one_best_split(part.X[group], part.y[group]) for group in groups)


def weight_questions(part):
    """Return question 6, on the weight of each of the `FEATURES`."""
    nf = part.X.shape[1]
    questions = []
    for column, feature in enumerate(FEATURES):
        depth = part.scaler.depths_[column]
        if np.isinf(depth):
            working = f"It is never used, so it counts as depth {nf - 1}: 2^(1/{nf}) − 1"
        else:
            working = f"Its depth is {depth:g}: 2^(({nf} − {depth:g})/{nf}) − 1"
        number = f"6{ascii_lowercase[column]}"
        weight = part.scaler.weights_[column]
        questions.append(Question(number, f"What is the weight of {feature}?", weight, working))
    return questions


def scaling_questions(part):
    """Return question 7, on one scaled value."""
    scaler = part.scaler
    feature = part.feature
    column = FEATURES.index(feature)
    q1 = scaler.center_[column]
    q3 = q1 + scaler.scale_[column]
    position = f"Position {(len(ROWS) + 3) / 4:g} from the"
    value = part.X.loc[part.row, feature]
    return [
        Question("7a", f"What is the first quartile of {feature}?", q1, f"{position} bottom"),
        Question("7b", f"What is the third quartile of {feature}?", q3, f"{position} top"),
        Question(
            "7c",
            f"What is the scaled value of {feature} in {part.row}?",
            scaler.transform(part.X)[ROWS.index(part.row), column],
            f"{scaler.weights_[column]:.4f} × ({value} − {q1:g}) / ({q3:g} − {q1:g})",
        ),
    ]


def questions_b(part):
    """Return all the questions of part B."""
    return weight_questions(part) + scaling_questions(part)


# %%
part_b = first_suitable(draw_part_b, is_suitable_b, seed)
page.say(
    f"{NEW_PAGE}\n\n## Part B. DTization\n\n"
    f"Table B describes {len(ROWS)} samples, with a column for each. A sample has "
    f"{part_b.X.shape[1]} features and a label. DTization has grown the decision tree below from "
    "these samples."
)
display(PaperTable.from_frame(part_b.X.join(part_b.y).T, f"Table B (seed {part_b.seed})"))
display(plots.bare_tree(part_b.scaler.tree_, "At each question, yes leads to the left"))
ask(questions_b(part_b))


# %%
# Part C has three true outliers among eight rows, and so 15 pairs. Exactly two of those are ties.
class PartC(NamedTuple):
    """A detector's scores, and which rows are truly outliers."""

    seed: int
    scores: pd.Series
    is_outlier: np.ndarray


def draw_part_c(rng, seed):
    """Return a random PartC."""
    scores = pd.Series(rng.integers(1, 10, size=8) / 10, [f"p{number}" for number in range(1, 9)])
    return PartC(seed, scores, rng.permutation([True] * 3 + [False] * 5))


def count_pairs(part):
    """Return in how many pairs the outlier scores higher, the same, and lower."""
    scores = part.scores.to_numpy()
    margins = np.subtract.outer(scores[part.is_outlier], scores[~part.is_outlier])
    return np.sum(margins > 0), np.sum(margins == 0), np.sum(margins < 0)


def is_suitable_c(part):
    """Tell whether a PartC has two ties, and a detector that is neither useless nor perfect."""
    wins, ties, losses = count_pairs(part)
    return ties == 2 and wins > losses > 0


def questions_c(part):
    """Return question 8, on the AUC."""
    wins, ties, losses = count_pairs(part)
    return [
        Question(
            "8",
            "What is the detector's AUC?",
            auc(part.scores.to_numpy(), part.is_outlier),
            f"{wins} pairs are won and {ties} tied: ({wins} + {ties}/2) / {wins + ties + losses}",
        )
    ]


# %%
part_c = first_suitable(draw_part_c, is_suitable_c, seed)
page.say(
    "## Part C. Judging a detector\n\n"
    "A detector has scored eight patients, and the stranger ones score higher. Table C says "
    "which of them are truly outliers."
)
truth = np.where(part_c.is_outlier, "yes", "no")
scored = pd.DataFrame({"score": part_c.scores, "true outlier": truth})
display(PaperTable.from_frame(scored.T, f"Table C (seed {part_c.seed})", digits=1))
ask(questions_c(part_c))

# %%
# The key. Every answer above came from IRVIS, DTization or the study's own AUC.
TOLERANCE = 0.001  # one unit of the third decimal


def answer_row(question):
    """Return a question as a row of the key. A set has no tolerance, and must match exactly."""
    row = {"question": question.number, "text": question.text}
    if isinstance(question.answer, set):
        row |= {"kind": "set", "answer": braces(question.answer)}
    else:
        rounded = f"{round(question.answer, 4):g}"
        row |= {"kind": "number", "answer": rounded, "tolerance": TOLERANCE}
    return row | {"working": question.working}


def answers_to(part_a, part_b, part_c):
    """Return a table with a row for each question of the sheet."""
    questions = questions_a(part_a) + questions_b(part_b) + questions_c(part_c)
    columns = ["question", "text", "kind", "answer", "tolerance", "working"]
    return pd.DataFrame(map(answer_row, questions), columns=columns)


# %%
if page.parameters["key"]:
    answers = answers_to(part_a, part_b, part_c)
    page.say(f"{NEW_PAGE}\n\n## The key\n\nAccept a number that is within {TOLERANCE} of ours.")
    shown = answers[["question", "answer", "working"]]
    display(PaperTable.from_frame(shown, f"The answers (seed {part_a.seed})"))
    display(table_a(part_a, filled_in=True))
    display(classes_on_pairs(part_a, filled_in=True))
    page.say(f"{NEW_PAGE}\n\n## The working for questions 1 to 5")
    print(part_a.S.explain(part_a.o))

# %% tags=["hide-input"]
if page.parameters["key"]:
    page.runs(answers.drop(columns="working"))
page.finish()
