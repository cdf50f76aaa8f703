"""Files as people save them give the clean file's data, or a message that names the cause."""

import argparse
import datetime
import io
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from irvis.beyond.score import command
from irvis.beyond.score.columns import load as load_columns
from irvis.beyond.score.kinds import TIMES
from irvis.beyond.score.reading import read_file
from irvis.beyond.score.reading_options import ReadingOptions
from irvis.beyond.score.table import LIMITS
from irvis.beyond.score.writing import write_table
from irvis.errors import InputError

INPUTS = Path(__file__).parents[2] / "inputs"
CLEAN = """\
city,age,income
Köln,34,1234.5
São Paulo,51,-220.25
Köln,,980
São Paulo,28,45000.75
Köln,45,3100
Köln,62,77.5
"""
HEADER, BODY = CLEAN.split("\n", 1)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")

PARSER = argparse.ArgumentParser()
command.add_arguments(PARSER)


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    """Give a function that saves text or bytes, and reads them with the command's options."""
    path = tmp_path_factory.mktemp("files") / "table"

    def load(content, **given):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        options = PARSER.parse_args([str(path)])
        vars(options).update(given)
        return load_columns(options).columns

    return load


def count_strays(columns):
    return sum(map(len, columns.unreadable_cells.values()))


def beside_x(cells, name="v", delimiter="\t"):
    """Return a file's text with the cells in one column, beside a harmless column x."""
    rows = [f"{i * i % 7}{delimiter}{cell}" for i, cell in enumerate(cells)]
    return "\n".join([f"x{delimiter}{name}", *rows])


def workbook(**sheets):
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="xlsxwriter") as book:
        for name, rows in sheets.items():
            pd.DataFrame(rows).to_excel(
                book, sheet_name=name, header=False, index=False, startrow=2
            )
    return buffer.getvalue()


