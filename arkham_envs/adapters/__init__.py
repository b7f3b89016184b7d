"""The RL interfaces, each written once for every game."""
