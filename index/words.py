"""The two ways in which folded text is indexed and asked for: by words and by characters.

Words rank, and tell a hit on word boundaries from one across words. Characters find any run of
text, however it was cut.
"""

import re
from collections import Counter
from functools import lru_cache
from itertools import chain, groupby

from index.text import cut, stem

# Latin, Greek and Cyrillic are written with spaces. Any other script is treated as Chinese is.
LETTER = "[a-zß-öø-\u052f]"
_LETTERS = LETTER + "{1,40}"
_NUMBER = r"[0-9]{1,40}(?:\.[0-9]{1,40})?"
_UNSPACED = r"[^\W_\x00-\u052f]+"
SPACE = "\u3000"  # stands for white space among characters; folding leaves none of its own

_SPACED_WORD = re.compile(f"{_LETTERS}|{_NUMBER}")
_UNSPACED_RUN = re.compile(_UNSPACED)
_RUN = re.compile(f"{_LETTERS}|{_NUMBER}|{_UNSPACED}")
# The space between two words is left out, since their being two tokens says as much.
_AROUND_LETTERS = re.compile(f"({LETTER}{LETTER}{{0,39}})(?:{SPACE}(?={LETTER}))?")
# "iphone15" is two pieces, but "5g", "h1n1", "c++", "$20" and "3.5%" are one each.
_PIECE = re.compile(
    f"[$¥€£]?(?:{LETTER}{{3,40}}|(?:{LETTER}{{1,2}}(?!{LETTER})|{_NUMBER})+)[+#%]*|{_UNSPACED}"
)

# Grammar, and the words that make a question of a query. They are indexed, but never required.
_FILLER = """
    的 地 得 了 着 过 是 在 有 和 与 及 或 被 把 对 为 于 从 由 向 都 也 就 还 又 吗 呢 吧 啊 呀
    什么 哪 哪个 哪些 哪里 哪儿 哪位 哪家 哪一 哪种 哪年 哪天 谁 何 何时 何地 何处 如何 怎么 怎样
    怎么样 为什么 为何 多少 多久 几 几个 几点 几号 是否 请问 时候 一个
    a an the of in on at to for from by with and or is are was were be been do does did s it
    what which who whom whose when where why how
"""
FILLER = frozenset(_FILLER.split())


def indexed_words(folded: str) -> list[str]:
    """Stems, jieba's words and their parts, each as often as it stands in the text."""
    words = list(map(stem, _SPACED_WORD.findall(folded)))
    if runs := _UNSPACED_RUN.findall(folded):
        unspaced = [word for word in cut(" ".join(runs)) if word != " "]
        words += unspaced
        words += chain.from_iterable([parts(word) for word in unspaced if len(word) > 2])
    return words


def count_words(folded: str) -> dict[str, int]:
    return Counter(indexed_words(folded))


def words_of(folded: str) -> list[str]:
    """The text's words in order, not yet stemmed."""
    return [
        word for run in _RUN.findall(folded) for word in (cut(run) if is_unspaced(run) else [run])
    ]


def characters(folded: str) -> list[str]:
    """The text as the literal index holds it: a token a character, but letters as whole words."""
    stretches = _AROUND_LETTERS.split(SPACE.join(folded.split()))
    tokens = list(stretches[0])
    for letters, rest in zip(stretches[1::2], stretches[2::2], strict=True):
        tokens.append(letters)
        tokens += rest
    return tokens


def pieces(folded: str) -> list[str]:
    """What an article must hold to match the text by its words: 国产 and 芯片 for 国产芯片."""
    found: list[str] = []
    for run in _PIECE.findall(folded):
        found += _unspaced_pieces(run) if is_unspaced(run) else [run]
    return [piece for piece in found if piece not in FILLER]


@lru_cache(maxsize=100_000)
def parts(word: str) -> tuple[str, ...]:
    """The words inside a compound: 中超 and 联赛 in 中超联赛, but not 华人 in 中华人民共和国."""
    if 2 < len(word) <= 4 and not known(word):
        # jieba's guess at a new word is often a name with a neighbour stuck to it: 王毅说.
        return tuple(word[at : at + 2] for at in range(len(word) - 1))
    inner = [half for half in halves(word) if len(half) > 1]
    return (*inner, *chain.from_iterable([parts(half) for half in inner if len(half) > 2]))


def halves(word: str) -> tuple[str, ...]:
    """A long word cut in two where that makes most sense, or nothing."""
    if len(word) == 3:
        at = 2 if known(word[:2]) else 1 if known(word[1:]) else 0
    else:
        senses = [0, *[_sense(word[:at], word[at:]) for at in range(1, min(len(word), 16))]]
        at = senses.index(max(senses))
    return (word[:at], word[at:]) if at else ()


def root(word: str) -> str:
    """What the forms of an English word begin with: `econom` for economy and economies."""
    start, stemmed = word.removesuffix("y") or word, stem(word)
    while not stemmed.startswith(start):
        start = start[:-1]
    return start


def known(word: str) -> bool:
    """Whether jieba's dictionary has the word."""
    import rjieba

    return bool(rjieba.has_word(word))


def is_unspaced(text: str) -> bool:
    """Whether the text holds Chinese, or another script that marks no word boundaries."""
    return _UNSPACED_RUN.search(text) is not None


def _sense(first: str, second: str) -> int:
    """Two words beat a word with an affix, which beats a word with an unknown rest."""
    words = (len(first) > 1 and known(first)) + (len(second) > 1 and known(second))
    has_affix = len(first) == 1 or len(second) == 1
    return 2 * words + (words and has_affix)


def _unspaced_pieces(run: str) -> list[str]:
    if len(run) <= 2:
        return [run]
    words = cut(run)

    def is_fragment(place: int) -> bool:
        """Names and new words fall apart when they are cut; their fragments stay together."""
        word = words[place]
        if len(word) > 1:
            return not known(word)
        return word not in FILLER or place in (0, len(words) - 1)

    found = []
    for fragments, places in groupby(range(len(words)), is_fragment):
        group = [words[place] for place in places]
        found += ["".join(group)] if fragments else [p for word in group for p in _split(word)]
    return found


def _split(word: str) -> list[str]:
    both = halves(word)
    if not both or min(map(len, both)) == 1 or not any(map(known, both)):
        return [word]
    return [piece for half in both for piece in _split(half)]
