"""Each row is a function from the suite to the cases that it adds to the table."""

from collections.abc import Callable

from ..results import Case
from ..suite import Suite
from . import ball, everyday, fold, hanging, scaling, still, strip, waiting

ROWS: dict[str, Callable[[Suite], list[Case]]] = {
    "everyday": everyday.everyday,
    "wring": everyday.wring,
    "links": everyday.links,
    "waits": waiting.waits,
    "hanger": hanging.shirt,
    "garment": hanging.garment,
    "fold": fold.fold,
    "ball": ball.ball,
    "still": still.still,
    "threads": scaling.threads,
    "size": scaling.size,
    "load": scaling.load,
    "strip": strip.sweep,
}
