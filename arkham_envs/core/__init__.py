"""What every game stands on. Nothing here knows a game or an RL library."""

__all__: list[str] = []  # nothing here is public
