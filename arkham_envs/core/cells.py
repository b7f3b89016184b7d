"""Writing features into an observation buffer, whose cells start at zero."""

from librt.vecs import vec
from mypy_extensions import i64, u8


def write_set(cells: vec[u8], at: i64, members: i64) -> None:
    """Set the cell `at + n` for each bit n of `members`."""
    while members:
        cells[at] |= u8(members & 1)  # without a branch, which the processor could not predict
        members >>= 1
        at += 1


def capped(value: i64, high: i64) -> u8:
    """A count that stops at its feature's bound. Compiled code would wrap it silently."""
    return u8(value if value < high else high)


def write_counts(cells: vec[u8], at: i64, counts: vec[i64]) -> None:
    """Copy counts that are known to fit their feature's bound."""
    for count in counts:
        cells[at] = u8(count)
        at += 1
