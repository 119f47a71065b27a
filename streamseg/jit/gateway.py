"""The machine code through which Python calls a kernel, in the place of numba's dispatcher.

`gateway(classes, arguments)` checks the arguments against their kinds and the `classes_in` those of
an earlier call, lays them out in memory, and runs the kernel without the GIL. It returns the
answer, or bytes: none if the arguments do not fit, or else the pickle of what the kernel raised.

In memory, a number is one 8-byte word, an array is its address and then each axis's length and
stride, and a tuple is its parts end to end.
"""

from itertools import accumulate, count
from typing import Any

from llvmlite import ir

from streamseg.jit.kinds import Array, Kind, Tuple
from streamseg.jit.machine import GATEWAY

BYTE, INT, WORD, DOUBLE = ir.IntType(8), ir.IntType(32), ir.IntType(64), ir.DoubleType()
POINTER = BYTE.as_pointer()
INNER = "inner"
"""The kernel, as `status (answer*, error*, arguments*)`. An error is a pickle and its size."""

# Places in C's structures, in words: any object, a tuple, and numpy's PyArrayObject.
_BODY, _ITEMS = object.__basicsize__ // 8, tuple.__basicsize__ // 8
_CLASS, _LENGTH = _BODY - 1, _BODY
_DATA, _DIMENSIONS, _SHAPE, _STRIDES, _, _DTYPE, _FLAGS = range(_BODY, _BODY + 7)
_CONTIGUOUS, _WRITABLE, _EQUALS = 0x1, 0x400, 2
# By a dtype's kind: how Python gives such a number to C, and takes it back.
_NUMBERS = {
    "b": ("PyObject_IsTrue", INT, "PyBool_FromLong"),
    "i": ("PyLong_AsLongLong", WORD, "PyLong_FromLongLong"),
    "u": ("PyLong_AsUnsignedLongLongMask", WORD, "PyLong_FromUnsignedLongLong"),
    "f": ("PyFloat_AsDouble", DOUBLE, "PyFloat_FromDouble"),
}


def offsets(kinds: tuple[Kind, ...]) -> list[int]:
    """The word at which each value starts, and that at which the last ends."""
    return [0, *accumulate(map(_words, kinds))]


def _words(kind: Kind) -> int:
    if isinstance(kind, Array):
        return 1 + 2 * kind.dimensions
    return offsets(kind.parts)[-1] if isinstance(kind, Tuple) else 1


def word_at(builder: Any, address: Any, place: int, kind: Any) -> Any:
    there = builder.gep(address, [INT(8 * place)], inbounds=True) if place else address
    return builder.bitcast(there, kind.as_pointer())


def word(builder: Any, address: Any, place: int, kind: Any) -> Any:
    return builder.load(word_at(builder, address, place, kind))


def gateway(arguments: Tuple, answer: Kind) -> Any:
    """A module to be linked to one that defines INNER."""
    code = _Function(ir.Module(), GATEWAY, POINTER, POINTER, POINTER)
    code.function.attributes.add("optnone")  # it is long, and straight
    answered, error, given = (
        code.bitcast(code.alloca(WORD, _words(kind)), POINTER) for kind in (answer, None, arguments)
    )
    with code.goto_block(code.misfit):
        code.ret(code.c(POINTER, "PyBytes_FromStringAndSize", POINTER(None), WORD(0)))
    code.unpack(arguments, code.function.args[1], given)
    with code.if_then(code.icmp_unsigned("!=", code.c(POINTER, "PyErr_Occurred"), POINTER(None))):
        code.ret(POINTER(None))
    thread = code.c(POINTER, "PyEval_SaveThread")
    status = code.c(INT, INNER, answered, error, given)
    code.c(ir.VoidType(), "PyEval_RestoreThread", thread)
    with code.if_then(code.icmp_signed("!=", status, INT(0))):
        raised = code.read(error, 0)
        size = code.zext(code.read(raised, 1, INT), WORD)
        code.ret(code.c(POINTER, "PyBytes_FromStringAndSize", code.read(raised, 0), size))
    code.ret(code.packed(answer, answered))
    return code.module


