"""The scripted player: it prices harm and progress, and plans the rest of each turn."""
