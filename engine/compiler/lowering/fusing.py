"""Has a float convolution take in the gate and the residual sum after it: finish.h's rc_finish."""

from ...graph import Operator
from ..steps import Step, Word
from . import numbers
from .context import Context


def took_gate(context: Context, operator: Operator, source: str) -> bool:
    """Takes a SiLU or a hard-swish of `source`, which nothing else reads."""
    step = context.open_convolutions.get(source)
    if not step or "gate" in step.form["finish"]:
        return False
    gate = "RC_HARD_GATE" if operator.kind == "HARD_SWISH" else "RC_LOGISTIC_GATE"
    _extend(context, step, operator, {"gate": Word(gate)})
    context.open_convolutions[operator.outputs[0]] = step
    return True


def took_sum(context: Context, operator: Operator) -> bool:
    """Takes an ADD of two tensors of one shape, if a convolution makes the later of them.

    The earlier one's convolution would have to wait, and its input is often the larger.
    """
    other, name = sorted(operator.sources, key=context.depths.__getitem__)
    step, shapes = (
        context.open_convolutions.get(name),
        [context.tensors[n].shape for n in (name, other)],
    )
    if not step or context.readers[name] > 1 or shapes[0] != shapes[1]:
        return False
    step.inputs = (*step.inputs, context.port(other, step.rows))
    _extend(context, step, operator, {"adds": True, "sum_limits": numbers.limits(operator)})
    context.steps.remove(step)
    context.steps.append(step)  # It now comes after whatever makes the other.
    return True


def _extend(context: Context, step: Step, operator: Operator, more: dict[str, object]) -> None:
    step.form = {**step.form, "finish": step.form["finish"] | more}
    context.stores[operator.outputs[0]] = step.out.store
