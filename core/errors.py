"""The one kind of refusal that users see."""


class InputError(ValueError):
    """Input that cannot be used. The text names the cause and the remedy."""
