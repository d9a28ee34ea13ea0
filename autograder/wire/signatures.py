"""A function's signature as data, and back."""

from inspect import Parameter, Signature
from typing import Any


def signature_parts(signature: Signature) -> tuple[Any, ...]:
    parameters = [
        (one.name, int(one.kind), _given(default=one.default, annotation=one.annotation))
        for one in signature.parameters.values()
    ]
    return parameters, _given(return_annotation=signature.return_annotation)


def signature_from(parameters: list[Any], returned: dict[str, Any]) -> Signature:
    return Signature([Parameter(name, kind, **more) for name, kind, more in parameters], **returned)


def _given(**parts: object) -> dict[str, object]:
    return {name: part for name, part in parts.items() if part is not Parameter.empty}
