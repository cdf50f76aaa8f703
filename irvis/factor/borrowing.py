"""Pass arrays to compiled helpers without paying for numba's counting of references.

This is what lets the loops of this package be written as small named functions. It changes no
result: without `borrowed` they compute the same, several times more slowly. numba has no public
switch for this, so it is written with numba's interface for extensions.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, cast

import numba
from numba import extending

if TYPE_CHECKING:
    from llvmlite import ir
    from numba.core.base import BaseContext

# An intrinsic is a function that writes its own LLVM code. It is defined with the types of its
# arguments but called with their values, so the definition's annotations do not describe a call.
intrinsic: Callable[[Callable], Callable] = extending.intrinsic


@intrinsic
def borrowed(typing_context: object, value_type: numba.types.Type) -> tuple:
    """Return an array, or a nested tuple with arrays, without numba's counting of references.

    Call it as `table = borrowed(table)` at the top of a `jit` function. Otherwise each call of an
    `inline` helper counts the references to each array in its arguments, which takes longer than
    the work itself. The arrays still share their memory with the originals.

    A borrowed array does not keep its memory alive. So borrow only the function's own arguments,
    which the caller holds, and never return them.
    """

    def generate_code(
        context: BaseContext, builder: ir.IRBuilder, signature: object, arguments: list
    ) -> ir.Value:
        return _without_owners(context, builder, value_type, arguments[0])

    signature = value_type(value_type)  # it returns the type that it is given
    return signature, generate_code


def _without_owners(
    context: BaseContext, builder: ir.IRBuilder, value_type: object, value: ir.Value
) -> ir.Value:
    """Generate the LLVM code that copies a value, with no owner recorded for any array in it.

    numba counts references in an array's field `meminfo`. It skips that where the field is null, as
    it is in an array from `numba.carray`.
    """
    if isinstance(value_type, numba.types.Array):
        position = context.data_model_manager[value_type].get_field_position("meminfo")
        pointer_type = value.type.elements[position]
        return builder.insert_value(value, pointer_type(None), position)
    if isinstance(value_type, numba.types.BaseTuple):
        item_types = cast(Iterable[numba.types.Type], value_type)
        for position, item_type in enumerate(item_types):
            item = builder.extract_value(value, position)
            item = _without_owners(context, builder, item_type, item)
            value = builder.insert_value(value, item, position)
    return value
