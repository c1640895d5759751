"""How long work tells whoever started it how far it has come."""

from pydantic import BaseModel


class Epoch(BaseModel):
    loss: float
    accuracy: float
    validation_loss: float | None = None
    validation_accuracy: float | None = None


class Progress:
    """Keeps the curves. Subclasses show or store what happens."""

    def __init__(self) -> None:
        self.curves: list[Epoch] = []
        self.device = "CPU"

    def step(self, stage: str, fraction: float) -> None:
        """Called often, with the share of the stage that is done."""

    def count(self, rows: int) -> None:
        """Called with the rows done so far, where their total is not known."""

    def epoch(self, epoch: Epoch) -> None:
        self.curves.append(epoch)
