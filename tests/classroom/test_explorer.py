"""The explorer: its frames, its limits, and its page in a browser."""

import shutil

import numpy as np
import pandas as pd
import pytest

from irvis import IRVIS, InputError, outlier_factor
from irvis.classroom import explorer as module
from irvis.classroom.explorer import Explorer
from irvis.study import published

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


def largest_table():
    values = (np.random.default_rng(1).random((12, 4)) * [100, 8, 3000, 50]).round(1)
    values[2, 1] = np.nan
    rows = [f"Flat {letter}" for letter in "ABCDEFGHIJKL"]
    return pd.DataFrame(values, rows, ["area", "rooms", "rent", "$<b>km</b>$"])


def bit_mask(table, members):
    return sum(2 ** table.index.get_loc(o) for o in members)


@pytest.mark.parametrize(("table", "steps"), [(published.table_1(), 100), (largest_table(), 10)])
def test_the_frames_follow_the_definitions_at_any_lambda_and_blank(table, steps):
    before = table.copy()
    explorer = Explorer(table, 2 / 3, 0.35)
    assert explorer.steps == steps
    assert len(explorer.frames) == 1 + table.count().sum()
    assert table.equals(before)
    assert len(explorer._repr_html_().encode()) < 300_000
    a, *others = table.columns
    for i, (key, frames) in enumerate(explorer.frames.items()):
        blanked = table.copy()
        if key:
            blanked.iloc[tuple(map(int, key.split(",")))] = np.nan
        for lam in [*np.arange(steps + 1)[i % 17 :: 17] / steps, 2 / 3]:
            frame = [each for each in frames if each["from_lam"] <= lam][-1]
            assert frame["factors"] == pytest.approx(list(outlier_factor(blanked, lam)), abs=1e-7)
            S = IRVIS(blanked, lam)
            g = S.tolerance_class(a, table.index[0])
            sets = [g, S.lower_approximation(others, g), S.upper_approximation(others, g)]
            assert frame["granules"][0][0][:3] == [bit_mask(table, each) for each in sets]


@pytest.mark.parametrize("shape", [(13, 4), (12, 5), (15, 4), (100_000, 3)])
def test_a_larger_table_is_refused_before_any_work(shape, monkeypatch):
    monkeypatch.setattr(module, "read_small_table", pytest.fail)
    with pytest.raises(InputError, match="at most 12 rows and 4 columns"):
        Explorer(np.zeros(shape))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, 2], [3, 4]],), "at least three columns"),
        (([[1, 2, None], [3, 4, "*"]],), "all missing"),
        ((published.table_1(), 1.5), "lam"),
        ((published.table_1(), 0.5, "high"), "mu"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        Explorer(*arguments)


def test_the_plain_text_has_the_parameters_and_the_ranking():
    title, *ranking, _ = repr(Explorer(published.table_1(), 0.5, 0.35)).splitlines()
    assert "(λ = 0.5, μ = 0.35)" in title
    assert ranking[0].split() == ["o3", "0.3656", "outlier"]
    assert ranking[-1].split() == ["o4", "0.1862"]


@pytest.mark.slow
@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
@pytest.mark.parametrize(
    ("table", "width", "height"),
    [
        (published.table_1(), 320, 550),
        (published.table_1(), 800, 300),
        (largest_table(), 390, 750),
        (largest_table(), 800, 450),
    ],
)
def test_the_controls_work_in_view_of_the_ranking(table, width, height):
    api = pytest.importorskip("playwright.sync_api")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_content(Explorer(table, 0.5, 0.35)._repr_html_())
        page.get_by_role("slider", name="λ").fill("0.3")
        page.get_by_role("slider", name="μ").fill("0.01")
        page.get_by_role("combobox").first.select_option(index=3)
        page.get_by_role("button").first.click()

        blanked = table.copy()
        blanked.iloc[0, 0] = np.nan
        S = IRVIS(blanked, 0.3)
        shown = [" ".join(row.split()) for row in page.locator(".rank").all_inner_texts()]
        factors = S.factors().round(8).sort_values(ascending=False, kind="stable")
        assert shown == [f"{o} {factor:.4f} outlier" for o, factor in factors.items()]
        dots = page.locator(".member td:nth-of-type(1)").all_inner_texts()
        g = S.tolerance_class(table.columns[0], table.index[3])
        assert [bool(dot) for dot in dots] == [o in g for o in table.index]

        for element in page.locator("input, select, button, .rank").all():
            api.expect(element).to_be_in_viewport(ratio=0.99)
        assert page.locator("b").count() == 0
