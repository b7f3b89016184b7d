"""What every game stands on. Nothing here knows a game or an RL library."""