class _Function(ir.IRBuilder):  # type: ignore[misc]
    """One that is being written. It goes to `misfit` if what it is given is not as required."""

    def __init__(self, module: Any, name: str, returns: Any, *takes: Any) -> None:
        function = ir.Function(module, ir.FunctionType(returns, takes), name)
        function.attributes.add("noinline")
        super().__init__(function.append_basic_block())
        self.misfit = function.append_basic_block()
        self._classes = count(_ITEMS)

    def c(self, returns: Any, name: str, *arguments: Any) -> Any:
        kind = ir.FunctionType(returns, [argument.type for argument in arguments])
        function = self.module.globals.get(name) or ir.Function(self.module, kind, name)
        return self.call(function, arguments)

    def read(self, address: Any, place: int, kind: Any = POINTER) -> Any:
        return word(self, address, place, kind)

    def write(self, address: Any, place: int, value: Any) -> None:
        self.store(value, word_at(self, address, place, value.type))

    def require(self, found: Any, wanted: Any) -> None:
        fits = self.append_basic_block()
        self.cbranch(self.icmp_unsigned("==", found, wanted), fits, self.misfit)
        self.position_at_end(fits)

    def unpack(self, kind: Kind, value: Any, address: Any) -> None:
        classes = self.function.args[0]
        self.require(self.read(value, _CLASS), self.read(classes, next(self._classes)))
        if isinstance(kind, Tuple):
            self.require(self.read(value, _LENGTH, WORD), WORD(len(kind.parts)))
            for place, start in enumerate(offsets(kind.parts)[:-1]):
                part = self.read(value, _ITEMS + place)
                self.unpack(kind.parts[place], part, word_at(self, address, start, BYTE))
        elif isinstance(kind, Array):
            dtype = self.read(classes, next(self._classes))
            flags = self.call(_unpacker(self.module, kind.dimensions), [value, dtype, address])
            self.require(flags, INT(_CONTIGUOUS * kind.contiguous | _WRITABLE * kind.writable))
        elif kind is not None:
            name, returns, _ = _NUMBERS[kind.kind]
            number = self.c(returns, name, value)
            self.write(address, 0, self.zext(number, WORD) if returns is INT else number)

    def packed(self, kind: Kind, address: Any) -> Any:
        if isinstance(kind, Tuple):
            made = self.c(POINTER, "PyTuple_New", WORD(len(kind.parts)))
            for place, each in enumerate(kind.parts):
                item = self.packed(each, word_at(self, address, place, BYTE))
                self.c(INT, "PyTuple_SetItem", made, WORD(place), item)
            return made
        if kind is None or isinstance(kind, Array):
            self.write(address, 0, WORD(0))
            return self.c(POINTER, "Py_BuildValue", address)  # an empty format gives None
        _, own, name = _NUMBERS[kind.kind]
        return self.c(POINTER, name, self.read(address, 0, DOUBLE if own is DOUBLE else WORD))


def _unpacker(module: Any, dimensions: int) -> Any:
    """`int (array, dtype, address)`, which returns the array's flags, or -1 if it does not fit."""
    name = f"unpack.{dimensions}d"
    if name not in module.globals:
        code = _Function(module, name, INT, POINTER, POINTER, POINTER)
        array, dtype, address = code.function.args
        with code.goto_block(code.misfit):
            code.ret(INT(-1))
        own = code.read(array, _DTYPE)
        code.require(code.c(INT, "PyObject_RichCompareBool", own, dtype, INT(_EQUALS)), INT(1))
        code.require(code.read(array, _DIMENSIONS, INT), INT(dimensions))
        code.write(address, 0, code.read(array, _DATA))
        for axis in range(dimensions):
            code.write(address, 1 + 2 * axis, code.read(code.read(array, _SHAPE), axis, WORD))
            code.write(address, 2 + 2 * axis, code.read(code.read(array, _STRIDES), axis, WORD))
        code.ret(code.and_(code.read(array, _FLAGS, INT), INT(_CONTIGUOUS | _WRITABLE)))
    return module.globals[name]
