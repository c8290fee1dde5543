"""The report and figures/, which must show a current run or say what it lacks."""

import json

import lxml.html
import papermill
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers.core.errors import InputError
from helpers.workbook.book import chapters, draw_dag, write_book
from helpers.workbook.build import INCOMPLETE, build
from helpers.workbook.notebook_html import notebook_html
from helpers.workbook.publish import publish
from helpers.workbook.run import Run

DRAW = """
import matplotlib.pyplot as plt, numpy as np, pandas as pd
from helpers.workbook import Task
import tqdm.auto
list(tqdm.auto.tqdm(tqdm.tqdm(range(3))))
task = Task("10_draw", profile, upstream, data="Invented corpus")
numbers = pd.DataFrame({"y": np.random.default_rng(seed).random(3)})
figure, axes = plt.subplots()
axes.plot(numbers.y)
task.figure("line", figure, numbers)
task.say(f"The first is {numbers.y[0]:.3f}.")
"""
DRAWN = ("line.csv", "line.pdf", "line.png")


def assert_whole(run):
    for path in (run.index, run.folder / "99_report/10_draw.html"):
        page = lxml.html.parse(path)
        assert all((path.parent / link).is_file() for link in page.xpath("//@href"))
        assert {source[:15] for source in page.xpath("//@src | //@srcset")} == {"data:image/png;"}
        assert str(run.folder) not in path.read_text()


def test_a_complete_paper_run_is_bound_and_published(workbook, capsys):
    workbook.add("10_draw", DRAW)
    workbook.add_report()
    figures = workbook.root / "figures"
    (figures / "09_gone").mkdir(parents=True)
    (figures / "09_gone/old.png").touch()
    (figures / "mine.txt").touch()
    (figures / "record.json").write_text(json.dumps({"files": {"09_gone/old.png": ""}}))
    run = Run("paper")

    assert build("paper") == 0
    assert capsys.readouterr().out.splitlines()[-1] == f"Report: {run.index}"
    assert "The first is 0.637." in run.index.read_text()
    assert_whole(run)
    assert "it/s" not in workbook.read("99_report/10_draw.html", "paper")
    published = {path.relative_to(figures).as_posix() for path in figures.rglob("*")}
    assert published == {"10_draw", *(f"10_draw/{name}" for name in DRAWN), "mine.txt", "record.json"}
    record = (figures / "record.json").read_text()
    assert str(workbook.root) not in record
    assert json.loads(record)["tasks"]["10_draw"]["settings"]["seed"] == 0
    assert "numpy" in json.loads(record)["versions"] and len(json.loads(record)["corpora"]["trec"]) == 64

    # After an edit, a book bound by hand leaves the old result out, and nothing is published.
    workbook.add("10_draw", f"{DRAW}\nedited = True")
    run = Run("paper")
    write_book(run, chapters(run), draw_dag(run, chapters(run), workbook.root / "dag.png"))
    assert "0.637" not in run.index.read_text() and "Out of date" in run.index.read_text()
    with pytest.raises(InputError, match="10_draw is incomplete or out of date"):
        publish(run)

    # Plain papermill, from the folder in which JupyterLab starts a kernel, writes the same and leaves the book whole.
    papermill.execute_notebook("notebooks/10_draw.ipynb", None, {"profile": "paper"}, cwd="notebooks")
    assert not run.record("10_draw")
    for name in DRAWN:
        assert (run.folder / "10_draw/figures" / name).read_bytes() == (figures / "10_draw" / name).read_bytes()
    assert_whole(run)


def test_the_quick_book_leads_with_the_published_verdicts(workbook):
    workbook.add_report()
    before = Run("quick").sources("99_report"), Run("paper").sources("99_report")
    (published := workbook.root / "figures/70_scorecard").mkdir(parents=True)
    rows = (
        "paper,where,claim,verdict,data,notebook,files\nP,Table I,A <beats> B,inconclusive,,70_scorecard,a.png b.csv\n"
    )
    (published / "scorecard.csv").write_text(rows)
    (published / "a.png").touch()
    run = Run("quick")
    assert run.sources("99_report") != before[0] and Run("paper").sources("99_report") == before[1]
    run.clear("99_report")
    page = lxml.html.parse(write_book(run, [], draw_dag(run, [], workbook.root / "dag.png"))).getroot()
    assert [(run.folder / link).resolve() for link in page.xpath("//td//@href")] == [(published / "a.png").resolve()]
    text = page.text_content()
    places = [text.index(part) for part in ("Hao Peng", "Zafar Saeed", "A <beats> B", "simulated data")]
    assert places == sorted(places) and "inconclusive: 1" in text


def test_a_run_that_lacks_a_corpus_or_fails_says_so_and_leaves_figures_alone(workbook, capsys):
    lack = "from helpers.core.errors import InputError\nclass MissingCorpus(InputError): ...\n"
    workbook.add("10_lacks", f"{lack}raise MissingCorpus('the corpus trec is missing')")
    workbook.add("11_after", upstream=["10_lacks"])
    workbook.add_report()
    assert build("paper") == INCOMPLETE
    assert "the corpus trec is missing" in capsys.readouterr().out
    assert "Missing data: the corpus trec is missing" in workbook.read("index.html", "paper")
    assert workbook.ran() == ["10_lacks"]

    workbook.add("12_fails", "1 / 0")
    assert build("paper", ["12"]) == 1
    assert "Failed: 12_fails: ZeroDivisionError" in capsys.readouterr().out
    assert [chapter.status for chapter in chapters(Run("paper"))] == ["missing data", "out of date", "failed"]
    assert not (workbook.root / "figures").exists() and not Run("paper").index.exists()


def test_a_task_that_went_on_without_a_corpus_is_tried_again(workbook):
    workbook.add("10_partly", "if not Path('corpus').exists(): (folder / 'missing.txt').write_text('no weibo')")
    assert build("paper") == INCOMPLETE
    assert not (workbook.root / "figures").exists()
    (workbook.root / "corpus").touch()
    assert build("paper") == 0
    assert (workbook.root / "figures/record.json").exists()


def render(*cells):
    return lxml.html.fragment_fromstring(notebook_html(new_notebook(cells=list(cells))), create_parent=True)


@pytest.mark.parametrize(
    "tex",
    [
        r"$0 < x \le 1$ and $y > 2$",
        r"$a<b, c>d$",
        "$$\n\\begin{aligned} a &= \\frac{2b}{c} \\\\ d &= \\sum_m \\omega_m \\end{aligned} \\tag{1}\n$$",
        r"$$f = \begin{cases} 1 & \text{if } x \\ 0 & \text{else} \end{cases}$$",
    ],
)
def test_equations_become_mathml(tex):
    page = render(new_markdown_cell(tex))
    assert page.xpath("//math") and not set("$\\&") & set(page.text_content())


@pytest.mark.parametrize("post", ["<script>x</script>", r"$\text{<script>x</script>}$", r"$\href{javascript:x}{y}$"])
def test_printed_text_stays_text(post):
    shown = [new_output("display_data", {kind: post}) for kind in ("text/markdown", "text/plain", "text/latex")]
    page = render(new_code_cell(post, outputs=[new_output("stream", text=post), *shown]))
    assert not page.xpath("//script | //@href")
    assert page.text_content().count(post) >= 3
