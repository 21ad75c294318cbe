"""What the kernels are made of: a compiler setting, and operations on eight numbers at once.

The loops of a tree walk are too short for the compiler's own vectoriser, whose set-up would cost
more than the work. So `Float64x8` is an LLVM vector of eight floats, which becomes whatever the
processor has, and a set of eight rows is a byte. No index here is checked or wrapped around.

numba renews a cached kernel only when the kernel's own file changes. After editing a helper,
delete this package's `__pycache__`.
"""

import operator
import sys
from collections.abc import Callable
from math import prod
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, event
from numba.core.typing import templates
from numba.extending import lower_builtin, models, register_model, type_callable

from shapgame.exact.vector import Array

_FLOATS = ir.VectorType(ir.DoubleType(), 8)
_WORDS = ir.VectorType(ir.IntType(32), 8)
_TIMES = ir.VectorType(ir.IntType(16), 64)


_NOTICES: dict[int, str] = {}  # by the id of each of our kernels


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the pause when a kernel is compiled. Loading one from the cache raises no event.

    numba calls it for everybody's functions, so it assumes nothing about them.
    """

    def on_start(self, started: Any) -> None:
        if notice := _NOTICES.get(id(started.data.get("dispatcher"))):
            print(notice, file=sys.stderr)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


def kernel(purpose: str) -> Callable[[Callable[..., Any]], Any]:
    """Compile an entry point on first use, keep it on disk, and let it run beside other threads.

    `purpose` ends the sentence "compiling the code that ...", which explains the pause.
    """

    def decorate(function: Callable[..., Any]) -> Any:
        options = {"nogil": True, "error_model": "numpy"}
        try:
            compiled, ending = numba.njit(cache=True, **options)(function), ", once only."
        except RuntimeError:  # no folder can be written, as in a read-only install
            compiled = numba.njit(**options)(function)
            ending = ". To keep it for later runs, set NUMBA_CACHE_DIR to a writable folder."
        _NOTICES[id(compiled)] = f"shapgame: compiling the code that {purpose}{ending}"
        return compiled

    return decorate


def helper(function: Callable[..., Any]) -> Any:
    """Compile a part of a kernel. It may not allocate, and so counts no references."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return numba.njit(_nrt=False, forceinline=True, **options)(function)


def aligned(*shape: int) -> Array:
    """Make room for floats whose vectors do not straddle cache lines."""
    size = prod(shape)
    room = np.empty(size + 8, dtype=np.float64)
    skip = -room.ctypes.data // 8 % 8
    return room[skip : skip + size].reshape(shape)


class _Float64x8(types.Type):  # type: ignore[misc]
    """Eight floats. `+`, `-`, `*` and `/` work elementwise, and a plain float is repeated."""


Float64x8 = _Float64x8("Float64x8")
register_model(_Float64x8)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


class _Int16x64(types.Type):  # type: ignore[misc]
    """A time of arrival in each of 64 orders."""


Int16x64 = _Int16x64("Int16x64")
register_model(_Int16x64)(lambda manager, kind: models.PrimitiveModel(manager, kind, _TIMES))


