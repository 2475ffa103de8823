"""The two ways in which the text-walking loops are compiled, and the hashing that they share."""

import numpy as np
from numba import njit

allocating = njit(cache=True, nogil=True)

# For functions that create no array. Otherwise every call copies its tuples of arrays and counts references to each,
# which takes several times as long as matching itself.
borrowing = njit(cache=True, nogil=True, forceinline=True, _nrt=False)  # type: ignore[call-overload]

BASE = np.uint64(0x9E3779B97F4A7C15)


@borrowing
def scatter(key: np.uint64, size: int) -> np.int64:
    """A hash code's place in a table whose size is a power of two."""
    return np.int64(((key ^ (key >> np.uint64(29))) * BASE) >> np.uint64(33)) & (size - 1)
