"""When two spellings are one category: Ost and OST are, 7 and 07 are, PkW and pKw are not."""

import re
from collections import Counter
from collections.abc import Callable

from helpers.tables.messages import Problem, quoted

EXACT, ANY_CASE = "exact", "any case"
WHOLE = re.compile(r"0*(\d+)([.,]0+)?")
SHORT_WORDS = {"no", "ja", "si", "sí", "ok", "up", "on", "in"}
GENOTYPE = re.compile(r"(([a-z])\2+[ /_-]?)+|([a-z]+\d*)/\3")


def unify(
    name: str, counts: Counter[str], setting: dict[str, str], note: Callable[[str], None]
) -> dict[str, str]:
    """The commonest spelling of each category that has several."""
    alike: dict[str, list[str]] = {}
    for text, _ in counts.most_common():
        whole = WHOLE.fullmatch(text)
        alike.setdefault(whole[1] if whole else text.casefold(), []).append(text)
    sets = [spellings for spellings in alike.values() if len(spellings) > 1]
    if not sets or setting.get(name) == EXACT:
        return {}
    unsure = [s for s in sets if name not in setting and not _are_slips(s)]
    if coded := [s for s in unsure if sum(map(_is_irregular, s)) > 1 and " " not in s[0]]:
        note(f"capitals tell its categories apart: {quoted(coded[0])}")
        return {}
    if unsure:
        apart, same = ({**setting, name: how} for how in (EXACT, ANY_CASE))
        shortest = apart if ANY_CASE in apart.values() else list(apart)
        raise Problem(
            f"In the column {name!r}, {quoted(unsure[0])} differ only in their capitals. If they "
            f"are different things, as genotypes are, set TEXT = {shortest}. If they are the "
            f"same, set TEXT = {same}."
        )
    note(f"spellings read as one category: {quoted(map(' = '.join, sets))}. TEXT keeps them apart")
    return {text: spellings[0] for spellings in sets for text in spellings}


def _is_irregular(text: str) -> bool:
    return text not in (text.lower(), text.upper(), text.title(), text.capitalize())


def _are_slips(spellings: list[str]) -> bool:
    """Capitals are a slip in a word. In a short code they may be the meaning."""
    folded = spellings[0].casefold()
    if folded in SHORT_WORDS or not any(map(str.isalpha, folded)):
        return True
    longest = max(re.findall(r"[^\W\d_]+", folded), key=len)
    is_word = len(longest) > 2 and re.search("[aeiouy]|[^a-z]", longest)
    allowed = 1 if len(longest) > 4 else 0  # McDonald
    regular = sum(map(_is_irregular, spellings)) <= allowed or " " in folded
    return bool(is_word and regular and not GENOTYPE.fullmatch(folded))
