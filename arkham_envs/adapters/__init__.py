"""The RL interfaces, each written once for every game."""

__all__: list[str] = []  # nothing here is public
