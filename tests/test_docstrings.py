"""Each public function is documented for a student, and its example runs as pasted."""

import doctest
import inspect
import re

import pytest

import shapgame as sg


def public_functions():
    for module, prefix in ((sg, ""), (sg.plot, "plot."), (sg.testing, "testing.")):
        for name in module.__all__:
            if inspect.isfunction(member := getattr(module, name)):
                yield pytest.param(member, id=prefix + name)
    for name, member in vars(sg.Game).items():
        if isinstance(member, staticmethod) and name != "from_vector":  # the engine's own form
            yield pytest.param(member.__func__, id=f"Game.{name}")


def public_classes():
    members = (getattr(sg, name) for name in sg.__all__)
    return [m for m in members if inspect.isclass(m) and not issubclass(m, Exception)]


def sections(member):
    _, *parts = re.split(r"^(\w[\w ]*)\n-{3,}$", inspect.getdoc(member), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


@pytest.mark.parametrize("function", list(public_functions()))
def test_a_function_lists_its_parameters_result_and_source(function):
    found = sections(function)
    entries = re.findall(r"^(\S[^:\n]*?)(?: :.*)?$", found.get("Parameters", ""), re.MULTILINE)
    listed = {name.strip("* ") for entry in entries for name in entry.split(",")}
    signature = inspect.signature(function)
    assert listed == set(signature.parameters)
    assert "Returns" in found or signature.return_annotation in (None, "None")
    assert found.get("References", "").strip()


@pytest.mark.parametrize("member", [*public_functions(), *public_classes()])
def test_an_example_runs_as_pasted(member):
    examples = sections(member).get("Examples", "")
    assert "sg." in examples
    # With no globals: a doctest of the module could lean on names that the reader does not have.
    test = doctest.DocTestParser().get_doctest(examples, {}, member.__name__, None, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(test).failed == 0