def _instruction(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function of kernels from emit(builder, *arguments), which writes its LLVM code.

    An array and the index after it arrive as one pointer; axes left out of the index are at 0.
    """

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            arguments = []
            given = zip(signature.args, values, strict=True)
            for kind, value in given:
                if isinstance(kind, types.Array):
                    array = context.make_array(kind)(context, builder, value)
                    index_kind, index = next(given)
                    parts = zip(cgutils.unpack_tuple(builder, index), index_kind, strict=True)
                    at = [context.cast(builder, i, of, types.intp) for i, of in parts]
                    at += [context.get_constant(types.intp, 0)] * (kind.ndim - len(at))
                    value = cgutils.get_item_pointer(context, builder, kind, array, at)
                elif isinstance(kind, types.Integer | types.Boolean):
                    value = context.cast(builder, value, kind, types.int64)
                arguments.append(value)
            emitted = emit(builder, *arguments)
            return context.get_dummy_value() if result is types.none else emitted

        class Typing(templates.AbstractTemplate):  # type: ignore[misc]
            key = emit

            def generic(self, kinds: Any, keywords: Any) -> Any:
                return templates.signature(result, *map(types.unliteral, kinds))

        templates.infer_global(emit, types.Function(Typing))
        lower_builtin(emit, types.VarArg(types.Any))(generate)
        return emit

    return define


def _repeat(builder: Any, value: Any) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    empty = ir.VectorType(value.type, 8)(ir.Undefined)
    first = builder.insert_element(empty, value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, empty, _WORDS([0] * 8))


def _read(builder: Any, pointer: Any, kind: Any) -> Any:
    return builder.load(builder.bitcast(pointer, kind.as_pointer()), align=4)


def _write(builder: Any, pointer: Any, vector: Any) -> None:
    builder.store(vector, builder.bitcast(pointer, vector.type.as_pointer()), align=4)


def _unpack(builder: Any, byte: Any) -> Any:
    each = _repeat(builder, byte)
    bits = each.type([1 << i for i in range(8)])
    return builder.icmp_unsigned("==", builder.and_(each, bits), bits)


def _pack(builder: Any, truths: Any) -> Any:
    return builder.zext(builder.bitcast(truths, ir.IntType(8)), ir.IntType(64))


def _word(builder: Any, value: Any) -> Any:
    return _repeat(builder, builder.trunc(value, _WORDS.element))


def _arithmetic(operation: Any, name: str) -> None:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        left, right = (_repeat(builder, value) for value in values)
        return getattr(builder, name)(left, right, flags=("contract",))

    cases = [(Float64x8, Float64x8), (Float64x8, types.float64), (types.float64, Float64x8)]
    type_callable(operation)(lambda context: lambda a, b: Float64x8 if (a, b) in cases else None)
    for case in cases:
        lower_builtin(operation, *case)(generate)


_arithmetic(operator.add, "fadd")
_arithmetic(operator.sub, "fsub")
_arithmetic(operator.mul, "fmul")
_arithmetic(operator.truediv, "fdiv")


@_instruction(types.none)
def short_loop(builder: Any) -> None:
    """short_loop(): keep the loop around it as written, by an empty instruction that must stay.

    LLVM would otherwise unroll and vectorise it, at a cost that a few turns never pay back.
    """
    nothing = ir.InlineAsm(ir.FunctionType(ir.VoidType(), []), "", "", side_effect=True)
    builder.call(nothing, [], attrs=("convergent", "nounwind", "readnone"))


@_instruction(Float64x8)
def repeat(builder: Any, number: Any) -> Any:
    """repeat(number): the same float eight times."""
    return _repeat(builder, number)


@_instruction(Float64x8)
def load(builder: Any, pointer: Any) -> Any:
    """load(array, index): eight floats from there on."""
    return _read(builder, pointer, _FLOATS)


@_instruction(types.none)
def store(builder: Any, pointer: Any, value: Any) -> None:
    """store(array, index, value): write eight floats from there on."""
    _write(builder, pointer, _repeat(builder, value))


@_instruction(types.none)
def add(builder: Any, pointer: Any, value: Any) -> None:
    """add(array, index, vector): add to eight floats from there on."""
    total = builder.fadd(_read(builder, pointer, _FLOATS), value, flags=("contract",))
    _write(builder, pointer, total)


@_instruction(types.none)
def add_where(builder: Any, pointer: Any, byte: Any, number: Any) -> None:
    """add_where(array, index, byte, number): add to those of eight floats whose bit is set."""
    chosen = builder.bitcast(builder.trunc(byte, ir.IntType(8)), ir.VectorType(ir.IntType(1), 8))
    steps = builder.select(chosen, _repeat(builder, number), _FLOATS([0.0] * 8))
    _write(builder, pointer, builder.fadd(_read(builder, pointer, _FLOATS), steps))


@_instruction(Float64x8)
def keep(builder: Any, byte: Any, value: Any) -> Any:
    """keep(byte, value): the elements whose bit is set, and 0 for the others."""
    return builder.select(_unpack(builder, byte), _repeat(builder, value), _FLOATS([0.0] * 8))


@_instruction(types.int64)
def at_most(builder: Any, pointer: Any, bound: Any) -> Any:
    """at_most(array, index, bound): which of eight floats are <= bound. NaN is not."""
    values = _read(builder, pointer, _FLOATS)
    return _pack(builder, builder.fcmp_ordered("<=", values, _repeat(builder, bound)))


@_instruction(types.int64)
def not_above(builder: Any, pointer: Any, bound: Any) -> Any:
    """not_above(array, index, bound): which of eight floats are <= bound or NaN."""
    values = _read(builder, pointer, _FLOATS)
    return _pack(builder, builder.fcmp_unordered("<=", values, _repeat(builder, bound)))


@_instruction(types.none)
def flag(builder: Any, source: Any, target: Any, byte: Any, bit: Any) -> None:
    """flag(array, index, array, index, byte, bit): copy eight uint32, setting `bit` in some."""
    chosen = _unpack(builder, builder.trunc(byte, _WORDS.element))
    bits = builder.select(chosen, _word(builder, bit), _WORDS([0] * 8))
    _write(builder, target, builder.or_(_read(builder, source, _WORDS), bits))


@_instruction(types.int64)
def disjoint(builder: Any, pointer: Any, pattern: Any) -> Any:
    """disjoint(array, index, pattern): which of eight uint32 share no bit with the pattern."""
    shared = builder.and_(_read(builder, pointer, _WORDS), _word(builder, pattern))
    return _pack(builder, builder.icmp_unsigned("==", shared, _WORDS([0] * 8)))


@_instruction(Int16x64)
def same_time(builder: Any, time: Any) -> Any:
    """same_time(time): one int16, 64 times."""
    time = builder.trunc(time, _TIMES.element)
    first = builder.insert_element(_TIMES(ir.Undefined), time, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), 64)([0] * 64))


@_instruction(Int16x64)
def load_times(builder: Any, pointer: Any) -> Any:
    """load_times(array, index): 64 int16 from there on."""
    return _read(builder, pointer, _TIMES)


@_instruction(Int16x64)
def later(builder: Any, first: Any, second: Any) -> Any:
    """later(times, times): the larger in each place."""
    return builder.select(builder.icmp_signed(">", first, second), first, second)


@_instruction(Int16x64)
def sooner(builder: Any, first: Any, second: Any) -> Any:
    """sooner(times, times): the smaller in each place."""
    return builder.select(builder.icmp_signed("<", first, second), first, second)


@_instruction(types.int64)
def before(builder: Any, first: Any, second: Any) -> Any:
    """before(times, times): the places in which the first is smaller, as the bits of a word."""
    return builder.bitcast(builder.icmp_signed("<", first, second), ir.IntType(64))


@_instruction(types.int64)
def bit_count(builder: Any, word: Any) -> Any:
    """bit_count(word): how many bits are set."""
    return builder.ctpop(word)


@_instruction(types.int64)
def lowest_bit(builder: Any, word: Any) -> Any:
    """lowest_bit(word): the place of the lowest set bit, of which there must be one."""
    return builder.cttz(word, ir.IntType(1)(1))
