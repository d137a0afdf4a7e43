"""The hints' sentences call the rival "he", as El Cuervo is. A friend may be anybody."""

import re
from typing import Any

# By language, each pattern and what takes its place, in order. A noun stands in for "he", so that
# its verb still agrees. Only before a modal verb, which never changes, can "they" follow it up.
_REWORDINGS = {
    "en": (
        (r"(\b[Hh]e\b.*)\bhe(?= (?:can|cannot|may|must|would|will)\b)", r"\1they"),
        (r"\bHe\b", "Your rival"),
        (r"\bhe\b", "your rival"),
        (r"\bhim\b", "them"),
        (r"\bhis(?=[.,;])", "theirs"),
        (r"\bHis\b", "Their"),
        (r"\bhis\b", "their"),
    ),
    "es": (
        (r"\bÉl\b", "Tu rival"),
        (r"(?<![Cc]on )(?<![Ss]in )\bél\b", "tu rival"),  # "con él" and "sin él" are of a card
    ),
}


def reword_for_a_friend(told: Any) -> Any:
    """Return some JSON with the rival made genderless in each text that stands under a language.

    Example:
        >>> reword_for_a_friend({"why": {"en": "He has just stolen, so he cannot break it."}})
        {'why': {'en': 'Your rival has just stolen, so they cannot break it.'}}
    """
    if isinstance(told, list):
        return [reword_for_a_friend(item) for item in told]
    if not isinstance(told, dict):
        return told
    return {
        key: _reword(value, key) if key in _REWORDINGS else reword_for_a_friend(value)
        for key, value in told.items()
    }


def _reword(texts: str | dict[str, str], language: str) -> str | dict[str, Any]:
    if isinstance(texts, dict):
        return {topic: _reword(text, language) for topic, text in texts.items()}
    for pattern, replacement in _REWORDINGS[language]:
        texts = re.sub(pattern, replacement, texts)
    return texts
