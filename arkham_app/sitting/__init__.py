"""Games that people play or watch, whether in the browser or in the terminal."""

from arkham_app.sitting.folder import Folder
from arkham_app.sitting.playing import OutOfTurnError, Sitting
from arkham_app.sitting.seats import HUMAN, Guests
from arkham_app.sitting.watching import Screening

__all__ = ["HUMAN", "Folder", "Guests", "OutOfTurnError", "Screening", "Sitting"]
