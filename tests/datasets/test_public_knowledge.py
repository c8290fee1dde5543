import pandas as pd
import pytest

from helpers.datasets import load_knowledge, on_disk, public_knowledge
from helpers.datasets.public_knowledge import coarse_type, split_aliases


@pytest.mark.parametrize(
    ("description", "kind"),
    [
        ("Swedish film director (born 1950)", "person"),
        ("1980 film directed by a Swedish actor", "work"),
        ("city and administrative centre of a region", "place"),
        ("association football club in a city", "organisation"),
        ("film genre", "other"),
        ("", "other"),
    ],
)
def test_coarse_types(description, kind):
    assert coarse_type(description) == kind


def test_an_alias_may_hold_a_comma():
    assert split_aliases("Troy", "Ilium, Troy, Anatolia, Wilusa") == ["Ilium", "Troy, Anatolia", "Wilusa"]


def test_the_cache_is_used_and_rebuilt_when_cut_short(tmp_path, monkeypatch):
    builds = []
    table = pd.DataFrame({"id": ["Q1"]})
    monkeypatch.setenv("EVENTBOOK_CACHE", str(tmp_path))
    monkeypatch.setattr(public_knowledge, "corpus_files", lambda name: [])
    monkeypatch.setattr(public_knowledge, "_wikidata", lambda files: builds.append(1) or (table, table, table))
    monkeypatch.setattr(public_knowledge, "_synonyms", lambda files: table)
    assert load_knowledge().entities.equals(load_knowledge().entities)
    assert len(builds) == 1
    file = next(tmp_path.rglob("aliases.parquet"))
    file.write_bytes(file.read_bytes()[:-20])
    assert load_knowledge().aliases.equals(table)
    assert len(builds) == 2


@pytest.mark.skipif(not (on_disk("kb") and on_disk("synonyms")), reason="its files are in no mirror and not cached")
def test_the_public_knowledge_base():
    knowledge = load_knowledge()
    entities = knowledge.entities.set_index("id")
    assert len(entities) == entities.index.nunique() > 67_000
    assert list(entities.loc[["Q76", "Q100", "Q2052"], "type"]) == ["person", "place", "organisation"]
    boston = set(knowledge.aliases.query("id == 'Q100'")["alias"])
    assert "Beantown" in boston
    assert "Massachusetts" not in boston
    assert {*knowledge.aliases["id"], *knowledge.relations["head"], *knowledge.relations["tail"]} <= set(entities.index)
    groups = knowledge.synonyms.groupby("word")["group"]
    for word, synonym in [("buy", "purchase"), ("高兴", "开心")]:
        assert set(groups.get_group(word)) & set(groups.get_group(synonym))
