"""The scripted player: it prices the map, looks ahead through its card, and builds a hand."""
