"""Finding the header, and telling the columns from their names."""

import re
import unicodedata
from collections.abc import Sequence
from enum import StrEnum, auto

from .table import HEAD_ROWS, Row, is_number


class Role(StrEnum):
    DATE = auto()
    LABEL = auto()
    EPSILON = auto()
    COUNT = auto()
    STATE = auto()
    CATEGORY = auto()
    NOTE = auto()
    VOID_REASON = auto()
    OVERSPENT = auto()
    DELTA = auto()
    UNUSED = auto()


_NAMES = {
    Role.DATE: "date releasedate datereleased publicationdate day 日付 公開日 年月日 公開年月日 実施日 日時",
    Role.LABEL: "label name release releasename description title query item entry 名称 名前 ラベル 項目 内容 件名 公開名 公開内容 クエリ",
    Role.COUNT: "count releases releasecount numberofreleases plannedreleases plannedreleasecount times quantity qty multiplier 回数 公開回数 予定する公開回数 倍率",
    Role.STATE: "state status 状態 状況 ステータス",
    Role.CATEGORY: "category type group 分類 カテゴリ カテゴリー 区分 種別",
    Role.NOTE: "note notes comment comments remarks memo メモ 備考 注記",
    Role.VOID_REASON: "voidreason 取り消しの理由",
    Role.OVERSPENT: "overspend 超過を承認",
    Role.UNUSED: "id row year fiscalyear 番号 連番 年 年度",  # Whole numbers that are surely no count.
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_LONGEST_NAME = 40
_EPSILON = re.compile(r"epsilon|ε|ɛ|イプシロン|エプシロン|(?<![a-z])eps(?![a-z])")
_DELTA = re.compile(r"(?i:delta)|デルタ|δ|^Δ$")  # Δ among other words is a sensitivity.
_TOTAL = re.compile(r"total|\bsum\b|cost|計")
_BALANCE = re.compile(r"remain|left|cumulative|running|balance|残|累")
BUDGET = re.compile(r"budget|予算")
NOTHING = re.compile(r"[-–—ー]*|n/?a|none|no|false|なし|いいえ")


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:200]).casefold()


def key(text: str) -> str:
    """Text without case, width, spacing or punctuation."""
    return re.sub(r"[\W_]", "", folded(text))


def named_role(name: str) -> Role | None:
    """None where the name does not settle it. A remark in brackets counts only if the rest says nothing."""
    whole = unicodedata.normalize("NFKC", name[:200])
    for text in whole.partition("(")[0].strip(), whole:
        if _DELTA.search(text):
            return Role.DELTA
        if may_name_epsilon(text):
            is_plain = not any(word.search(folded(whole)) for word in (BUDGET, _TOTAL, _BALANCE))
            return Role.EPSILON if is_plain else None
        if role := _ROLES.get(key(text)):
            return role
    return None


def may_name_epsilon(name: str) -> bool:
    text = folded(name)
    return len(text) <= _LONGEST_NAME and bool(_EPSILON.search(text)) and not _BALANCE.search(text)


def names_a_total(name: str) -> bool:
    text = folded(name)
    return bool(_TOTAL.search(text)) and not _BALANCE.search(text) and not BUDGET.search(text)


def header_score(row: Row) -> int:
    return len({named_role(cell) for cell in row.cells} - {None, Role.UNUSED})


def find_header(rows: Sequence[Row]) -> Row | None:
    """The row with the most known names, else the one just above the first numbers."""
    head = rows[:HEAD_ROWS]
    numeric = {row.number for row in head if any(map(is_number, row.values))}
    scores = {row.number: header_score(row) for row in head}
    named = [row for row in head if scores[row.number] > (2 if row.number in numeric else 0)]
    above_numbers = [row for row in head if row.number < min(numeric)] if numeric else []
    if best := max(
        named, key=lambda row: (scores[row.number], len(row.values), -len(row.excerpt)), default=None
    ):
        is_title = len(best.values) == 1 and any(len(row.values) > 1 for row in above_numbers)
        if not is_title and (scores[best.number] > 1 or not numeric or best in above_numbers):
            return best
    if not numeric:
        return head[0]
    return above_numbers[-1] if above_numbers else None


def column_letter(column: int) -> str:
    return (column_letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
