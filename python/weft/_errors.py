"""What the command reports with its exit status, and on standard error."""


class Error(Exception):
    """The base of Weft's exceptions."""


class InputError(Error, ValueError):
    """Bad input, for which the command exits with status 2."""


class JobFailure(Error):
    """A job that cannot be done, such as routing with too few lanes. An engine raises it to give up."""


class InputWarning(UserWarning):
    """A warning that the command would print."""
