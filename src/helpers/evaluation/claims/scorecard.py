"""The scorecard: a verdict on each claim of both papers, from the tables that one run's notebooks have saved."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from helpers.evaluation.claims import peng, saeed
from helpers.evaluation.claims.rules import MET, NOT_MET, OPEN, OUTCOMES, Check, Claim

PAPERS = {"Peng et al. (2021)": peng.CLAIMS, "Saeed et al. (2019)": saeed.CLAIMS}
HOLDS, FAILS, INCONCLUSIVE = "holds", "does not hold", "inconclusive"
UNTESTABLE, NOT_RUN = "cannot be tested here", "not run"
VERDICTS = (HOLDS, FAILS, INCONCLUSIVE, UNTESTABLE, NOT_RUN)
_BY_WORST_CHECK = {MET: HOLDS, OPEN: INCONCLUSIVE, NOT_MET: FAILS}


@dataclass(frozen=True)
class Finding:
    """A verdict, with either the checks and the data behind it or the reason why there are none."""

    claim: Claim
    verdict: str
    checks: tuple[Check, ...] = ()
    data: str = ""
    reason: str = ""
    files: tuple[str, ...] = ()  # its figure and tables, among those that its notebook saved

    @property
    def rule(self) -> str:
        return " ".join((self.claim.test.__doc__ or "").split()) if self.claim.test else ""


Scorecard = dict[str, list[Finding]]  # by paper


def scorecard(folder: Path, *, quick: bool, current: Collection[str], notes: Mapping[str, Sequence[str]]) -> Scorecard:
    """Judge the run in `folder`, reading only its `current` notebooks. `notes` say what each notebook lacked."""

    def judge(claim: Claim) -> Finding:
        saved = folder / claim.notebook / "figures"
        names = claim.quick_tables if quick and claim.quick_tables else claim.tables
        wanted = [f"{claim.figure}.png", *(f"{name}.csv" for name in names)]
        files = tuple(name for name in wanted if claim.notebook in current and (saved / name).exists())
        if not claim.test:
            return Finding(claim, UNTESTABLE, reason=claim.untested, files=files)
        if not set(wanted[1:]) <= set(files):
            why = "; ".join(notes.get(claim.notebook, ())) or f"this run has no {' or '.join(names)} table from it"
            return Finding(claim, NOT_RUN, reason=f"{claim.notebook}: {why}")
        tables = [pd.read_csv(saved / name) for name in wanted[1:]]
        checks = tuple(claim.test(*tables))
        data = "; ".join(pd.concat(table["source"] for table in tables).unique())
        return Finding(claim, _BY_WORST_CHECK[min(check.outcome for check in checks)], checks, data, files=files)

    return {paper: [judge(claim) for claim in claims] for paper, claims in PAPERS.items()}


def as_table(card: Scorecard) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "paper": paper,
            "where": found.claim.where,
            "claim": found.claim.says,
            "verdict": found.verdict,
            "published": found.claim.published,
            "ours": "; ".join(f"{text} ({OUTCOMES[outcome]})" for text, outcome in found.checks) or found.reason,
            "data": found.data,
            "rule": found.rule,
            "notebook": found.claim.notebook,
            "files": " ".join(found.files),
        }
        for paper, findings in card.items()
        for found in findings
    )
