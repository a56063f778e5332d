"""How building or running generated code can fail."""


class HarnessError(Exception):
    """A failure whose message is meant for the user."""


class BuildError(HarnessError):
    """A compiler, a linker or the generator refused."""


class RunError(HarnessError):
    """A program crashed, hung or stopped before the end of its output."""


class OverrunError(RunError):
    """A function wrote outside a buffer that it was given."""


class WrongResultError(HarnessError):
    """A program ran to its end, and gave the wrong bytes."""
