"""Detects text that is not English."""

import re
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from dance_plugins.text.word_lists import words

NOT_ENGLISH = "the text does not look like English, the only language that DAnCE knows"
_SAMPLE_CHARACTERS = 1000
_MIN_CONFIDENCE = 0.99
# Common English words that do not occur in related languages.
_ENGLISH = words(
    "the and that with this it you they she have has are were not but from their which would"
)
_ENGLISH_SHARE = 0.08


def is_foreign(text: str) -> bool:
    """Whether a text is clearly not English. Very short ASCII texts count as English."""
    sample = text[:_SAMPLE_CHARACTERS]
    found = re.findall(r"[^\W\d_]+", sample.lower())
    # On its own, the language identifier misclassifies English that has many foreign names.
    if sum(word in _ENGLISH for word in found) >= _ENGLISH_SHARE * len(found):
        return False
    ranking = dict(_identifier().rank(sample))
    return bool(ranking["en"] < 1 - _MIN_CONFIDENCE and (len(found) > 3 or not sample.isascii()))


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