SAVED = {
    "clean": CLEAN,
    "decimal commas": GERMAN,
    "decimal commas, no header": GERMAN.split("\n", 1)[1],
    "thousands points": GERMAN.replace("45000", "45.000").replace("3100", "3.100"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces after commas": CLEAN.replace(",", ", ").replace("1234.5", '"1234.5"'),
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title": "Survey, 2024\n\n" + CLEAN,
    "padded title": "Survey,,\n,,\n" + CLEAN,
    "export details": "Exported,2024-01-02\nRows,6\n\n" + CLEAN,
    "group names": "Where,Who,Who\n" + CLEAN,
    "units": f"{HEADER}\n,years,EUR\n{BODY}",
    "units and questions": f"{HEADER}\nWhere?,How old?,How much?\n,years,EUR\n{BODY}",
    "notes as wide as the table": "Survey,,\nkept by,us,\n" + CLEAN,
    "comments": "# A survey; made up\n# one, two, three\n" + CLEAN.replace("980\n", "980\n# ok\n"),
    "blank rows": CLEAN.replace("980\n", "980\n\n  \n,,\n"),
    "repeated header": CLEAN.replace("980\n", f"980\n{HEADER}\n"),
    "no header": BODY,
    "totals": CLEAN + "Total,,50172.5\n",
    "totals in another language": CLEAN + "Summe,220,50172.5\n",
    "remark": CLEAN + "\nSource: a survey\n",
    "closing balance": CLEAN.replace("\n", ",\n") + "\nEndsaldo,3456.00\n",
    "a total with one sum": CLEAN + "Gesamt,,50172.5\n",
    "decomposed accent": CLEAN.replace("ö", "o\u0308", 1),
    **{
        f"gap as {gap}": CLEAN.replace(",,", f",{gap},")
        for gap in ["?", "*", "NA", "n/a", "NULL", "-"]
    },
    **{name: CLEAN.encode(name) for name in ["utf-8-sig", "cp1252", "utf-16", "utf-32"]},
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_data(load, how):
    columns = load(SAVED[how])
    city, age, income = (column for _, column in columns.data.items())
    assert list(city) == ["Köln", "São Paulo", "Köln", "São Paulo", "Köln", "Köln"]
    np.testing.assert_array_equal(age, [34, 51, np.nan, 28, 45, 62])
    assert list(income) == [1234.5, -220.25, 980, 45000.75, 3100, 77.5]
    if "no header" not in how:
        assert list(columns.data) == ["city", "age", "income"]
    assert count_strays(columns) == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["°C", "€", "É", "µg", "½", "“a”", "✓", "北京"])
def test_no_symbol_misleads_the_decoding(tmp_path, word, encoding):
    word = word.encode(encoding, "replace").decode(encoding)
    path = tmp_path / "in"
    path.write_text(f"{word},v\n1,{word}\n5,a\n2,{word}\n", encoding)
    text = read_file(path, ReadingOptions()).text
    assert list(text) == [word, "v"]
    assert list(text["v"]) == [word, "a", word]


def test_other_encodings_can_be_named(load):
    assert "Köln" in set(load(CLEAN.encode("utf-16-le"), encoding="utf-16-le").data["city"])
    content = CLEAN.replace("Köln", "Москва").replace("São Paulo", "Омск").encode("cp1251")
    assert set(load(content, encoding="cp1251").data["city"]) == {"Москва", "Омск"}
    with pytest.raises(InputError, match="right --encoding"):
        load(content, encoding="utf-8")
    marked = ("\ufeff" + CLEAN).encode("utf-16-be")
    assert "Köln" in set(load(marked, encoding="utf-16").data["city"])


@pytest.mark.parametrize(
    "content, encoding",
    [
        (CLEAN.encode(), "klingon"),
        (CLEAN.encode("cp1252"), "ascii"),
        (b"\xef\xbb\xbf" + CLEAN.encode("cp1252"), None),  # the byte-order mark of UTF-8
    ],
    ids=["unknown", "wrong", "wrong mark"],
)
def test_a_stated_encoding_that_does_not_fit_is_not_replaced_by_a_guess(load, content, encoding):
    with pytest.raises(InputError, match="right --encoding"):
        load(content, encoding=encoding)


@pytest.mark.parametrize("header", ["land,2019,2020", "0,1,2", ",a,b"])
def test_unusual_names_are_still_a_header(load, header):
    assert list(load(f"{header}\n{BODY}").data)[1:] == header.split(",")[1:]


def test_the_header_can_be_named(load):
    assert list(load("a,0.5,1.5\n" + BODY, header=1).data) == ["a", "0.5", "1.5"]
    for row in (-300, -1, 1, 99, 10**20):
        with pytest.raises(InputError, match="cannot be the header"):
            load(",,\n" + CLEAN, header=row)
    assert len(load("a,b\nx,u\nx,v\nx,u\nx,u\nx,u\n", header=0).data) == 6


@pytest.mark.parametrize(
    "cells, values",
    [
        (["$1,200.50", "-$3", "($40)", "7"], [1200.5, -3, -40, 7]),
        (["1\u00a0200,5 €", "−3 €", "40- €", "1'000"], [1200.5, -3, -40, 1000]),
        (["12%", "7.5 %", "-1%"], [12, 7.5, -1]),
        (["12 kg", "7kg", "3 lb", "9 kg"], [12, 7, np.nan, 9]),
        (["<0.5", "1.5", "> 300", "≥90", "4+", "<LOD"], [0.5, 1.5, 300, 90, 4, np.nan]),
        (["7 b", "12*", "40 [1]", "5 ep", ":", "9"], [7, 12, 40, 5, np.nan, 9]),
        (["7 p", "12 p", "40 p", "5 e"], [7, 12, 40, 5]),
        (["7", "12", "40", "5", "3 lb", "8 k"], [7, 12, 40, 5, np.nan, np.nan]),
        (["４５．４", "－３", "7"], [45.4, -3, 7]),
        (["1e3", "+2", ".5", "5."], [1000, 2, 0.5, 5]),
        (["1,234", "1,234,567", "12,34,567"], [1234, 1234567, 1234567]),
        (["1,234", "0,5", "12"], [1.234, 0.5, 12]),
        (["1.5", "2,5", "inf", "1e999", "3"], [1.5, 2.5, np.nan, np.nan, 3]),
    ],
)
def test_numbers_are_read_through_units_currencies_bounds_and_footnotes(load, cells, values):
    np.testing.assert_array_equal(load(beside_x(cells)).data["v"], values)


def test_an_ambiguous_number_is_never_guessed_silently(load):
    content = beside_x(["987", "1,234", "12"])
    with pytest.raises(InputError, match="'1,234' in row 3 of v .* --decimal"):
        load(content)
    assert load(content, decimal=".").data["v"][3] == 1234
    assert load(content, decimal=",").data["v"][3] == 1.234
    settled = load("a;v\n0,5;987\n1,5;1.234\n2;12\n")
    assert settled.data["v"][3] == 1234
    assert "Read '1.234' in v as 1234" in settled.decisions()[0]


def test_a_stray_word_is_a_gap_reported_with_its_place(load):
    columns = load("Title\n\n" + CLEAN.replace("34,", "thirty,", 1))
    assert columns.data["age"].dtype == float
    assert "Not a number in age, so taken as a gap: 'thirty' in row 4." in columns.decisions()


def test_a_common_word_or_bound_does_not_hide_a_rare_one(load):
    notes = load(beside_x(["ERR", "<1", "2", "3"] * 6 + ["2..5", ">90"])).decisions()
    assert notes == [
        "Taken at its bound in v: '>90' in row 27, '<1' in row 3 (6 times).",
        "Not a number in v, so taken as a gap: '2..5' in row 26, 'ERR' in row 2 (6 times).",
    ]


def test_na_among_codes_is_pointed_out_and_can_be_kept(load):
    content = beside_x(["NA", "EMEA", "APAC"] * 3)
    assert "--not-gap NA" in load(content).decisions()[0]
    kept = load(content, not_gap=["NA"])
    assert set(kept.data["v"]) == {"NA", "EMEA", "APAC"}
    assert not kept.decisions()


def test_extra_gap_markers_match_numbers_by_value(load):
    columns = load(beside_x(["1", "-999.0", "Lost", "5"]), gap=["-999", "lost"])
    assert list(columns.data["v"].isna()) == [False, True, True, False]
    assert count_strays(columns) == 0


@pytest.mark.parametrize(
    "name, cells, kind",
    [
        ("v", [f"{7 * i:03}" for i in range(12)], "identifier"),
        ("v", range(5, 17), "identifier"),
        ("v", [*range(100, 130), 129, *range(140, 160), 9999], "identifier"),
        ("v", [526301100 + 7010 * i * i for i in range(11)] + [1007100110], "identifier"),
        ("v", [526301100, 903427090] * 6, "category"),
        ("v", [f"{9781138477858 + 7919 * i * i}.0" for i in range(12)], "identifier"),
        ("v", [120_000 + 4137 * i * i for i in range(12)], "float64"),
        ("v", [120_000_000 + 5000 * i * i for i in range(12)], "float64"),
        ("v", ["05", *(20 + 3 * i for i in range(11))], "float64"),
        ("v", [*range(20, 100, 2), *["20-25", "30-35"] * 3], "float64"),
        ("v", ["1st", "2nd", "3rd", "3rd", "3rd"] * 3, "category"),
        ("v", ["3rd", "4th", "5th", "6th"] * 3, "category"),
        ("v", ["1Fam", "1Fam", "1Fam", "Duplex", "2fmCon"] * 3, "category"),
        ("v", ["1 a", "1 b", "2 a", "2 b"] * 3, "category"),
        ("v", ["1 a", "1 b", "2 a"] * 4, "category"),
        ("v", ["5B", "5C", "6B", "7B"] * 3, "category"),
        ("v", ["16 A", "32 A", "10 A"] * 4 + ["7 B"], "float64"),
        ("v", ["0", "0", "0", "low", "high"] * 3, "category"),
        ("v", [20240101 + 101 * i for i in range(12)], "datetime64[us]"),
        ("v", [f"+1 555 01{i:02} 77" for i in range(12)], "identifier"),
        ("v", ["0", "1-2", "3+"] * 4, "category"),
        ("v", ["<20k", "20-40k", "40k+"] * 4, "category"),
        ("ts", [1_700_000_000 + i * i for i in range(12)], TIMES),
        ("v", [f"2024/01/02 1:{i:02}:00 PM GMT+1" for i in range(12)], TIMES),
        ("paid", [i * i for i in range(12)], "float64"),
        ("room number", [1, 2, 4] * 4, "float64"),
        ("v", ["01067", "80331"] * 6, "category"),
        ("v", ["None", "Mild"] * 6, "category"),
        ("v", [f"seen by doctor {i} today" for i in range(12)], "free text"),
        ("v", [f"{i + 1}.01.2024" for i in range(12)], TIMES),
        ("v", ["31 Jan 2024", "2024-01-02T10:00:00Z"] * 6, TIMES),
        ("v", [5000 + 3 * i + i % 2 for i in range(40)], "float64"),
        ("v", ["TRUE", "true"] * 6, "one value throughout"),
        ("v", ["", "NA"] * 6, "empty"),
    ],
)
def test_what_a_column_is_taken_for(load, name, cells, kind):
    columns = load(beside_x(cells, name))
    assert (columns.left_out.get(name) or columns.data[name].dtype.name) == kind


DAYS = pd.date_range("2024-01-05", periods=12, freq="9D")


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d", "%Y%m%d", "%d.%m.%Y", "%m/%d/%y", "%d-%b-%Y", '"%B %d, %Y"', "%m/%d/%Y %I:%M %p"],
)
def test_dates_as_people_write_them(load, form):
    content = "v,x\n" + "".join(f"{day:{form}},{i % 5}\n" for i, day in enumerate(DAYS))
    assert list(load(content).data["v"]) == list(DAYS)


