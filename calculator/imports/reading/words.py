"""The words by which columns, states and rows are known, in English and Japanese."""

import re
import unicodedata
from enum import StrEnum, auto
from fractions import Fraction
from functools import lru_cache

from calculator.domain.amounts import parse_number
from calculator.domain.entries import State
from calculator.domain.refusals import Cause, Refusal


class ColumnRole(StrEnum):
    DATE = auto()
    LABEL = auto()
    EPSILON = auto()
    PLANNED_EPSILON = auto()
    PLANNED_DATE = auto()
    COUNT = auto()
    STATE = auto()
    CATEGORY = auto()
    NOTE = auto()
    VOID_REASON = auto()
    OVERSPENT = auto()
    DELTA = auto()
    UNUSED = auto()


_ROLE_NAMES = {
    ColumnRole.DATE: "date releasedate datereleased publicationdate day 日付 公開日 公表日 年月日 公開年月日 公表年月日 実施日 日時"
    " planneddate scheduleddate actualdate 予定日 公表予定日 公開予定日 実績日",
    ColumnRole.LABEL: "label name release releasename description title query item entry 名称 名前 ラベル 項目 内容 件名 公開名 公開内容 クエリ",
    ColumnRole.COUNT: "count releases releasecount numberofreleases plannedreleases plannedreleasecount times quantity qty multiplier 回数 公開回数 公表回数 予定する公開回数 倍率",
    ColumnRole.STATE: "state status 状態 状況 ステータス 公開状況 公表状況",
    ColumnRole.CATEGORY: "category type group 分類 カテゴリ カテゴリー 区分 種別",
    ColumnRole.NOTE: "note notes comment comments remarks memo メモ 備考 注記",
    ColumnRole.VOID_REASON: "voidreason 取り消しの理由",
    ColumnRole.OVERSPENT: "overspend 予算超過で記録 超過を承認",
    ColumnRole.UNUSED: "id row month year fiscalyear recordedby recordedat 番号 連番 項番 通番 年 年度 月 日 記録者 記録日時",
}
_STATE_NAMES = {
    State.RELEASED: "released published spent done 公開済み 公開済 公開 公表済み 公表済 公表 使用済み 実施済み 実施済 済 済み 完了 実績 actual",
    State.PLANNED: "planned scheduled plan 予定 公開予定 公表予定 計画 計画中 見込 見込み",
    State.VOIDED: "voided void 取り消し済み 取り消し 取消 中止 取りやめ cancelled canceled calledoff",
}
_ROLES = {name: role for role, names in _ROLE_NAMES.items() for name in names.split()}
STATE_BY_WORD = {name: state for state, names in _STATE_NAMES.items() for name in names.split()}

_EPSILON = re.compile(r"epsilon|ε|ɛ|イプシロン|エプシロン|(?<![a-z])eps(?![a-z])")
# Shift_JIS or EUC-JP with no Japanese in it can pass for Windows-1252. A δ must be noticed all the same.
_DELTA_SIGN = "δ|ƒÂ|¦Ä"
_DELTA = re.compile(rf"(?i:delta)|デルタ|{_DELTA_SIGN}|^Δ$")  # Δ among other words is a sensitivity.
_COST = re.compile(r"total|\bsum\b|cost|計|使用量")
RUNNING = re.compile(r"remain|left|cumulative|running|balance|available|残|累")
BUDGET = re.compile(r"budget|予算|上限")
SPENT = re.compile(r"spent|used|consumed|carried|brought|opening|使用|消費|繰越")
MEANS_NOTHING = re.compile(r"[-–—ー]*|n/?a|none|no|false|tb[acd]|なし|いいえ|未定")
_PLANS = re.compile(
    r"予定|計画|見込|今後|(?<![a-z])(plan(s|ned)?|upcoming|scheduled?|future|forecast)(?![a-z])"
)
_IS_ZERO = r"\s*[=＝:：は]?\s*[0０](?![.,．]?[0０]*[1-9１-９])"
MENTIONS_DELTA = re.compile(rf"(?:{_DELTA_SIGN}|(?:delta|Delta|デルタ)(?=\s*[=＝:：≈<≤\d]))(?!{_IS_ZERO})")


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:200]).casefold()


def key(text: str) -> str:
    """Text without case, width, spacing or punctuation."""
    return re.sub(r"[\W_]", "", folded(text))


def is_blank(cell: str) -> bool:
    return not cell or bool(MEANS_NOTHING.fullmatch(folded(cell)))


def number_in(cell: str) -> Fraction | None:
    """With 1,250 as 1.25, which is the likelier ε."""
    try:
        return parse_number(cell.removeprefix("'"))
    except Refusal as refusal:
        if refusal.cause is Cause.AMBIGUOUS_NUMBER:
            return number_in(re.sub("[,，、､・･·]", ".", cell))
        return None


def is_number(cell: str) -> bool:
    return number_in(cell) is not None


@lru_cache(1_000)
def named_role(name: str) -> ColumnRole | None:
    """None where the name does not settle it. A remark in brackets counts only if the rest says nothing."""
    whole = unicodedata.normalize("NFKC", name[:200])
    for text in whole.partition("(")[0].strip(), whole:
        if _DELTA.search(text):
            return ColumnRole.DELTA
        if may_name_epsilon(text):
            is_a_sum = any(word.search(folded(whole)) for word in (BUDGET, _COST, RUNNING))
            return None if is_a_sum else ColumnRole.EPSILON
        if role := _ROLES.get(key(text)):
            return role
    return None


def may_name_epsilon(name: str) -> bool:
    text = folded(name)
    return len(text) <= 40 and bool(_EPSILON.search(text)) and not RUNNING.search(text)


def names_plans(name: str) -> bool:
    return bool(_PLANS.search(folded(name)))


def names_a_cost(name: str) -> bool:
    text = folded(name)
    return bool(_COST.search(text)) and not RUNNING.search(text) and not BUDGET.search(text)
