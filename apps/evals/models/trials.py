"""The cases of a run. Results are stored by content, so that one which a change left alone takes no more room."""

import hashlib
from collections.abc import Iterable
from functools import cached_property
from typing import Self

from django.db import models

from apps.evals.models.jobs import Job
from apps.evals.models.runs import Run
from remit.scoring.results import Result


class StoredResult(models.Model):
    digest = models.CharField(max_length=32, primary_key=True)
    text = models.TextField()  # JSON, which escapes the NUL that PostgreSQL would refuse

    def __str__(self) -> str:
        return self.digest

    @cached_property
    def value(self) -> Result:
        return Result.model_validate_json(self.text)

    @classmethod
    def keep(cls, results: Iterable[Result]) -> list[Self]:
        texts = [result.model_dump_json(exclude_defaults=True) for result in results]
        rows = [cls(hashlib.sha256(text.encode()).hexdigest()[:32], text) for text in texts]
        cls.objects.bulk_create(sorted(rows, key=str), ignore_conflicts=True, batch_size=400)
        return rows


class Trial(Job):
    """One try of one case. Until it is done, its result holds only the case."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="trials")
    result = models.ForeignKey(StoredResult, models.PROTECT, related_name="+", db_index=False)
    before = models.ForeignKey(StoredResult, models.PROTECT, null=True, related_name="+", db_index=False)
    retired = models.BooleanField(default=False)  # only the baseline has this case

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.result.value.case.key


class Memo(models.Model):
    """A search or a plan, under a digest of everything that it depends on."""

    key = models.CharField(max_length=64, primary_key=True)
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.key
