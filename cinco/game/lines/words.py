"""The words of a line, in English and in Spanish, as `position_text.fold` leaves them."""

import re
import unicodedata

from cinco.engine.state import FACE_UP, LEFT, RIGHT
from cinco.game.actions import Kind
from cinco.game.lines.steps import ME, RIVAL
from cinco.game.position_text import FILLERS, by_word, fold

DEAL = {"deal", "dealt", "partida", "recibo", "recibi", "medan", "medieron", "reparten"}
SUBJECTS = by_word(
    {
        ME: "i yo me you vos",
        RIVAL: "he she they him el ella rival opponent oponente cuervo",
    }
)

# The verbs, and the words with which a line may end, in three groups: those that only I can be the
# subject of, those that only he can be, and those that do not tell.
_MY_VERBS = by_word(
    {
        Kind.DRAW: "tome levante tomas tomaste",
        Kind.STEAL: "robe robas robaste",
        Kind.REPLACE: "cambie reemplace cambias reemplazas",
        Kind.DISCARD: "descarte tire descartas descartaste",
        Kind.PASS: "pase pasas",
        Kind.CALL: "cante tengo cantas",
        Kind.REFILL: "repongo repuse repones",
        "win": "gane ganas",
    }
)
_HIS_VERBS = by_word(
    {
        Kind.DRAW: "toma levanta",
        Kind.STEAL: "roba",
        Kind.REPLACE: "cambia reemplaza",
        Kind.DISCARD: "descarta tira",
        Kind.PASS: "pasa",
        Kind.CALL: "canta",
        Kind.REFILL: "repone repuso",
        "show": "muestra mostro",
        "win": "gana",
    }
)
_OTHER_VERBS = by_word(
    {
        Kind.DRAW: "draw draws drew tomar tomo levanto",
        Kind.STEAL: "steal steals stole robar robo",
        Kind.REPLACE: "swap swaps swapped replace replaces replaced "
        "cambiar cambio reemplazar reemplazo",
        Kind.DISCARD: "discard discards discarded descartar descarto tiro",
        Kind.PASS: "pass passes passed pasar paso",
        Kind.CALL: "call calls called cantar canto",
        Kind.REFILL: "refill refills refilled reponer",
        Kind.DONE: "done decline declines declined listo lista",
        "show": "show shows showed mostrar",
        "win": "win wins won gano",
        "tie": "tie tied empate empatamos",
        "move": "tomove mueve muevo juega juego",
    }
)
VERBS = _MY_VERBS | _HIS_VERBS | _OTHER_VERBS
SUBJECT_OF_VERB = dict.fromkeys(_MY_VERBS, ME) | dict.fromkeys(_HIS_VERBS, RIVAL)

SLOTS = by_word(
    {
        LEFT: "left izquierda izquierdo izq",
        FACE_UP: "up faceup bocaarriba arriba centre center centro middle medio",
        RIGHT: "right derecha derecho der",
    }
)
FOR = {"for", "with", "por", "con"}
FACE_DOWN = {"facedown", "bocaabajo", "down", "abajo", "tapada"}
IGNORED = FILLERS | set(
    (  # noqa: SIM905
        "a an the my his her your from on one then am is was are we deck hand turn "
        "un una la las los le les lo al del mi su tu te se en luego despues mazo turno estoy esta"
    ).split()
)

_PHRASES = re.compile(r"\b(?:face\W+down|boca\W+abajo|to\W+move|me\W+dan|me\W+dieron)\b")
# Only its accent tells "robó", he stole, from "robo", I steal.
_HIS_PAST = re.compile(r"\b(tom|levant|rob|cambi|reemplaz|descart|tir|pas|cant|gan)ó")
# A "?", a minus or a doubtful plus is a word, to be refused: dropping it would name another line.
_WORD = re.compile(
    r"6\+(?=6\+|(?![0-9]))|[0-9]+\s*\+(?!\s*[0-9])|6\s*\+\s*[0-9]+"
    r"|(?<![\w-])-[0-9]+|[0-9]+|[^\W0-9_]+|[?/|\n,;]"
)
BREAKS = {"/", "|", "\n"}
COMMAS = {",", ";"}


def words_in(text: str) -> list[str]:
    """Return the words, numbers, commas and breaks of a text, in lower case and without accents."""
    composed = unicodedata.normalize("NFC", text).casefold()
    plain = fold(_HIS_PAST.sub(r"\1a", composed))
    plain = _PHRASES.sub(lambda phrase: re.sub(r"\W", "", phrase[0]), plain)
    return [re.sub(r"^6\s+\+$", "6+", word) for word in _WORD.findall(plain)]
