"""Instances in a tenth of the memory that they take as objects."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import cache
from operator import attrgetter
from typing import Any

import numpy as np
from allennlp.data import Field, Instance, Token
from allennlp.data.fields import MetadataField, TextField

from dance_plugins.corpora.pair import Place
from dance_plugins.data.fields import ConnectiveField, label_of, place_of


class _Codes(dict[Hashable, int]):
    """Numbers the distinct values in the order in which they come."""

    def __missing__(self, value: Hashable) -> int:
        self[value] = code = len(self)
        return code


@cache
def _describe(kind: type[Token]) -> Callable[[Token], Hashable]:
    """All that a token holds. One with attributes of its own is equal only to itself."""
    if any("__slots__" not in vars(base) for base in kind.__mro__[:-1]):
        return id
    slots = [slot for base in kind.__mro__ for slot in vars(base).get("__slots__", ())]
    return attrgetter("__class__", *slots)


class _Texts:
    """One field of all the instances, as numbers of distinct tokens."""

    def __init__(self, field: TextField) -> None:
        self.kind, self.indexers = type(field), field.token_indexers
        self.codes, self.ends = array("I"), array("q", [0])


class InstanceStore:
    """Keeps each distinct token once, and makes an instance anew when it is asked for."""

    def __init__(self) -> None:
        self._tokens: list[Token] = []
        self._token_codes: dict[Hashable, int] = {}
        self._texts: dict[str, _Texts] = {}
        self._others: dict[str, list[Field]] = defaultdict(list)
        self._label_codes, self._path_codes = _Codes(), _Codes()
        self._labels, self._paths, self._lines = array("I"), array("I"), array("I")

    def __len__(self) -> int:
        return len(self._labels)

    def __iter__(self) -> Iterator[Instance]:
        return map(self.__getitem__, self.in_file_order().tolist())

    def add(self, instance: Instance) -> None:
        place = place_of(instance)
        if "label" not in instance.fields:
            raise place.error('"label" is missing or empty; training and evaluation need it')
        self._labels.append(self._label_codes[label_of(instance)])
        self._paths.append(self._path_codes[place.path])
        self._lines.append(place.line)
        for name, field in instance.fields.items():
            if isinstance(field, TextField):
                texts = self._texts.get(name) or self._texts.setdefault(name, _Texts(field))
                texts.codes.extend(map(self._code, field.tokens))
                texts.ends.append(len(texts.codes))
            elif name not in ("label", "place"):
                self._others[name].append(field)

    def finish(self) -> None:
        self._token_codes.clear()
        self._label_names: list[Any] = list(self._label_codes)
        self._path_names: list[Any] = list(self._path_codes)

    def __getitem__(self, index: int) -> Instance:
        place = Place(self._path_names[self._paths[index]], self._lines[index])
        fields: dict[str, Field] = {name: kept[index] for name, kept in self._others.items()}
        for name, texts in self._texts.items():
            codes = texts.codes[texts.ends[index] : texts.ends[index + 1]]
            fields[name] = texts.kind([self._tokens[code] for code in codes], texts.indexers)
        fields["label"] = ConnectiveField(self._label_names[self._labels[index]], place)
        return Instance(fields | {"place": MetadataField(place)})

    def in_file_order(self) -> np.ndarray:
        """The indices by file and line, whatever order the reader's workers gave them in."""
        ranks = np.argsort(np.argsort(self._path_names))
        return np.lexsort((np.array(self._lines), ranks[self._paths]))

    def labels(self) -> np.ndarray:
        """A number for each instance's label."""
        return np.argsort(np.argsort(self._label_names))[self._labels]

    def lengths(self) -> np.ndarray:
        """The tokens in each instance's longest text."""
        return np.max([np.diff(texts.ends) for texts in self._texts.values()], axis=0)

    def _code(self, token: Token) -> int:
        kind: type = type(token)
        key = _describe(kind)(token)
        if (code := self._token_codes.get(key)) is None:
            code = self._token_codes[key] = len(self._tokens)
            self._tokens.append(token)
        return code
