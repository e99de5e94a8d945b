"""The size of a JPEG picture, from its header."""

import struct

_START_OF_FRAME = (0xC0, 0xC1, 0xC2)


def jpeg_size(jpeg: bytes) -> tuple[int, int]:
    """Its width and height, or zeros if it has no header."""
    at = 2
    while at + 9 <= len(jpeg):
        marker, length, height, width = struct.unpack_from(">xBHxHH", jpeg, at)
        if marker in _START_OF_FRAME:
            return width, height
        at += 2 + length
    return 0, 0
