"""Seeds derived from seeds.

Training games take seeds below 2**63 and evaluation games seeds from 2**63 up, so a learner
never meets a game that it is scored on. Derivation is a hash: neighbouring seeds share nothing,
and an agent's seed does not reveal its game's.
"""

import operator
import secrets
from hashlib import blake2b
from typing import SupportsIndex

from arkham_envs.core.errors import OptionError

FIRST_EVALUATION_SEED = 1 << 63


def check_seed(seed: object) -> int:
    """`seed` as a plain integer, or an error that says what is wrong with it."""
    if isinstance(seed, SupportsIndex) and not isinstance(seed, bool):
        try:
            number = operator.index(seed)
        except TypeError:
            number = -1
        if number >= 0:
            return number
    raise OptionError(f"a seed must be a non-negative integer, not {seed!r}")


def derive_seed(seed: int, *path: int | str) -> int:
    """A seed below 2**63 for the purpose that `path` names, such as `("agent", 2)`."""
    text = "/".join([f"{check_seed(seed):x}", *map(str, path)])
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "little") >> 1


def evaluation_seed(seed: int, index: int) -> int:
    """The seed of game number `index` in the evaluation that `seed` names."""
    return FIRST_EVALUATION_SEED | derive_seed(seed, "evaluation", index)


def fresh_seed() -> int:
    """A training seed from the operating system."""
    return secrets.randbits(63)
