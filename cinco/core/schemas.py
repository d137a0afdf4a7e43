"""The shape of what comes from outside: pydantic checks it, and the first fault is put in words."""

from collections.abc import Iterable
from typing import Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from cinco.core.checks import brief, choose_by_name, whole_number
from cinco.core.errors import InputError, Phrase, error_at


class Schema(BaseModel):
    """The base of every shape that is read from outside: strict in its types, and frozen.

    Fields may be written in any letter case. One that is unknown, or given twice, is refused.
    """

    model_config = ConfigDict(strict=True, frozen=True, defer_build=True)

    @classmethod
    def read(cls, value: object) -> Self:
        """Check parsed JSON against this schema and return it as an instance.

        The first fault raises an InputError that says where it is and what is wrong.
        """
        try:
            return cls.model_validate(value)
        except ValidationError as error:
            raise _explain(error.errors()[0]) from None

    @model_validator(mode="before")
    @classmethod
    def _respell_fields(cls, value: Any) -> Any:
        """Give a dict's keys the schema's own spelling, unless the schema ignores extra fields."""
        names = [field.alias or name for name, field in cls.model_fields.items()]
        lenient = cls.model_config.get("extra") == "ignore"
        if lenient or not isinstance(value, dict):
            return value
        if all(name in names for name in value):
            return value
        found = {choose_by_name("field", name, names): item for name, item in value.items()}
        if len(found) < len(value):
            raise InputError("A field is given twice among {names}.", names=brief(list(value)))
        return found


def between(lowest: int, highest: int) -> BeforeValidator:
    """Return a validator for `Annotated[int, ...]` that accepts `lowest` to `highest` inclusive."""
    return BeforeValidator(lambda value: whole_number("It", value, lowest, highest))


def one_of(what: str, names: Iterable[str]) -> BeforeValidator:
    """Return a validator for `Annotated[str, ...]` that accepts any spelling of one of `names`."""
    return BeforeValidator(lambda value: str(choose_by_name(what, value, names)))


def _explain(fault: ErrorDetails) -> ValueError:
    """Turn one of pydantic's faults into an error that names each field and entry on the way."""
    error = _cause(fault["type"], brief(fault["input"]), fault.get("ctx", {}))
    for step in reversed(fault["loc"]):
        if isinstance(step, int):
            error = error_at(Phrase("entry {number}", number=step + 1), error)
        else:
            error = error_at(Phrase("field {name}", name=brief(step)), error)
    return error


def _cause(kind: str, value: str, details: dict[str, Any]) -> ValueError:
    """Put a fault of pydantic's type `kind` in words that can be translated."""
    match kind:
        case "value_error":
            ours: ValueError = details["error"]
            return ours
        case "missing":
            return InputError("It is missing.")
        case "model_type" | "dict_type":
            return InputError("It must have named fields, not be {value}.", value=value)
        case "list_type" | "tuple_type":
            return InputError("It must be a list, not {value}.", value=value)
        case "string_type":
            return InputError("It must be text, not {value}.", value=value)
        case "bool_type":
            return InputError("It must be true or false, not {value}.", value=value)
        case "int_type":
            return InputError("It must be a whole number, not {value}.", value=value)
        case "too_short":
            return InputError(
                "Its length is {actual_length}; the least is {min_length}.", **details
            )
        case "too_long":
            return InputError("Its length is {actual_length}; the most is {max_length}.", **details)
        case "string_too_long":
            return InputError("It may have {max_length} characters at most.", **details)
    return InputError("It cannot be {value}.", value=value)