def test_an_impossible_date_is_reported(load):
    columns = load(beside_x([*DAYS.strftime("%Y-%m-%d"), "2024-02-30"]))
    assert columns.data["v"].count() == 12
    assert "Not a clear date in v, so taken as a gap: '2024-02-30' in row 14." in columns.account()


def test_amounts_in_several_units_get_a_note(load):
    columns = load(beside_x(["2 cups", "3 tbsp", "1 pinch", "5 grams"] * 3))
    assert columns.data["v"].dtype == "category"
    assert "several units" in columns.decisions()[0]


def test_columns_are_named_in_any_letter_case(load):
    content = CLEAN.replace(HEADER, 'City,ID,"income, net"')
    assert list(load(content, columns=["id,CITY"]).data) == ["City", "ID"]
    assert list(load(content, ignore=["Income, Net"]).data) == ["City", "ID"]
    assert load(content, categories=["id"]).data["ID"].dtype == "category"
    with pytest.raises(InputError, match="no column is called 'cty'; there are City, ID"):
        load(content, ignore=["cty"])


def test_repeated_names_stay_apart(load):
    assert list(load("a,b,b\n" + BODY).data) == ["a", "b", "b (2)"]


def test_a_workbook_gives_its_largest_sheet_and_its_own_numbers(load):
    rows = [
        ["when", "v"],
        *([datetime.date(2024, 1, 1 + i), v] for i, v in enumerate([1.234, 5, "7,5", 2])),
    ]
    content = workbook(notes=[["n"], [1], [2], [4]], data=rows)
    columns = load(content)
    assert columns.data["v"].to_dict() == {4: 1.234, 5: 5, 6: 7.5, 7: 2}
    assert "largest sheet, data; --sheet chooses notes" in columns.decisions()[0]
    assert list(load(content, sheet="NOTES").data) == ["n"]


