"""The product's own errors. Their messages are written for users and shown as they are."""


class MsimError(Exception):
    """Something that the user can understand and put right."""


class SongError(MsimError):
    """A file that cannot be read as a song, or settings that do not fit it."""


class ModelError(MsimError):
    """A model that cannot be read, or data that cannot train one."""


class CaseError(MsimError):
    """A case file that cannot be read or written."""


class LibraryError(MsimError):
    """A library that cannot be read or written."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the job that called it."""
