"""The failures that a user can cause and mend. Each message gives the cause and the remedy."""

OUT_OF_MEMORY = "The machine ran out of memory. Use fewer rows or inputs, or close other programs."


class WoaKelmError(ValueError):
    """An expected failure, shown to the user without a traceback."""


class FileError(WoaKelmError):
    """A file holds no table that can be read."""


class AmbiguousFileError(FileError):
    """A file has two readings. `option` names the field of `ReadOptions` that settles it."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option


class LimitError(WoaKelmError):
    """Input lies past a stated limit."""


class DataError(WoaKelmError):
    """The table cannot serve the job: a column is missing, the target is text, too few rows are left."""


class SettingsError(WoaKelmError):
    """A setting is out of range or contradicts another."""


class StorageError(WoaKelmError):
    """A model file, settings file or history is damaged or comes from a newer version."""


class OutputError(WoaKelmError):
    """A result cannot be written where it was asked for."""
