"""The scorecard as HTML, for its notebook and for the book's front page."""

from collections.abc import Collection

from jinja2 import StrictUndefined, Template

from helpers.evaluation.claims.rules import LEAST_LEAD, MET, NOT_MET, OPEN
from helpers.evaluation.claims.scorecard import VERDICTS, Scorecard

_MARKS = {MET: "✓", OPEN: "?", NOT_MET: "✗"}
_PAGE = """
<style>
div.scorecard table { width: 100%; min-width: 42rem; table-layout: fixed; font-size: .85rem; }
div.scorecard table tr :is(th, td) { padding: .5rem; text-align: left; vertical-align: top; }
.scorecard .wide { overflow-x: auto; }
.scorecard small, .scorecard details { font-size: .78rem; color: var(--muted, grey); }
.scorecard .check { padding-left: 1.1em; text-indent: -1.1em; }
.scorecard .verdict { display: inline-block; padding: .1rem .5rem; border-radius: .35rem; font-weight: 600; }
.scorecard .v0 { background: #0072B2; color: #fff; }
.scorecard .v1 { background: #B84E00; color: #fff; }
.scorecard .v2 { background: #DDCC77; color: #222; }
.scorecard .v3 { background: #8C8C8C33; }
.scorecard .v4 { border: 1px dashed #8C8C8C; }
</style>
<div class="scorecard">
{% if quick %}
<p class="note"><b>These verdicts are about simulated data.</b> They show that the pipeline runs, and say nothing
for or against either paper. <code>python run.py paper</code> tests the claims on public corpora.</p>
{% else %}
<p>Each claim is tested with our implementations on public corpora. A claim that does not hold here may still be true
of the authors' data, which is not public.</p>
{% endif %}
{% for paper, findings in card.items() %}
<p><b>{{ paper }}</b>:
{% for verdict in verdicts %}{% set count = findings | selectattr("verdict", "eq", verdict) | list | length %}
{% if count %}<span class="verdict v{{ loop.index0 }}">{{ verdict }}: {{ count }}</span>{% endif %}
{% endfor %}</p>
{% endfor %}
<p>A claim holds if all its checks are met (✓), and does not hold if the evidence is against one of them (✗). Otherwise
it is inconclusive (?). A check is decided only where Student's 95% interval lies wholly on one side, and a lead in a
score must also be over {{ least }}. ± is a standard error. That of a lead is paired: a jackknife leaves the same test
stories, or true slots, out for both methods, and the error over seeds is added. A loss to one of several rivals must
hold at a confidence raised for their number. Beside a method stands the rival that decides. Most rivals were rebuilt
from descriptions, as their tables mark, so a verdict is about our versions. AMI is NMI corrected for chance, and
stories are Peng et al.'s event evolution.</p>
{% for paper, findings in card.items() %}
<h2>{{ paper }}{% if quick %}, on simulated data{% endif %}</h2>
<div class="wide"><table>
<tr><th style="width: 24%">Claim</th><th style="width: 15%">Verdict</th><th style="width: 21%">Published</th>
<th>Ours</th></tr>
{% for found in findings %}{% set claim = found.claim %}
<tr>
<td>{{ claim.says }}<br><small>{{ claim.where }}
{% if claim.notebook in linked %}· <a href="{{ link.format(claim.notebook) }}">{{ claim.notebook }}</a>
{% else %}· {{ claim.notebook }}{% endif %}
{% for file in found.files %}· <a href="{{ link.format(claim.notebook).removesuffix('.html') }}/{{ file }}">
{{- "figure" if file.endswith(".png") else file }}</a> {% endfor %}</small></td>
<td><span class="verdict v{{ verdicts.index(found.verdict) }}">{{ found.verdict }}</span></td>
<td>{% for part in claim.published.split("; ") %}<div>{{ part }}</div>{% endfor %}</td>
<td>{% for check in found.checks %}<div class="check">{{ marks[check.outcome] }}
{{ check.text | replace(" ± ", "\N{NO-BREAK SPACE}±\N{NO-BREAK SPACE}") }}</div>
{% else %}{{ found.reason }}{% endfor %}
{% if found.checks %}<small>Data: {{ found.data }}</small>
<details><summary>The rule</summary>{{ found.rule }}</details>{% endif %}</td>
</tr>
{% endfor %}
</table></div>
{% endfor %}
</div>
"""


def as_html(card: Scorecard, *, quick: bool, link: str, linked: Collection[str]) -> str:
    """`link` is the address of a notebook, with `{}` for its name. Only the `linked` notebooks have one.

    A notebook's figures and tables are sought in the folder of the same address, without ".html".
    """
    page = Template(_PAGE, autoescape=True, undefined=StrictUndefined)
    return page.render(
        card=card, quick=quick, link=link, linked=linked, verdicts=VERDICTS, least=LEAST_LEAD, marks=_MARKS
    )
