"""A text or an image, cut into the parts that are its players."""

from collections import Counter
from dataclasses import dataclass

from shapgame.exact.vector import Array


@dataclass(frozen=True)
class TextSource:
    """A text in which player i is `text[spans[i][0]:spans[i][1]]`. The rest belongs to nobody."""

    text: str
    spans: tuple[tuple[int, int], ...]

    @property
    def words(self) -> list[str]:
        """Each player's piece of the text."""
        return [self.text[start:stop] for start, stop in self.spans]

    @property
    def players(self) -> list[str]:
        """The words, numbered where they come again: "so", "so (2)"."""
        seen: Counter[str] = Counter()
        names = []
        for word in self.words:
            seen[word] += 1
            names.append(word if seen[word] == 1 else f"{word} ({seen[word]})")
        return names


@dataclass(frozen=True, eq=False)
class ImageSource:
    """An image, (height, width) or (height, width, channels), and each pixel's player from 0."""

    image: Array
    segments: Array

    @property
    def players(self) -> list[str]:
        """The segments' names."""
        return [f"segment {i}" for i in range(int(self.segments.max()) + 1)]
