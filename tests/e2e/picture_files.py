"""Writers of the kinds of picture that Pillow does not write."""

import struct
import zlib

import numpy as np
from PIL import ImageCms

# Where each pass of an interlaced PNG starts, and its steps: down, then across.
ADAM7 = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2)]
ADAM7 += [(1, 0, 2, 1)]


def png16_bytes(grey, interlaced=False):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    passes = [grey[y::down, x::across] for y, x, down, across in ADAM7] if interlaced else [grey]
    pixels = b"".join(b"\0" + line.astype(">u2").tobytes() for part in passes for line in part)
    header = struct.pack(">II5B", grey.shape[1], grey.shape[0], 16, 0, 0, 0, interlaced)
    bodies = (b"IHDR" + header, b"IDAT" + zlib.compress(pixels), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, bodies))


def tiff_bytes(pixels, bits=None, tile=None, planes=False):
    """Big-endian, with the array's type of samples. `bits` packs them tighter."""
    pixels = np.atleast_3d(pixels).astype(pixels.dtype.newbyteorder(">"))
    height, width, channels = pixels.shape
    blocks = np.dsplit(pixels, channels) if planes else [pixels]
    if tile:
        padded = [np.pad(block, ((0, tile), (0, tile), (0, 0))) for block in blocks]
        corners = [(y, x) for y in range(0, height, tile) for x in range(0, width, tile)]
        blocks = [block[y : y + tile, x : x + tile] for block in padded for y, x in corners]
    if bits:
        ones = np.unpackbits(pixels.view("u1")).reshape(height, -1, 8 * pixels.itemsize)
        blocks = [np.packbits(ones[..., -bits:].reshape(height, -1), axis=1)]
    body = b"".join(block.tobytes() for block in blocks)
    size = len(body) // len(blocks)
    places, sizes = list(range(8, 8 + len(body), size)), [size] * len(blocks)
    tags = {256: [width], 257: [height], 258: [bits or 8 * pixels.itemsize], 277: [channels]}
    tags |= {262: [1 + channels // 3], 284: [1 + planes], 339: [" uif".index(pixels.dtype.kind)]}
    tags |= (
        {322: [tile], 323: [tile], 324: places, 325: sizes} if tile else {273: places, 279: sizes}
    )
    entries = b""
    for tag, values in sorted(tags.items()):
        value = values[0] if len(values) == 1 else 8 + len(body)
        entries += struct.pack(">HHII", tag, 4, len(values), value)
        body += struct.pack(f">{len(values)}I", *values)
    directory = struct.pack(">H", len(tags)) + entries + bytes(4)
    return b"MM\0*" + struct.pack(">I", 8 + len(body)) + body + directory


def linear_profile():
    """sRGB's primaries, with samples in proportion to the light."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    curve = profile.index(b"para")
    straight = b"para" + bytes(8) + struct.pack(">I", 1 << 16)
    profile = profile[:curve] + straight + profile[curve + len(straight) :]
    return profile.replace("sRGB".encode("utf-16-be"), "flat".encode("utf-16-be"))
