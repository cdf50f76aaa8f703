"""The fixed table of random numbers from which the trees draw.

A `cursor` is a position in the table. Unlike a generator, a table gives a row the same numbers
whichever other rows are scored with it. Compiled functions take the table as an argument, since
numba would copy a global array into their machine code.
"""

import numpy as np
from numba.extending import register_jitable

N_RANDOM_NUMBERS = 2**16
# NumPy promises never to change the stream of RandomState, which it does not for default_rng.
RANDOM_NUMBERS = np.random.RandomState(0).random_sample(N_RANDOM_NUMBERS)


@register_jitable
def draw(random_numbers: np.ndarray, cursor: int) -> float:
    """Return the random number in [0, 1) at a cursor, which wraps around the end of the table."""
    return random_numbers[cursor % N_RANDOM_NUMBERS]
