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
    thorough: bool = False  # For the bundle: the teachers label more, and the student reads more.
    bfloat16: bool = False
    base: str | None = None
    vectors: str | None = None
