"""The compiled part. Use it only through _calls and _lending."""

from collections.abc import Callable, Sequence

version: str
installed_command: str

class Array(bytes):
    """It is no bytes object, but like one it has a read-only buffer."""

class Fabric:
    name: bytes
    counts: tuple[int, int, int]

class Routed:
    name: bytes

class Outcome:
    ending: int
    text: bytes
    json: bytes
    arrays: dict[str, Array]
    fabric: Fabric
    routed: Routed

class Cancellation:
    def cancel(self) -> None: ...

class LentEngine:
    def __init__(self, key: bytes, name: bytes, version: bytes, promises: tuple[bool, bool, bool],
                 function: Callable[[Fabric, str], tuple[Routed | None, bool, bytes]], /) -> None: ...

def describe(operation: str, /) -> str: ...
def run(operation: str, keywords: str, fabrics: Sequence[Fabric], routed: Routed | None,
        data: Sequence[bytes], cancellation: Cancellation, /) -> Outcome: ...
def take_messages() -> list[tuple[bool, bytes]]: ...
def set_up(command: bytes, /) -> None: ...
