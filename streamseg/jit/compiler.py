"""From Python to LLVM's language, by numba. All our use of its private parts is here.

Left to itself, numba makes optimised machine code of every helper, and again of every caller with
its helpers inside. Here a function is only translated, once, and `assemble` does the rest. None of
this touches how numba compiles a user's own functions.
"""

import copy
import inspect
import operator
from collections.abc import Callable
from functools import cache, cached_property, partial
from itertools import count
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import extending, types
from numba.core import (
    bytecode,
    callconv,
    cgutils,
    compiler,
    cpu,
    funcdesc,
    lowering,
    typed_passes,
    typing,
    untyped_passes,
)
from numba.core.compiler_lock import global_compiler_lock
from numba.core.imputils import lower_constant
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.targetconfig import ConfigStack
from numba.np.numpy_support import as_dtype

from streamseg.jit.arguments import Held, parts, promise, type_of, widened
from streamseg.jit.gateway import INNER, INT, POINTER, gateway, word_at
from streamseg.jit.helpers import prefetch
from streamseg.jit.kinds import Kind, Tuple
from streamseg.jit.machine import Code, assemble

_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.InlineClosureLikes,
    untyped_passes.RewriteSemanticConstants,
    untyped_passes.DeadBranchPrune,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    untyped_passes.DeadBranchPrune,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.InlineOverloads,
)
"""Those of numba's that kernels need. The others serve allocation, or features that we avoid."""
_NUMBERS = count()


def compile_kernel(function: Callable[..., Any], arguments: Tuple) -> Code:
    with global_compiler_lock:
        unit = _unit(function, tuple(map(type_of, arguments.parts)))
        library = _Library()
        with unit.context.push_code_library(library):
            library.add_ir_module(_inner(unit, arguments))
        library.add_ir_module(gateway(arguments, _kind_of(unit.signature.return_type)))
        return assemble(reversed(library.modules))  # the linker drops what nothing calls yet


def _kind_of(answer: Any) -> Kind:
    if isinstance(answer, types.BaseAnonymousTuple):
        return Tuple(None, tuple(as_dtype(types.unliteral(each)) for each in answer))
    return None if answer == types.none else as_dtype(types.unliteral(answer))


def _inner(unit: "_Unit", arguments: Tuple) -> Any:
    """What the gateway calls."""
    context, returns = unit.context, unit.signature.return_type
    kind = ir.FunctionType(INT, [POINTER, callconv.excinfo_ptr_t.as_pointer(), POINTER])
    builder = _begun(ir.Function(context.create_module(INNER), kind, INNER), "noinline")
    answered, _, given = builder.function.args
    promise(given, arguments)
    answer = unit.call(builder, parts(context, builder, arguments, given))
    numbers = [(returns, answer)] if returns != types.none else []
    if isinstance(returns, types.BaseTuple):
        numbers = [*zip(returns, cgutils.unpack_tuple(builder, answer), strict=True)]
    for place, (own, number) in enumerate(numbers):
        wide = context.cast(builder, number, own, widened(own))
        builder.store(wide, word_at(builder, answered, place, wide.type))
    builder.ret(callconv.RETCODE_OK)
    return builder.module


def _begun(function: Any, attribute: str) -> Any:
    function.attributes.add(attribute)
    return ir.IRBuilder(function.append_basic_block())


class _Library:
    """Stands in for numba's. It only gathers modules, each after those that it calls."""

    def __init__(self) -> None:
        self.modules: dict[Any, None] = {}
        self._reload_init: set[Any] = set()

    def create_ir_module(self, name: str) -> Any:
        return _TARGET.create_module(name)

    def add_ir_module(self, module: Any) -> None:
        self.modules[llvm.parse_assembly(cgutils.normalize_ir_text(str(module)))] = None

    def add_linking_library(self, other: Any) -> None:
        if isinstance(other, _Library):
            self.modules |= other.modules
        elif other is not rtsys.library:
            self.modules[other._get_module_for_linking()] = None


