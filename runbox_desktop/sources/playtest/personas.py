"""Who plays: each is a description, a patience and a way of choosing."""

from typing import Literal

from pydantic import Field

from runbox_desktop.system.user_files import UserFile, Whole

MOST_ACTIONS = 10_000


class Persona(UserFile):
    description: str = Field("", max_length=2000, description="Write a sentence or two.")
    patience: Whole = Field(100, ge=1, le=MOST_ACTIONS, description=f"Write 1 to {MOST_ACTIONS} actions.")
    chooses: Literal["explore", "complete", "mash", "random", "model"] = Field(
        "model", description='Write "explore", "complete", "mash", "random" or "model".'
    )

    @property
    def needs_model(self) -> bool:
        return self.chooses == "model"


BUILT_IN = {
    "explorer": Persona(description="Seeks what it has not seen yet.", patience=500, chooses="explore"),
    "completionist": Persona(description="Tries every action in every state.", patience=400, chooses="complete"),
    "masher": Persona(description="Repeats, reverses and hurries.", patience=200, chooses="mash"),
    "random": Persona(description="Picks any action, as a baseline.", patience=300, chooses="random"),
    "newcomer": Persona(description="Has never played such a game, reads everything, and is easily lost.", patience=40),
    "veteran": Persona(description="Knows the genre, skips text, and has no patience for delays.", patience=30),
    "tinkerer": Persona(description="Tries odd things, to see whether the game has thought of them.", patience=40),
}
USUAL = ("explorer", "completionist", "masher")
USUAL_WITH_MODEL = ("newcomer", "veteran")
