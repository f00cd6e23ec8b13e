"""Plain data as a frame of bytes: a header of two lengths, JSON, then the array buffers. Decoding runs no code."""

import json
import struct
from typing import Any

import numpy as np

from grader.engine.protocol.containers import Opaque, SparseMatrix, Table, from_library_object

HEADER = struct.Struct("<II")
_SCALAR_TYPES = (type(None), bool, int, float, str)
_DTYPE_CODES = ("?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16")
_DTYPES = {np.dtype(code).str: np.dtype(code) for code in _DTYPE_CODES}
_MAX_DIMENSIONS = 16
# Tuples and large integers can be chosen to collide in a hash table, which would make decoding quadratic.
_MAX_COLLIDABLE_KEYS = 10_000
# A value that JSON cannot represent is an object with these two keys.
_TYPE_KEY, _PAYLOAD_KEY = "$", "of"


def encode_frame(message: Any) -> bytes:
    encoder = _Encoder()
    json_bytes = json.dumps(encoder.to_json(message)).encode()
    return b"".join([HEADER.pack(len(json_bytes), sum(map(len, encoder.buffers))), json_bytes, *encoder.buffers])


def get_frame_length(header: bytes | bytearray) -> int:
    """Return the total length of the frame whose first `HEADER.size` bytes are in `header`."""
    section_lengths: tuple[int, ...] = HEADER.unpack_from(header)
    return HEADER.size + sum(section_lengths)


def decode_frame(frame: bytes) -> Any:
    """Numeric arrays are returned as read-only views of `frame`. A malformed frame raises ValueError."""
    try:
        json_end = HEADER.size + HEADER.unpack_from(frame)[0]
        return json.loads(frame[HEADER.size : json_end].decode(), object_hook=_Decoder(frame, json_end).from_json)
    except (LookupError, TypeError, OverflowError, RecursionError, struct.error) as error:
        raise ValueError(f"malformed frame: {error}") from None


class _Encoder:
    def __init__(self) -> None:
        self.buffers: list[bytes] = []

    def to_json(self, value: Any) -> Any:
        if type(value) in _SCALAR_TYPES:
            return value
        if isinstance(value, np.ndarray) and value.dtype.str in _DTYPES:
            self.buffers.append(value.tobytes())
            return {_TYPE_KEY: value.dtype.str, _PAYLOAD_KEY: value.shape}
        if isinstance(value, list):
            return [self.to_json(item) for item in value]
        if isinstance(value, np.generic):
            return self.to_json(value.item())
        if type(value) is dict and all(type(key) is str and key != _TYPE_KEY for key in value):
            return {key: self.to_json(item) for key, item in value.items()}
        type_name, payload = _decompose_value(value)
        return {_TYPE_KEY: type_name, _PAYLOAD_KEY: [self.to_json(item) for item in payload]}


def _decompose_value(value: Any) -> tuple[str, Any]:
    """Return the type name and the components from which `_Decoder` rebuilds `value`."""
    match value:
        case tuple():
            return "tuple", value
        case Table():
            return "table", (dict(value), value.index, value.metadata)
        case dict():
            return "dict", map(list, value.items())
        case set() | frozenset():
            return "set", value
        case complex():
            return "complex", (value.real, value.imag)
        case SparseMatrix():
            return "sparse", (value.shape, value.coordinates, value.values, value.class_name)
        case Opaque():
            return "opaque", (value.description,)
        case np.ndarray() if value.dtype.kind in "UO":
            return "items", (value.dtype.kind, value.shape, value.ravel().tolist())
    if (container := from_library_object(value)) is None:
        raise TypeError(
            f"a {type(value).__name__} is not plain data. Use numbers, text, None, arrays, lists, tuples, sets, dicts, "
            "sparse matrices and data frames, and create any other argument in a driver"
        )
    return _decompose_value(container)


class _Decoder:
    def __init__(self, frame: bytes, buffer_offset: int) -> None:
        self._frame = frame
        self._buffer_offset = buffer_offset
        self._remaining_keys = _MAX_COLLIDABLE_KEYS
        self._remaining_characters = len(frame) * 16

    def from_json(self, json_object: dict[str, Any]) -> Any:
        if _TYPE_KEY not in json_object:
            return json_object
        type_name, payload = json_object[_TYPE_KEY], json_object[_PAYLOAD_KEY]
        if type(payload) is not list:
            raise ValueError("invalid payload")
        if type_name in _DTYPES:
            array = np.ndarray(self._check_shape(payload), _DTYPES[type_name], self._frame, self._buffer_offset)
            self._buffer_offset += array.nbytes
            return array
        return self._compose_value(type_name, payload)

    def _compose_value(self, type_name: str, payload: list[Any]) -> Any:
        match type_name, payload:
            case "tuple", _:
                return tuple(payload)
            case "dict", _:
                self._count_keys([key for key, _ in payload])
                return dict(payload)
            case "set", _:
                self._count_keys(payload)
                return set(payload)
            case "complex", [float(real), float(imaginary)]:
                return complex(real, imaginary)
            case "table", [dict(columns), index, dict(metadata)]:
                return Table(columns, index, metadata)
            case "sparse", [tuple(shape), np.ndarray() as coordinates, np.ndarray() as values, str(class_name)]:
                return SparseMatrix(shape, coordinates, values, class_name)
            case "opaque", [str(description)]:
                return Opaque(description)
            case "items", [str(kind), tuple(shape), list(items)]:
                return self._create_item_array(kind, shape, items)
        raise ValueError("unknown type")

    def _create_item_array(self, kind: str, shape: tuple[int, ...], items: list[Any]) -> np.ndarray:
        if kind != "U":
            return np.fromiter(items, object, len(items)).reshape(self._check_shape(shape))
        # Every item of a text array is as wide as the longest.
        self._remaining_characters -= len(items) * max(map(len, items), default=0)
        if self._remaining_characters < 0 or not all(type(item) is str for item in items):
            raise ValueError("invalid text array")
        return np.array(items, str).reshape(self._check_shape(shape))

    def _check_shape(self, shape: Any) -> Any:
        if len(shape) > _MAX_DIMENSIONS or not all(type(n) is int and 0 <= n <= len(self._frame) for n in shape):
            raise ValueError("invalid array shape")
        return shape

    def _count_keys(self, keys: list[Any]) -> None:
        self._remaining_keys -= sum(type(key) is tuple or (type(key) is int and abs(key) >= 2**63) for key in keys)
        if self._remaining_keys < 0:
            raise ValueError(f"over {_MAX_COLLIDABLE_KEYS:,} tuples in sets and dict keys")
