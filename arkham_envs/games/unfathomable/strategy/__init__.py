"""The scripted player: it prices every effect for the ship, and wants the most or the least."""
