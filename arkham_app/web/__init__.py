"""The browser table: a loopback server and one static page. It needs the `web` extra."""

from arkham_app.web.lobby import Lobby
from arkham_app.web.routes import playing_app, watching_app
from arkham_app.web.serving import serve

__all__ = ["Lobby", "playing_app", "serve", "watching_app"]
