"""scikit-learn's parameter protocol for dataclasses, which does not import scikit-learn, as that is slow."""

from dataclasses import dataclass, fields
from typing import Any, Self

from helpers.core.errors import InputError
from helpers.core.options import options_of

METHODS = ("default", "paper")


@dataclass(eq=False)
class Estimator:
    """Base of the detectors: their dataclass fields are their parameters."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        known = self.get_params()
        if unknown := sorted(params.keys() - known.keys()):
            raise InputError(f"{type(self).__name__} has no parameter {unknown[0]!r}; it has {', '.join(known)}")
        vars(self).update(params)
        return self

    def check(self) -> None:
        """Refuse bad parameters, before any posts are read."""
        for name, declared in options_of(self).items():
            declared.check(name, getattr(self, name))

    def __sklearn_tags__(self) -> Any:
        """What scikit-learn's searches and pipelines ask of an estimator. Only they call it."""
        from sklearn.utils import InputTags, Tags, TargetTags

        return Tags(
            estimator_type="clusterer", target_tags=TargetTags(required=False), input_tags=InputTags(string=True)
        )
