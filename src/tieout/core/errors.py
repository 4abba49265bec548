"""Errors, grouped by what the caller can do next. Each message names the cause and the remedy."""


class TieoutError(Exception):
    """The root of every error that tieout raises on purpose."""


class InputError(TieoutError):
    """A file, name, question or setting cannot be used as given: correct it."""


class NotFoundError(InputError):
    """What was to be opened or removed is not there."""


class LibraryError(TieoutError):
    """The library cannot be opened or written: check its location, permissions and version."""


class ModelError(TieoutError):
    """A model cannot be loaded: check the network, or name a folder that holds it."""


class ProgramError(TieoutError):
    """A formula is malformed, or has no meaningful result for its figures: change the formula."""


class SourceError(TieoutError):
    """An outside service cannot be reached, refuses, or sends nonsense: check its settings, or try later."""
