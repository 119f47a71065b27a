"""LLVM's part: making machine code for this CPU, and loading it. Neither needs numba."""

import ctypes
import sys
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

import llvmlite.binding as llvm

GATEWAY = "gateway"
"""The one function that a kernel's code exports."""
_GatewayFunction = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object, ctypes.py_object)
_ENGINES: list[Any] = []  # each holds the memory of one kernel's code


class Code(NamedTuple):
    content: bytes
    """An object file."""
    needs: list[str]
    """The functions of Python and of C that it may call."""


@cache
def cpu() -> tuple[str, str, str]:
    """The platform, and the processor's name and features."""
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot tell on some systems
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def _target() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, name, features = cpu()
    target = llvm.Target.from_triple(triple)
    reloc = {"x86": "static", "ppc": "pic"}.get(target.name[:3], "default")  # as LLVM's JIT needs
    return target.create_target_machine(name, features, opt=3, reloc=reloc, jit=True)


def _empty_module(target: Any) -> Any:
    module = llvm.parse_assembly("")
    module.triple, module.data_layout = cpu()[0], str(target.target_data)
    return module


def assemble(modules: Iterable[Any]) -> Code:
    """Link a gateway to all that it calls, and optimise the whole just once."""
    target = _target()
    whole = _empty_module(target)
    for module in modules:
        whole.link_in(module, preserve=True)
    for value in (*whole.functions, *whole.global_variables):
        if not value.is_declaration and value.name != GATEWAY:
            value.linkage = "internal"
    whole.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization, options.slp_vectorization = True, False
    passes = llvm.create_pass_builder(target, options)
    passes.getModulePassManager().run(whole, passes)
    needs = [function.name for function in whole.functions if function.is_declaration]
    return Code(target.emit_object(whole), needs)


def load(code: Code) -> Callable[[tuple[object, ...], tuple[object, ...]], Any]:
    """Its gateway. All that it needs must have been bound."""
    target = _target()
    engine = llvm.create_mcjit_compiler(_empty_module(target), target)
    _ENGINES.append(engine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code.content))
    engine.finalize_object()
    return _GatewayFunction(engine.get_function_address(GATEWAY))


@cache
def bind(name: str) -> bool:
    """Take a function from Python or from the C library that Python uses, if either has it.

    LLVM would search every library, and Windows may have loaded some that round otherwise.
    That search is left to find what LLVM adds as it emits code, such as memset, as under numba.
    """
    is_llvms = name.startswith("llvm.")  # llvm.exp.f32 may become a call of expf
    symbol = name.split(".")[1] + "f" * name.endswith("f32") if is_llvms else name
    for library in (ctypes.pythonapi, ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)):
        if hasattr(library, symbol):
            llvm.add_symbol(symbol, ctypes.cast(library[symbol], ctypes.c_void_p).value)
            return True
    return is_llvms
