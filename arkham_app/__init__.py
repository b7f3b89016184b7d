"""The `arkham` command."""

__all__: list[str] = []  # nothing here is public
