"""The scripted player: it prices threats and hands, then searches the rest of its turn."""
