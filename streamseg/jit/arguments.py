"""A kernel's arguments as numba sees them, by way of its interface for extensions."""

from functools import cache
from typing import Any

from numba import extending, from_dtype, types

from streamseg.jit.gateway import BYTE, WORD, offsets, word, word_at
from streamseg.jit.kinds import Array, Kind, Tuple


class Held(types.NamedTuple):  # type: ignore[misc]
    """A named tuple of arrays that came from Python, held by the address where the gateway laid it.

    numba would copy all of it at every call. A function cannot mix it with one made in a kernel.
    """

    kind: Tuple


@cache
def type_of(kind: Kind) -> Any:
    if isinstance(kind, Array):
        order = "C" if kind.contiguous else "A"
        return types.Array(from_dtype(kind.dtype), kind.dimensions, order, not kind.writable)
    if not isinstance(kind, Tuple):
        return types.none if kind is None else from_dtype(kind)
    members = [*map(type_of, kind.parts)]
    if kind.named and any(isinstance(part, Array | Tuple) for part in kind.parts):
        held = Held(members, kind.named)
        held.kind = kind
        return held
    return types.BaseTuple.from_types(members, kind.named)


def widened(number: Any) -> Any:
    """The type in which a number passes the gateway."""
    return types.float64 if isinstance(number, types.Float) else types.int64


def promise(address: Any, kind: Tuple) -> None:
    """Tell LLVM that a tuple's parts never change, and can be read early, as before a loop."""
    address.add_attribute("noalias")
    address.attributes.dereferenceable, address.attributes.align = 8 * offsets(kind.parts)[-1], 8


def _part(context: Any, builder: Any, whole: Tuple, start: Any, place: int) -> Any:
    """One part of a tuple that the gateway has laid out from `start`."""
    kind, address = whole.parts[place], word_at(builder, start, offsets(whole.parts)[place], BYTE)
    own = type_of(kind)
    if isinstance(own, Held):
        return address
    if isinstance(kind, Tuple):
        return context.make_tuple(builder, own, parts(context, builder, kind, address))
    if isinstance(kind, Array):
        return _array(context.data_model_manager[own], builder, kind, address)
    if kind is None:
        return context.get_dummy_value()
    number = word(builder, address, 0, context.get_value_type(widened(own)))
    if own == types.boolean:
        return builder.trunc(number, context.get_value_type(own))
    return context.cast(builder, number, widened(own), own)


def _array(model: Any, builder: Any, kind: Array, address: Any) -> Any:
    place, members = model.get_field_position, [member(None) for member in model.get_value_type()]
    members[place("itemsize")] = WORD(kind.dtype.itemsize)
    data = word(builder, address, 0, members[place("data")].type)
    array = builder.insert_value(model.get_value_type()(members), data, place("data"))
    items = WORD(1)
    for axis in range(kind.dimensions):
        length, stride = (word(builder, address, 1 + 2 * axis + i, WORD) for i in range(2))
        array = builder.insert_value(array, length, [place("shape"), axis])
        array = builder.insert_value(array, stride, [place("strides"), axis])
        items = builder.mul(items, length)
    return builder.insert_value(array, items, place("nitems"))


def parts(context: Any, builder: Any, whole: Tuple, start: Any) -> list[Any]:
    return [_part(context, builder, whole, start, place) for place in range(len(whole.parts))]


def _field(context: Any, builder: Any, own: Held, address: Any, name: str) -> Any:
    return _part(context, builder, own.kind, address, own.fields.index(name))


def _item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _part(context, builder, signature.args[0].kind, *values)


extending.register_model(Held)(extending.models.OpaqueModel)
extending.lower_getattr_generic(Held)(_field)
extending.lower_builtin("static_getitem", Held, types.IntegerLiteral)(_item)
