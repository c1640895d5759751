"""The settings of one training run."""

from pydantic import BaseModel, Field


class Options(BaseModel):
    """A setting left at None takes the recipe's own value."""

    full: bool = False
    datasets: list[str] | None = None
    seed: int = Field(default=0, ge=0, lt=2**31)
    epochs: int | None = Field(default=None, ge=1, le=200)
    batch_size: int | None = Field(default=None, ge=1, le=8192)
    learning_rate: float | None = Field(default=None, gt=0, le=1)
    distil: bool = True
    teachers: list[str] | None = None
    # For the bundle: a version whose weights a network starts from.
    start: str | None = None
    bfloat16: bool = False
    base: str | None = None
    vectors: str | None = None