def test_parquet_columns_are_read_by_their_stored_types(load):
    frame = pd.DataFrame(
        {
            "price": [Decimal("1.234"), None, Decimal("5"), Decimal("2")],
            "count": pd.array([1, None, 7, 2], "Int64"),
            "kind": pd.Categorical(["a", "b", None, "a"]),
            "member": [True, None, False, True],
            "when": pd.date_range("2024-01-01", periods=4, tz="UTC"),
            "took": pd.to_timedelta([90, None, 5, 7], "s"),
            "tags": [[1], [2, 3], [], None],
        }
    )
    columns = load(frame.to_parquet())
    assert list(columns.data) == ["price", "count", "kind", "member", "when", "took"]
    np.testing.assert_array_equal(columns.data["took"], [90, np.nan, 5, 7])
    np.testing.assert_array_equal(columns.data["price"], [1.234, np.nan, 5, 2])


@pytest.mark.parametrize(
    "content, message",
    [
        ("", "empty"),
        (",,\n,,\n", "empty"),
        (HEADER, "no rows below its header"),
        ("a,b\n1,2\n", "has 1 row, and scoring needs 3"),
        (np.random.default_rng(0).bytes(5000), "not CSV, TSV, Excel or Parquet"),
        (bytes(500), "not CSV, TSV, Excel or Parquet"),
        (b"PK\x03\x04 cut short", "cannot be read as a workbook"),
        (b"PAR1\0 cut short", "cannot be read as Parquet"),
        (CLEAN.replace(",980", ""), "row 4 has 2 cells where the table has 3"),
        (CLEAN.replace("980", "980,1"), "row 4 has 4 cells where the table has 3"),
        (CLEAN.replace(",51", ',"51'), "row 3 has a quotation mark"),
        ("v\n1,5\n2,5\n3,25\n", "row 2 has 2 cells .* decimal marks, add --delimiter"),
        ("a,b,c,d\nx,1,2,3\n\ny,4\nz,5,6,7\n", "row 4 has 2 cells where the table has 4"),
        ("a,b,c,d\nx,1,2,3,\n\ny,4\nz,5,6,7,\n", "row 4 has 2 cells where the table has 4"),
        ("a,b,c,d\nx,1,2,3,\n\nz,5,6,7,\ny,4\n", "row 5 has 2 cells where the table has 4"),
        (CLEAN.replace("1234.5", ' "1,234.5"'), "row 2 .* the space before its quotation mark"),
        ("a b\n1 2\n3 4\n5 6\n", "if it is several, name the --delimiter"),
        ("name\nAnn\nBo\nCy\n", r"no column can be scored: name \(identifier\)"),
        ("a," * 1000 + "a\n", "1,001 columns, and the limit is 1,000"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_file_is_refused_with_its_cause(load, content, message):
    with pytest.raises(InputError, match=message):
        load(content)


@pytest.mark.parametrize("limit", ["bytes", "rows", "cells"])
def test_a_file_beyond_a_limit_is_refused(load, monkeypatch, limit):
    monkeypatch.setitem(LIMITS, limit, 5)
    with pytest.raises(InputError, match="the limit is 5"):
        load(CLEAN)


def sample(name):
    return (INPUTS / name).read_bytes()


@pytest.mark.parametrize(
    "file, shape, row, column, value",
    [
        ("ordinal-class.csv", (30, 2), 12, "class", "3rd"),
        ("count-named-number.csv", (40, 3), 9, "Number", 470000),
        ("merged-cells.xlsx", (200, 3), 6, "site", "bog"),
        ("three-header-rows.csv", (40, 4), 4, "a", 50.63),
        ("notes-above-header.xlsx", (20, 3), 5, "height", 50.63),
        ("status-letters.tsv", (30, 3), 9, "2018", 500000),
        ("aligned.txt", (30, 4), 3, "column 3", 101.26),
    ],
)
def test_an_awkward_sample_file_is_read_completely(load, file, shape, row, column, value):
    columns = load(sample(file), delimiter=" " if file.endswith(".txt") else None)
    assert columns.data.shape == shape
    assert columns.data.at[row, column] == value
    assert columns.data[column].notna().all()
    assert count_strays(columns) == 0


@pytest.mark.parametrize("name", ["customerID", "zip", "order code", "start date"])
def test_a_name_decides_nothing(load, name):
    columns = load(beside_x([45000 + i * i for i in range(12)], name))
    assert columns.data[name].dtype == float
    assert f"Numbers: x, {name}." in columns.account()


def test_a_header_may_start_with_a_hash(load):
    assert list(load("#,age,income\n" + BODY).data) == ["#", "age", "income"]


def test_merged_titles_and_group_names_are_not_the_header(load):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        for cells, value in [("B2:D2", "Title"), ("B3:B4", "site"), ("C3:D3", "Measures")]:
            sheet.merge_range(cells, value)
        sheet.write_row("C4", ["low", "high"])
        sheet.merge_range("B5:B6", "bog")
        sheet.merge_range("B7:B8", "fen")
        sheet.merge_range("C8:D8", "")
        sheet.write_column("C5", [1, 5, 2, 7])
        sheet.write_column("D5", [3, 9, 4])
    data = load(buffer.getvalue()).data
    assert data.to_dict("list") == {
        "site": ["bog", "bog", "fen", "fen"],
        "low": [1, 5, 2, 7],
        "high": [3, 9, 4, 7],
    }


def test_commas_against_the_files_points_are_pointed_out(load):
    (note,) = load('a,picks\n0.5,"1,2"\n1.5,"2,3"\n2.5,1\n').decisions()
    assert "',' in picks" in note
    assert "--categories" in note


def test_line_breaks_in_cells_are_not_rows(load, monkeypatch):
    monkeypatch.setitem(LIMITS, "cells", 8)
    assert len(load("a,b\n" + '1,"x\n\n\ny"\n5,"z\n\nz"\n' * 2).data) == 4
    with pytest.raises(InputError, match="the limit is 8"):
        load('a,b\n1,5" nail\n' + "2,x\n" * 9, delimiter=",")


def test_a_gap_may_belong_to_one_column(load):
    columns = load("age,score\n99,4\n31,99.0\n45,7\n", gap=["Score=99", "77", "scor=4"])
    assert columns.data.isna().sum().to_dict() == {"age": 0, "score": 1}
    assert columns.decisions() == [
        "--gap Score=99 matches 1 cell in score.",
        "--gap 77 matches nothing.",
        "--gap scor=4 matches nothing.",
    ]


@pytest.mark.parametrize("file, count", [("rare-code.csv", 33), ("common-code.csv", 56)])
def test_a_gap_code_is_named_with_its_remedy(load, file, count):
    (note,) = load(sample(file)).decisions()
    assert f"-9 stands apart in hours, {count} times" in note
    assert "--gap hours=-9" in note
    assert load(sample(file), gap=["hours=-9"]).data["hours"].isna().sum() == count


@pytest.mark.parametrize(
    "cells, codes",
    [
        ([*range(18, 91)] * 2 + [99] * 12, ["99"]),
        ([1, 2, 3, 4, 5] * 20 + [9] * 5, ["9"]),
        ([0, 1] * 20 + [-9, -8] * 4, ["-9", "-8"]),
        ([i / 10 for i in range(-90, 90)] + [999.9] * 3 + [5000], ["999.9"]),
        ([*range(60, 110, 2)] + [0] * 12, ["0"]),
        ([0] * 200 + [i * i / 100 for i in range(2, 30)], []),
        ([*range(-12, 12)] * 4, []),
        ([*range(0, 100)] * 4, []),
        ([-1, 0, 1] * 9, []),
    ],
)
def test_which_values_are_gap_codes(load, cells, codes):
    notes = load(beside_x(cells), ignore=["x"]).decisions()
    assert [note.split()[0] for note in notes] == codes


def test_a_second_table_is_read_like_the_first(load, tmp_path):
    first = "id,shop,n,kind\n" + "".join(
        f"a{i},00{i % 2},{i * i},{'uv'[i % 2]}\n" for i in range(9)
    )
    path = tmp_path / "first"
    path.write_text(first, "utf-8")
    second = "KIND,N,shop,id,more\nu,-1,1,b,x\nw,lost,1,c,y\nu,7,2,d,z\n"
    columns = load(second, reference=path, gap=["n=-1"])
    assert list(columns.data) == ["shop", "n", "kind"]
    assert list(columns.data["shop"]) == ["001", "001", "2"]
    assert list(columns.data["kind"]) == ["u", "w", "u"]
    np.testing.assert_array_equal(columns.data["n"], [np.nan, np.nan, 7])
    assert columns.left_out == {"id": "identifier", "more": "not in the reference"}
    assert "'lost' in row 3" in columns.decisions()[0]
    with pytest.raises(InputError, match="lacks the reference's shop, n"):
        load("kind,m\nu,1\n", reference=path)


def written(columns, target):
    rows = pd.DataFrame({"score": 0.5, "rank": 1, "flag": False, "reason": ""}, columns.data.index)
    write_table(columns, rows, target)
    return target.read_bytes()


def test_dates_that_excel_cannot_hold_are_written_as_text(load, tmp_path):
    dates = [datetime.datetime(1900, 1, 1), datetime.datetime.max, datetime.datetime(2024, 1, 2, 3)]
    buffer = io.BytesIO()
    pq.write_table(pa.table({"v": [1, 5, 2], "when": dates}), buffer)
    out = load(written(load(buffer.getvalue()), tmp_path / "out.xlsx"))
    assert list(out.table.stored["when"]) == [str(dates[0]), str(dates[1]), dates[2]]


def test_text_becomes_a_number_only_where_that_cannot_change_it(load, tmp_path):
    content = "n;x;doubtful;code\n1;0,5;1,234;007\n5;2;2,345;123\n2;;7,891;010\n"
    written(load(content), tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").select(range(4)).to_pydict() == {
        "n": [1, 5, 2],
        "x": [0.5, 2, None],
        "doubtful": ["1,234", "2,345", "7,891"],
        "code": ["007", "123", "010"],
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-32"])
def test_output_keeps_the_encoding_and_its_mark(load, tmp_path, encoding):
    content = written(load(CLEAN.encode(encoding)), tmp_path / "out.csv")
    assert content.startswith(HEADER.encode(encoding))
    assert "Köln" in content.decode(encoding)


def test_a_line_of_spaces_does_not_hide_that_the_header_lacks_a_cell_for_row_names(load):
    columns = load("a\tb\nr1\t1\t7\n  \nr2\t5\t3\nr3\t2\t9\n", delimiter="tab")
    assert columns.data.to_dict("list") == {"a": [1, 5, 2], "b": [7, 3, 9]}
