"""Errors as users are meant to read them: one sentence with the cause and the fix."""

DISK_FULL = "The disk is full. Free some space and try again."
_FULL = ("No space left", "disk is full", "quota exceeded")
_MEMORY = ("MemoryError", "ResourceExhausted", "RESOURCE_EXHAUSTED", "out of memory")


class FinSentError(Exception):
    """A problem that the user can mend."""


def cause(error: BaseException) -> str:
    text = f"{type(error).__name__}: {error}"
    if isinstance(error, FinSentError):
        return str(error)
    if any(sign in text for sign in _FULL):
        return DISK_FULL
    if any(sign in text for sign in _MEMORY):
        return "The device ran out of memory. Try a smaller batch size, or less data."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'Reading or writing failed'}: {error.strerror}."
    return f"Something unexpected went wrong ({text.splitlines()[0][:300]})."
