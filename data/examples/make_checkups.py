"""Write checkups.csv: a made-up table of health checks, with two planted faults."""

from pathlib import Path

import numpy as np
import pandas as pd

ROWS = 300
SHARE_OF_CHILDREN = 0.35
random = np.random.default_rng(0)

child = random.random(ROWS) < SHARE_OF_CHILDREN
age = np.where(child, random.integers(5, 16, ROWS), random.integers(18, 80, ROWS))
sex = random.choice(["F", "M"], ROWS)
adult_height = np.where(sex == "M", 178, 165)
height = np.where(child, 80 + 5.8 * age, adult_height) + random.normal(0, 5, ROWS)
weight = (np.where(child, 13 + 0.45 * age, 25) + random.normal(0, 1.6, ROWS)) * (height / 100) ** 2
pulse = np.where(child, 104 - 2 * age, 72) + random.normal(0, 6, ROWS)
visit = pd.Timestamp("2024-01-08") + pd.to_timedelta(np.sort(random.integers(0, 350, ROWS)), "D")
table = pd.DataFrame(
    {
        "id": [f"{number:03}" for number in range(1, ROWS + 1)],
        "visit": visit.strftime("%Y-%m-%d"),
        "clinic": random.choice(["North", "South", "Harbour"], ROWS, p=[0.45, 0.35, 0.2]),
        "sex": sex,
        "age": age.astype(str),
        "height_cm": np.char.mod("%.0f", height),
        "weight_kg": np.char.mod("%.1f", weight),
        "pulse": np.char.mod("%.0f", pulse),
    }
).set_index("id")
for column, share in {"clinic": 0.03, "height_cm": 0.06, "weight_kg": 0.1, "pulse": 0.15}.items():
    table.loc[random.random(ROWS) < share, column] = ""

measures = ["sex", "age", "height_cm", "weight_kg", "pulse"]
table.loc["007", measures] = ["F", "41", "166", "684", "70"]  # 68.4 without its point
table.loc["142", measures] = ["M", "7", "181", "29.5", "88"]  # 118 with two digits swapped
table.loc["215", "pulse"] = "refused"
table.to_csv(Path(__file__).with_name("checkups.csv"), lineterminator="\n")
