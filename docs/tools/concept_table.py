"""The page that lists the catalogue. Rewrite it with: python -m docs.tools.concept_table

It is kept in the repository, so that it can be read there, and a test fails if it is out of date.
"""

from pathlib import Path

from shapgame.solutions.catalogue import TOPICS, Concept

PAGE = Path(__file__).resolve().parents[1] / "catalogue.md"
INTRODUCTION = """\
# Catalogue of concepts

<!-- Made from shapgame/solutions/catalogue.py by: python -m docs.tools.concept_table -->

Each is a function of a game, and a name for `shapgame solve GAME --concept NAME`. In Python,
`sg.CONCEPTS` maps the names to their records. [Definitions](definitions.md) has the formulas.
"""


def _row(concept: Concept) -> str:
    function = getattr(concept.solve, "func", concept.solve)
    fixed = [f"{name}={value}" for name, value in getattr(concept.solve, "keywords", {}).items()]
    arguments = ", ".join(["game", *(p.name for p in concept.parameters), *fixed])
    options = [f'--{p.option} "{p.example}"' for p in concept.parameters]
    typed = [
        o if p.required else f"[{o}]" for o, p in zip(options, concept.parameters, strict=True)
    ]
    command = " ".join([concept.name, *typed])
    call = f"{function.__name__}({arguments})"
    return f"| {concept.title} | {concept.summary} | `{call}` | `{command}` |"


def page() -> str:
    """Return the page as Markdown."""
    lines = [INTRODUCTION]
    for topic, concepts in TOPICS.items():
        lines += [f"## {topic}", "", "| Concept | What it gives | Python | `--concept` |"]
        lines += ["|:--|:--|:--|:--|", *map(_row, concepts), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
