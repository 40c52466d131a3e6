"""glibc keeps what each thread has freed: after a busy hour, as much again as is in use."""

import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_SPARE_BYTES = 16 * 2**20
_LARGE_BYTES = 2 * 2**20


def share_heap() -> None:
    """Have threads that start later use the main heap, the only one that is given back whole."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        # Or every search would hand its arrays back to the system, and fault them in again.
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, _SPARE_BYTES)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 2 * _SPARE_BYTES)


def give_back_large_blocks() -> None:
    """Unmap each when it is freed, or huge replies would leave holes in the heap."""
    if _GLIBC:
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, _SPARE_BYTES)


def give_back_memory() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)
