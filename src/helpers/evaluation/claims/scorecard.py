"""The scorecard: a verdict on each claim of both papers, from the tables that one run's notebooks have saved."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from helpers.evaluation.claims import peng, saeed
from helpers.evaluation.claims.rules import Check, Claim

PAPERS = {"Peng et al. (2021)": peng.CLAIMS, "Saeed et al. (2019)": saeed.CLAIMS}
VERDICTS = HOLDS, FAILS, PRIVATE, NOT_RUN = "holds", "does not hold", "cannot be tested on public data", "not run"


@dataclass(frozen=True)
class Finding:
    """A verdict, with either the checks and the data behind it or the reason why there are none."""

    claim: Claim
    verdict: str
    checks: tuple[Check, ...] = ()
    data: str = ""
    reason: str = ""

    @property
    def rule(self) -> str:
        return " ".join((self.claim.test.__doc__ or "").split()) if self.claim.test else ""


Scorecard = dict[str, list[Finding]]  # by paper


def scorecard(folder: Path, *, quick: bool, current: Collection[str], notes: Mapping[str, Sequence[str]]) -> Scorecard:
    """Judge the run in `folder`, reading only its `current` notebooks. `notes` say what each notebook lacked."""

    def judge(claim: Claim) -> Finding:
        if not claim.test:
            return Finding(claim, PRIVATE if claim.private else NOT_RUN, reason=claim.untested)
        names = claim.quick_tables if quick and claim.quick_tables is not None else claim.tables
        if not names:
            return Finding(claim, NOT_RUN, reason="Only the paper profile has this corpus.")
        paths = [folder / claim.notebook / "figures" / f"{name}.csv" for name in names]
        if claim.notebook not in current or not all(path.exists() for path in paths):
            why = "; ".join(notes.get(claim.notebook, ())) or f"this run has no {' or '.join(names)} table from it"
            return Finding(claim, NOT_RUN, reason=f"{claim.notebook}: {why}")
        tables = [pd.read_csv(path) for path in paths]
        checks = tuple(claim.test(*tables))
        verdict = HOLDS if checks and all(check.passed for check in checks) else FAILS
        return Finding(claim, verdict, checks, data="; ".join(pd.concat(table["source"] for table in tables).unique()))

    return {paper: [judge(claim) for claim in claims] for paper, claims in PAPERS.items()}


def as_table(card: Scorecard) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "paper": paper,
            "where": found.claim.where,
            "claim": found.claim.says,
            "verdict": found.verdict,
            "published": found.claim.published,
            "ours": "; ".join(f"{text} ({'met' if met else 'not met'})" for text, met in found.checks) or found.reason,
            "data": found.data,
            "rule": found.rule,
            "notebook": found.claim.notebook,
        }
        for paper, findings in card.items()
        for found in findings
    )
