import logging

import pandas as pd
import pytest

from helpers.core.errors import InputError
from helpers.datasets import simulate
from helpers.hin.knowledge import COLUMNS, KnowledgeBase, read_knowledge

ENTITIES = "id,name,type,description\n007,Zoë Venn,person,mayor of the café quarter\nNA,Torvia,,\n"


def read(folder, **files):
    for name, text in files.items():
        (folder / f"{name}.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_knowledge(folder)


@pytest.mark.parametrize("knowledge", [simulate(200).knowledge, KnowledgeBase("empty")])
def test_what_is_written_reads_back(tmp_path, knowledge):
    knowledge.write(tmp_path / "kb")
    again = read_knowledge(tmp_path / "kb")
    assert again.name == "kb"
    for table in COLUMNS:
        pd.testing.assert_frame_equal(again.tables[table], knowledge.tables[table])


def test_formulas_stay_text(tmp_path):
    words = ["=1+1", "@home", "'=quoted", "'tis", 'two\nlines, "quoted"']
    KnowledgeBase("kb", synonyms=pd.DataFrame({"group": "g", "word": words})).write(tmp_path)
    assert not pd.read_csv(tmp_path / "synonyms.csv")["word"].str.match("[=@]").any()
    assert list(read_knowledge(tmp_path).synonyms["word"]) == words


@pytest.mark.parametrize(
    "saved",
    [
        ENTITIES,
        ENTITIES.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        ENTITIES.replace(",", "\t").encode("utf-16"),
        ENTITIES.encode("cp1252"),
        ENTITIES.replace("Zoë ", "Zoë\N{NO-BREAK SPACE}"),
        ENTITIES.replace(",", ", ").replace("id, name", "ID, Name"),
        f"Our people\n\n{ENTITIES},,,\n\nNA,Torvia\n",
    ],
)
def test_files_as_people_save_them(tmp_path, saved):
    assert read(tmp_path, Entities=saved).entities.to_numpy().tolist() == [
        ["007", "Zoë Venn", "person", "mayor of the café quarter"],
        ["NA", "Torvia", "other", ""],
    ]


def test_optional_files_and_columns(tmp_path, caplog):
    files = {"entities": "name,note,id\nAna,x,1\nBen,y,2", "relations": "head,tail\n1,2", "synonyms": "", "alias": ""}
    with caplog.at_level(logging.INFO):
        knowledge = read(tmp_path, follows="user,follows\n@ana,ben", **files)
    assert knowledge.entities.to_numpy().tolist() == [["1", "Ana", "other", ""], ["2", "Ben", "other", ""]]
    assert knowledge.relations.to_numpy().tolist() == [["1", "related to", "2"]]
    assert knowledge.follows.to_numpy().tolist() == [["ana", "ben"]]
    assert knowledge.aliases.empty and knowledge.synonyms.empty
    assert "alias.csv is not read" in caplog.text


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "a folder with at least one of entities.csv"),
        ({"entities": "id,label\n1,Ana"}, "entities.csv: the header has no column 'name'"),
        ({"entities": "id,name,Name\n1,Ana,A"}, "entities.csv: two columns are called 'name'"),
        (
            {"entities": 'id,name\n1,"Ana\nVenn"\n\n1,Ben'},
            "entities.csv, line 5: the column 'id' has '1' a second time",
        ),
        ({"entities": "id,name\n1,Ana\n2,Venn, Ben"}, "entities.csv, line 3: a stray quote or too many cells"),
        ({"follows": "user,follows\nana,ben\n,\nben,"}, "follows.csv, line 4: the column 'follows' is empty"),
        ({"aliases": "id,alias\n1,Venn"}, "aliases.csv, line 2: the column 'id' has '1', which is no id"),
        ({"entities": ENTITIES, "relations": "head,tail\n007,7"}, "relations.csv, line 2: the column 'tail' has '7'"),
    ],
)
def test_faults_are_named(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, **files)


def test_a_later_format_is_refused(tmp_path):
    KnowledgeBase("kb").write(tmp_path)
    (tmp_path / "version.txt").write_text("2")
    with pytest.raises(InputError, match="version 1 only"):
        read_knowledge(tmp_path)
