"""A program on libibumad, for preload_test.py to run under `weft exec`. Its argument names a function."""

import ctypes
import os
import resource
import select
import signal
import struct
import subprocess
import sys
import threading
from pathlib import Path

umad = ctypes.CDLL("libibumad.so.3")
if "/libibumad" in Path("/proc/self/maps").read_text():
    sys.exit("The real libibumad is loaded.")

HEADER = umad.umad_size()
DIRECTED, ADMINISTRATION = 0x81, 0x03
GET, SET, GET_TABLE = 0x01, 0x02, 0x12
DESCRIPTION, PORT_INFO = 0x10, 0x15


class Port:
    def __init__(self) -> None:
        self.id: int = umad.umad_open_smi_port(None, 0)
        self.agent: int = umad.umad_register(self.id, DIRECTED, 1, 0, None)
        self.sent = 0

    def send(self, attribute: int, path: bytes, block: bytes = b"") -> int:
        """A Get or, with a block, a Set."""
        self.sent += 1
        mad = struct.pack(">4B3xBQH2x12xHH28x64s128s", 1, DIRECTED, 1, SET if block else GET, len(path),
                          self.sent, attribute, 0xFFFF, 0xFFFF, block, b"\0" + path)
        packet = ctypes.create_string_buffer(bytes(HEADER) + mad)
        umad.umad_set_addr(packet, 0xFFFF, 0, 0, 0)
        return int(umad.umad_send(self.id, self.agent, packet, 256, 60_000, 0))

    def receive(self, timeout_ms: int = 60_000) -> bytes:
        packet = ctypes.create_string_buffer(HEADER + 256)
        if umad.umad_recv(self.id, packet, ctypes.byref(ctypes.c_int(256)), timeout_ms) < 0:
            return b""
        return packet.raw[HEADER:]

    def get(self, attribute: int, path: bytes) -> bytes:
        self.send(attribute, path)
        return self.receive()[64:128]

    def scan(self) -> None:
        """Enough packets for the emulator to publish its snapshot."""
        for _ in range(20):
            self.get(DESCRIPTION, b"\1")

    def is_readable(self, seconds: float) -> bool:
        return bool(select.select([umad.umad_get_fd(self.id)], [], [], seconds)[0])


def waits() -> None:
    port = Port()
    port.scan()
    before = resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw
    names = {port.get(DESCRIPTION, b"\1").rstrip(b"\0").decode() for _ in range(2000)}
    print(*names, resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw - before)


def polling() -> None:
    port = Port()
    port.scan()
    print(port.is_readable(0))
    port.send(DESCRIPTION, b"\1")
    port.send(0x16, b"\1")  # which only the emulator answers
    for _ in range(2):
        print(port.is_readable(60), len(port.receive(0)))
    print(port.is_readable(0))
    sender = threading.Timer(0.1, port.send, (DESCRIPTION, b"\1"))
    sender.start()
    print(len(port.receive()))
    sender.join()


def with_sm_sl(info: bytes, level: int) -> bytes:
    changed = bytearray(info)
    changed[32] &= 0xF0  # the states stay as they are
    changed[33] &= 0x0F
    changed[36] = changed[36] & 0xF0 | level
    return bytes(changed)


def ordering() -> None:
    reader, writer = Port(), Port()
    reader.scan()
    writer.send(PORT_INFO, b"", with_sm_sl(writer.get(PORT_INFO, b""), 5))
    writer.send(PORT_INFO, b"")
    print(*(writer.receive()[64 + 36] & 0x0F for _ in range(2)), reader.get(PORT_INFO, b"")[36] & 0x0F)


def killed_emulator() -> None:
    port = Port()
    port.scan()
    os.kill(int(sys.argv[2]), signal.SIGKILL)
    print(port.is_readable(60), port.send(DESCRIPTION, b"\1") < 0)


def administrator() -> None:
    """Stands in for a subnet manager at the port's own LID, and prints the SL of the first query."""
    port = Port()
    info = bytearray(with_sm_sl(port.get(PORT_INFO, b""), 6))
    info[18:20] = info[16:18]
    port.send(PORT_INFO, b"", bytes(info))
    port.receive()
    umad.umad_register(port.id, ADMINISTRATION, 2, 1, (ctypes.c_long * 2)(1 << GET_TABLE))
    with subprocess.Popen(["weft", "discover", "ib", "--live", "--via", "sa"]) as discovery:
        packet = ctypes.create_string_buffer(HEADER + 256)
        umad.umad_recv(port.id, packet, ctypes.byref(ctypes.c_int(256)), 60_000)
        discovery.terminate()
    print(packet.raw[HEADER + 1], packet.raw[30])  # the class, and ib_user_mad.addr.sl


globals()[sys.argv[1]]()
