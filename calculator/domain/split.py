"""An amount shared out by weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from calculator.domain.amounts import check_epsilon
from calculator.domain.notation import exact_text
from calculator.domain.refusals import Cause, Refusal


@dataclass(frozen=True, slots=True)
class Claim:
    """`count` releases, each at a `fixed` ε, or else together taking a share of the rest by `weight`."""

    count: int = 1
    weight: Fraction = Fraction(1)
    fixed: Fraction | None = None


def split(amount: Fraction, claims: Sequence[Claim]) -> list[Fraction]:
    """The ε per release of each claim. Times their counts, they add up to exactly `amount`."""
    if amount <= 0:
        raise Refusal(Cause.NOTHING_LEFT)
    fixed = sum((claim.fixed * claim.count for claim in claims if claim.fixed), Fraction(0))
    weights = sum(claim.weight for claim in claims if not claim.fixed)
    if fixed > amount or (weights and fixed == amount):
        raise Refusal(Cause.FIXED_TAKES_ALL, fixed=exact_text(fixed), amount=exact_text(amount))
    if not weights and fixed < amount:
        raise Refusal(Cause.NO_WEIGHTED_ROW, rest=exact_text(amount - fixed))
    try:
        return [
            claim.fixed or check_epsilon((amount - fixed) * claim.weight / weights / claim.count)
            for claim in claims
        ]
    except Refusal as refusal:
        raise Refusal(Cause.SHARE_TOO_FINE) from refusal
