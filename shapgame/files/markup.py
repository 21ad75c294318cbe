"""Taking the Markdown and TeX off a cell."""

import html
import re

MARKUP = re.compile(r"[*_`$\\&]")
THIN_SPACE = "\u2009"

_EMPHASIS = re.compile(r"(\*\*|__|\*|`|\$\$?)(.*[^\\])\1|\\\((.*)\\\)")
# One pass from left to right, so that an escaped backslash starts no command.
_ESCAPE = re.compile(
    r"(?P<space>\\[,;: ])|(?P<nothing>\\!|\\(?:left|right|[bB]igg?[lr]?)(?=[()\[\]|]|\\[{}]))"
    r"|\\(?P<escaped>[^\w\s]|_)|(?P<entity>&#?\w+;)"
    r"|\\[dt]?frac ?(?P<above>\{-?\d+\}|\d)(?P<below>\{\d+\}|\d)"
    r"|\\(?:text(?:bf|it|rm|tt)?|math(?:bf|rm|it)|mbox|emph|num)\{(?P<text>(?:\\.|[^{}\\])*)\}"
)


def _plain(match: re.Match[str]) -> str:
    if match["space"]:
        return THIN_SPACE
    if match["entity"]:
        return html.unescape(match["entity"])
    if match["text"]:
        return strip_markup(match["text"])
    if match["above"]:
        return f" {match['above'].strip('{}')}/{match['below'].strip('{}')}"
    return match["escaped"] or ""


def strip_markup(cell: str) -> str:
    r"""Take the Markdown and TeX off a cell. TeX's small spaces become thin spaces.

    Examples
    --------
    >>> strip_markup(r"**$\{\text{A}, B\}$**"), strip_markup(r"$2\frac{1}{2}$")
    ('{A, B}', '2 1/2')
    """
    cell = cell.strip()
    if not MARKUP.search(cell):
        return cell
    for _ in range(3):  # as in **$5$**
        if match := _EMPHASIS.fullmatch(cell):
            cell = (match[2] or match[3]).strip()
    return _ESCAPE.sub(_plain, cell).strip()


def without_padding(text: str) -> str:
    """Shorten long runs of spaces, over which a pattern would search again from each one."""
    return re.sub(r"([^\S\r\n]{8})[^\S\r\n]+", r"\1", text)
