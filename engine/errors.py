"""The errors that a user can cause and correct. Their messages are shown as they are."""


class CurveproofError(Exception):
    """The job could not be done."""


class NotFoundError(CurveproofError):
    """A name is unknown or ambiguous."""
