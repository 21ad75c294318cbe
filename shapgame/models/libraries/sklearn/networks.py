"""Reading scikit-learn's multilayer perceptrons."""

from typing import Any

from shapgame.models.class_names import is_a
from shapgame.models.libraries.base import ReluNetwork
from shapgame.models.libraries.links import Link

_OUTPUT_LINKS: dict[str, Link] = {
    "identity": "identity",
    "exp": "log",
    "logistic": "logit",
    "softmax": "softmax",
}


def read_network(model: Any) -> ReluNetwork | None:
    """Return the layers of a perceptron with hidden ReLU units."""
    built_in = type(model).__module__.startswith("sklearn.")  # a subclass may predict otherwise
    if not (built_in and is_a(model, "sklearn", "MLPClassifier", "MLPRegressor")):
        return None
    if model.activation != "relu" or len(model.coefs_) < 2:
        return None
    unit = "probability" if hasattr(model, "classes_") else "prediction"
    return ReluNetwork(model.coefs_, model.intercepts_, _OUTPUT_LINKS[model.out_activation_], unit)
