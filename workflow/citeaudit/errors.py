"""The errors that users see without a traceback, and the exit codes. Exit code 1 is left to the gates."""

import errno
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

CANNOT_RUN, CRASHED, INTERRUPTED = 2, 3, 130
_NO_ROOM = "Free some space and run again; finished work is kept"
_NO_RIGHT = "Work in a folder that you may read and write"
_ADVICE = dict.fromkeys([errno.ENOSPC, errno.EDQUOT, errno.EFBIG], _NO_ROOM)
_ADVICE |= dict.fromkeys([errno.EROFS, errno.EACCES], _NO_RIGHT)


class InputError(Exception):
    """Something the user can mend. The message names the cause."""


def _in_words(error: OSError) -> str:
    cause = ": ".join(str(part) for part in (error.filename, error.strerror or error) if part)
    return f"{cause}. {_ADVICE[error.errno]}" if error.errno in _ADVICE else cause


@contextmanager
def reported() -> Iterator[None]:
    """Around all that a program does."""
    try:
        yield
    except (InputError, OSError) as error:
        print(f"citeaudit: {_in_words(error) if isinstance(error, OSError) else error}", file=sys.stderr)
        sys.exit(CANNOT_RUN)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception:
        traceback.print_exc()
        sys.exit(CRASHED)
