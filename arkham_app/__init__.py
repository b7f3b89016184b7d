"""The `arkham` command."""