class _Unit:
    """A function for one list of types. It is typed at once, and translated if it is called."""

    def __init__(self, function: Callable[..., Any], takes: tuple[Any, ...]) -> None:
        flags = compiler.Flags()
        flags.nrt, flags.error_model = False, "numpy"
        state = compiler.Compiler(_TYPING, _TARGET, None, takes, None, flags, {}).state
        state.func_id = bytecode.FunctionIdentity.from_function(function)
        state.bc = bytecode.ByteCode(state.func_id)
        nests = any(map(inspect.iscode, function.__code__.co_consts))
        with ConfigStack().enter(flags):
            for kind in _PASSES:
                if nests or kind is not untyped_passes.InlineClosureLikes:
                    step = kind()
                    step.analysis = {kind: None}
                    step.run_pass(state)
        if isinstance(state.return_type, types.Optional):
            raise TypeError(f"{function.__qualname__} must return a value always, or never")
        self.signature = state.return_type(*takes).replace(pysig=inspect.signature(function))
        self.context, self._state = state.targetctx, state
        self._name = f"{function.__name__}.{next(_NUMBERS)}"
        self._is_inline = getattr(function, "is_inline", True)

    def declared(self, module: Any) -> Any:
        """As numba would, `status (answer*, error*, ...)`, but with no value taken apart."""
        answer = self.context.call_conv.get_return_type(self.signature.return_type)
        takes = [
            POINTER if isinstance(own, types.Omitted) else self.context.get_value_type(own)
            for own in self.signature.args
        ]
        kind = ir.FunctionType(INT, [answer, callconv.excinfo_ptr_t.as_pointer(), *takes])
        return cgutils.get_or_insert_function(module, kind, self._name)

    def call(self, builder: Any, values: Any, _: object = None) -> Any:
        self.context.active_code_library.add_linking_library(self._library)
        callee = self.declared(builder.module)
        answer = cgutils.alloca_once(builder, callee.args[0].type.pointee)
        status = builder.call(callee, [answer, builder.function.args[1], *values])
        with builder.if_then(builder.icmp_signed("!=", status, callconv.RETCODE_OK), False):
            builder.ret(status)
        returns = self.signature.return_type
        return self.context.get_returned_value(builder, returns, builder.load(answer))

    @cached_property
    def _library(self) -> _Library:
        unit, state, library = self, self._state, _Library()

        class Translator(lowering.Lower):  # type: ignore[misc]
            def setup_function(self, _: object) -> None:
                self.function = unit.declared(self.module)
                self.builder = _begun(
                    self.function, "alwaysinline" if unit._is_inline else "noinline"
                )
                self.entry_block, self.call_helper = self.builder.block, None
                self.function.args[0].add_attribute("noalias")

            def extract_function_arguments(self) -> None:
                self.fnargs = self.function.args[2:]
                for own, value in zip(state.args, self.fnargs, strict=True):
                    if isinstance(own, Held) and not unit._is_inline:
                        promise(value, own.kind)

        typed = state.func_ir, state.typemap, state.return_type, state.calltypes
        described = funcdesc.PythonFunctionDescriptor.from_specialized_function(
            *typed, lambda *_, **__: f"about.{self._name}", inline=False, noalias=False, abi_tags=()
        )
        with ConfigStack().enter(state.flags), self.context.push_code_library(library):
            Translator(self.context, library, described, state.func_ir).lower()
        return library


_unit = cache(_Unit)


