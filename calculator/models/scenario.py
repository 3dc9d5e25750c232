import uuid

from django.db import models
from django.utils import timezone

from calculator.domain import limits
from calculator.domain.plan import Plan
from calculator.domain.refusals import Cause, Refusal
from calculator.models.fields import FractionField
from calculator.models.workspace import Workspace


class Scenario(models.Model):
    """A named plan. Only its inputs are stored; results are computed afresh."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="scenarios")
    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    note = models.TextField()
    budget = FractionField()
    spent = FractionField()
    per_release = FractionField()
    count = models.PositiveIntegerField()
    saved_at = models.DateTimeField()

    class Meta:
        ordering = ["-saved_at"]
        constraints = [models.UniqueConstraint(fields=["workspace", "name"], name="one_scenario_per_name")]

    @property
    def plan(self) -> Plan:
        return Plan(self.budget, self.spent, self.per_release, self.count)

    def store(self, name: str, note: str, plan: Plan) -> None:
        """Create or update. The caller holds the workspace's lock."""
        others = self.workspace.scenarios.exclude(pk=self.pk)
        if others.filter(name=name).exists():
            raise Refusal(Cause.NAME_IN_USE)
        if self._state.adding and others.count() >= limits.SCENARIOS:
            raise Refusal(Cause.TOO_MANY_SCENARIOS, limit=limits.SCENARIOS)
        self.name, self.note, self.saved_at = name, note, timezone.now()
        self.budget, self.spent = plan.budget, plan.spent
        self.per_release, self.count = plan.per_release, plan.count
        self.save()
