"""How a caller hears of progress and notices. Stages print nothing themselves."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the steps done and the steps in all."""

Notify = Callable[[str], None]
"""Called with each notice for the user."""


def no_progress(stage: str, done: int, total: int) -> None:
    """The default for callers that show nothing."""


def no_notices(notice: str) -> None:
    """The default for callers that show nothing."""