class _Helper(types.Callable, types.Opaque):  # type: ignore[misc]
    """The type of a function that is marked `inline` or `routine`."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = inspect.unwrap(function)
        super().__init__(self.function.__qualname__)

    @property
    def key(self) -> object:
        return self.function

    def get_call_type(self, _: object, given: Any, named: Any) -> Any:
        takes = typing.fold_arguments(
            *(inspect.signature(self.function), given, dict(named)),
            normal_handler=lambda _, __, own: types.unliteral(own),
            default_handler=lambda _, __, default: types.Omitted(default),
            stararg_handler=None,
        )
        return _unit(self.function, takes).signature

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True

    def get_impl_key(self, signature: Any) -> _Unit:
        return _unit(self.function, signature.args)


class _Typing(typing.Context):  # type: ignore[misc]
    """It remembers its answers: numba would try every template of `+` anew for each sum."""

    def resolve_function_type(self, function: Any, given: Any, named: Any) -> Any:
        if isinstance(function, str):  # such as "static_getitem", whose arguments are not all types
            return super().resolve_function_type(function, given, named)
        key = function, tuple(given), tuple(dict(named).items())
        if key not in _SIGNATURES:
            _SIGNATURES[key] = super().resolve_function_type(function, given, named)
        return _SIGNATURES[key]

    def resolve_value_type(self, value: Any) -> Any:
        own = super().resolve_value_type(value)
        return _operator(own) if getattr(value, "__module__", "") == "_operator" else own


class _Operator(types.Function):  # type: ignore[misc]
    """It asks `_Typing`, where numba, as it translates, would go to the templates again."""

    def __init__(self, own: Any) -> None:
        super().__init__(own.templates)
        self._own = own

    def get_call_type(self, context: Any, given: Any, named: Any) -> Any:
        return context.resolve_function_type(self._own, given, named)

    def get_impl_key(self, signature: Any) -> Any:
        return self._own.get_impl_key(signature)


_operator = cache(_Operator)


class _Target(cpu.CPUContext):  # type: ignore[misc]
    """It writes numba's long code for `array[i]` once for each type, as a function to inline."""

    def get_function(self, function: Any, signature: Any, _firstcall: bool = True) -> Any:
        if isinstance(function, _Helper):
            return function.get_impl_key(signature).call
        generate = super().get_function(function, signature, _firstcall)
        operation = getattr(function, "typing_key", function)
        is_ours = isinstance(self.active_code_library, _Library)
        if is_ours and not self.enable_boundscheck and _cannot_raise(operation, signature.args):
            return partial(self._call_access, (operation, signature), generate)
        return generate

    def _call_access(
        self, key: Any, generate: Any, builder: Any, values: Any, _: object = None
    ) -> Any:
        if key not in _ACCESSES:
            name, library = f"access.{next(_NUMBERS)}", _Library()
            kind = ir.FunctionType(
                self.get_value_type(key[1].return_type), [v.type for v in values]
            )
            body = _begun(ir.Function(self.create_module(name), kind, name), "alwaysinline")
            with self.push_code_library(library):
                body.ret(generate(body, body.function.args) or self.get_dummy_value())
            library.add_ir_module(body.module)
            _ACCESSES[key] = kind, name, library
        kind, name, library = _ACCESSES[key]
        self.active_code_library.add_linking_library(library)
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _cannot_raise(operation: Any, takes: Any) -> bool:
    """Whether it is an array's `len`, a read or plain view of it, or a write of one item."""
    if operation not in (len, operator.getitem, operator.setitem):
        return False
    if operation is len or not isinstance(takes[0], types.Array):
        return isinstance(takes[0], types.Array)
    axes = takes[1] if isinstance(takes[1], types.BaseTuple) else takes[1:2]
    numbers = sum(isinstance(axis, types.Integer) for axis in axes)
    if operation is operator.setitem:
        return numbers == takes[0].ndim and isinstance(takes[2], types.Number | types.Boolean)
    return numbers + sum(axis == types.slice2_type for axis in axes) == len(axes)


def _prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    index = context.cast(builder, values[1], signature.args[1], types.intp)
    kind = ir.FunctionType(ir.VoidType(), [POINTER, INT, INT, INT])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    read, keep, is_data = INT(0), INT(3), INT(1)
    builder.call(hint, [builder.bitcast(builder.gep(data, [index]), POINTER), read, keep, is_data])
    return context.get_dummy_value()


def _type_of_function(other: Callable[..., Any], function: Any, purpose: Any) -> Any:
    return _Helper(function) if hasattr(function, "is_inline") else other(function, purpose)


def _as(kind: type, context: Any) -> Any:
    """A context that shares the tables of numba's own, where it puts what it compiles itself."""
    twin = copy.copy(context)
    twin.__class__ = kind
    return twin


_typeof = extending.typeof_impl
_typeof.register(FunctionType, partial(_type_of_function, _typeof.dispatch(FunctionType)))
lower_constant(_Helper)(lambda context, *_: context.get_dummy_value())
extending.register_model(_Helper)(extending.models.OpaqueModel)
extending.type_callable(prefetch)(lambda _: lambda array, index: types.none)
extending.lower_builtin(prefetch, types.Array, types.Integer)(_prefetch)

_SIGNATURES: dict[Any, Any] = {}
_ACCESSES: dict[Any, tuple[Any, str, _Library]] = {}
with global_compiler_lock:
    cpu_target.target_context.refresh()
_TYPING, _TARGET = _as(_Typing, cpu_target.typing_context), _as(_Target, cpu_target.target_context)
_TARGET.typing_context = _TYPING
