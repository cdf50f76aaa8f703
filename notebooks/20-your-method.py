# %% [markdown]
# # 20. Your method against the paper's
#
# **How does a detector of yours fare in the outlier paper's contest?** `irvis.compare` runs it on
# the paper's data sets, beside the paper's eight methods, on the same rows and the same gaps. No
# method sees the label. The [replication](07-roc.ipynb) makes the same call.

# %% tags=["parameters"]
lams = [0.1, 0.3]  # for the sweep at the end
repeats = 10
seed = 0
quick = False  # one repeat, and one λ

# %%
from irvis.study.page import Page

page = Page("20-your-method", lams=lams, repeats=repeats, seed=seed, quick=quick)
_ = page.datasets()

# %% [markdown]
# ## The whole experiment
#
# A method is a function from a table to scores, higher meaning stranger, or a scikit-learn or PyOD
# detector. It gets the table with its gaps, so one that cannot take gaps needs an imputer.

# %%
from sklearn.impute import SimpleImputer
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import irvis

mine = {
    "Mean |z|": lambda X: ((X - X.mean()) / X.std()).abs().mean(axis=1),
    "LOF": make_pipeline(SimpleImputer(), StandardScaler(), LocalOutlierFactor()),
}
sets = ["glass", "computer-hardware", "bone-marrow", "winequality-red"]
result = irvis.compare(mine, sets, **page.experiment, progress=False)
result.auc_table()

# %% [markdown]
# That is the paper's Table 18 with two more columns. Its Fig. 6 asks whether the differences are
# more than luck; on so few sets the bars are long. Leave out `sets` to use all twelve.

# %%
page.figure(result.figure(6))

# %% [markdown]
# `result.runs` holds every run's numbers, and `result.save("out")` writes all the tables and
# figures as CSV, LaTeX and PDF. [The manual](../docs/compare.md) has the rest, your own data too.
#
# ## A sweep with papermill
#
# For a sweep within one call, pass a list: `lam=[0.1, 0.3]`. To spread it over jobs or machines,
# run a notebook once for each value. Runs that share an `IRVIS_OUT` folder each keep their own
# file, with their parameters as columns:
#
# ```sh
# export IRVIS_OUT=sweep
# papermill notebooks/07-roc.ipynb low.ipynb -p lam 0.1
# papermill notebooks/07-roc.ipynb high.ipynb -p lam 0.3
# ```
#
# The next cell does just that in a scratch folder, with one repeat, and gathers the files.

# %%
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import jupytext
import pandas as pd

from irvis.paths import NOTEBOOKS

with TemporaryDirectory() as folder:
    jupytext.write(jupytext.read(NOTEBOOKS / "07-roc.py"), f"{folder}/in.ipynb")
    files = [f"{folder}/in.ipynb", f"{folder}/out.ipynb"]
    papermill = [sys.executable, "-m", "papermill", *files, "-k", "python3", "-l", "python"]
    environment = os.environ | {"IRVIS_OUT": f"{folder}/sweep", "IRVIS_OFFLINE": "1"}
    for lam in page.parameters["lams"][: 1 if page.quick else None]:
        command = [*papermill, "-p", "lam", str(lam), "-p", "repeats", "1"]
        for _ in range(2):  # on a busy machine a kernel can fail to start
            done = subprocess.run(command, env=environment, capture_output=True)
            if done.returncode == 0:
                break
        else:
            raise RuntimeError(done.stderr.decode(errors="replace"))
    runs = pd.concat(map(pd.read_csv, Path(folder).glob("sweep/runs/07-roc/*.csv")))

page.table(runs.pivot_table("auc", "lam", "method")[["OF", "FRGOD", "KNN"]])

# %% [markdown]
# These are mean AUCs. Only OF has a λ, and the others stay put because every run draws the same
# gaps from the same seed.

# %% [markdown]
# ## Conclusion

# %%
test = result.friedman()
page.say(
    f"On these {len(sets)} sets, {test.mean_ranks.idxmin()} has the best mean rank, and is "
    f"significantly ahead of {len(test.behind(test.mean_ranks.idxmin()))} of the other "
    f"{len(test.mean_ranks) - 1} methods. Choose your method's settings on other data than these, "
    "or its rank will flatter it."
)

# %%
page.finish()
