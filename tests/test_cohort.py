import io
import json
import zipfile
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import pytest
from scipy.special import betaln

import occam_core.cohort
from occam_core import InputError, example_cohort, read_network, score_cohort, score_models
from occam_core.cli import main

PAPER = ["er", "ie", "rank1_sbm"]
QUICK = {"groups": ["hemisphere", "tissue"], "families": ["er", "sbm"]}


@pytest.fixture
def folder(tmp_path):
    """Six scans, their node table and their subjects."""
    nodes, *scans, subjects = example_cohort()
    (tmp_path / "scans").mkdir()
    for name, content in [nodes, *scans[:6], subjects]:
        (tmp_path / "scans" / name).write_bytes(content)
    return tmp_path / "scans"


def test_tissue_wins_scans_1_and_2_and_four_blocks_win_3_and_4(data):
    files = sorted((data / "connectomes").glob("*.csv"))
    cohort = score_cohort(files, groups=["tissue", "hemisphere", "Y"], families=PAPER)
    assert [row.winner for row in cohort.networks] == [
        f"Grouping by {name}" for name in ("tissue", "tissue", "Y", "Y")
    ]
    er = cohort.five_numbers(folded=False)["er"]
    assert [er["minimum"], er["maximum"]] == pytest.approx([-61079.84, -53793.17], abs=0.01)


def test_a_row_is_what_the_network_gives_alone(folder):
    row = score_cohort(folder, **QUICK).networks[1]
    alone = score_models(
        read_network(folder / "scan2.csv", folder / "nodes.csv"), **QUICK, infer_blocks=False
    )
    assert (row.name, row.verdict, row.subject) == (
        "scan2.csv",
        alone.verdict.sentence,
        {"kind": "A"},
    )


def test_the_five_numbers_are_the_quartiles_of_the_closed_form(folder):
    cohort = score_cohort(folder, **QUICK)
    edges = np.array([row.n_edges for row in cohort.networks])
    expected = np.percentile(betaln(1 + edges, 1 + 80 * 79 / 2 - edges), [0, 25, 50, 75, 100])
    assert list(cohort.five_numbers()["No structure"].values())[:5] == pytest.approx(expected)
    assert sum(cohort.wins.values()) == 6


def test_a_zip_of_a_folder_gives_what_the_folder_gives(folder):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("__MACOSX/scans/._scan1.csv", "\0")
        for path in folder.iterdir():
            archive.write(path, f"scans/{path.name}")
    assert score_cohort(("scans.zip", packed.getvalue()), **QUICK) == score_cohort(folder, **QUICK)


def test_files_of_one_name_in_several_folders_stay_apart(tmp_path):
    nodes, *scans, _ = example_cohort()
    for subject, scan in zip(("s1", "s2"), scans, strict=False):
        (tmp_path / subject).mkdir()
        (tmp_path / subject / "edges.csv").write_bytes(scan.data)
        (tmp_path / subject / "nodes.csv").write_bytes(nodes.data)
    table = ("people.csv", b"Subject;Age\nS2;50\nS1;40\n")
    for given in (tmp_path, sorted(tmp_path.glob("*/*.csv"))):
        rows = score_cohort(given, subjects=table, **QUICK).networks
        assert [(row.name, row.error, row.subject) for row in rows] == [
            ("s1/edges.csv", None, {"Age": 40}),
            ("s2/edges.csv", None, {"Age": 50}),
        ]


def test_a_subject_with_two_scans_is_matched_to_both():
    nodes, first, second, *_ = example_cohort()
    files = [("sub-01_ses-1.csv", first.data), ("sub-01_ses-2.csv", second.data)]
    table = ("participants.tsv", b"participant_id\tsex\nsub-01\tF\nsub-02\tM\n")
    cohort = score_cohort([*files, table], nodes=nodes, **QUICK)
    assert [row.subject for row in cohort.networks] == [{"sex": "F"}] * 2


def test_a_bad_file_is_reported_in_its_row_and_stops_nothing(folder):
    (folder / "scan3.csv").write_bytes(b"")
    cohort = score_cohort([folder, folder / "absent.csv"], **QUICK)
    assert [row.name for row in cohort.networks if row.error] == ["scan3.csv", "absent.csv"]
    assert "empty" in cohort.networks[2].error
    assert len(cohort.scored) == 5


def test_a_mistake_that_fails_every_network_is_an_error(folder):
    with pytest.raises(InputError, match="tissue"):
        score_cohort(folder, groups=["tisue"])


def test_the_feature_comparison_runs_on_each_network(folder):
    cohort = score_cohort(
        folder, method="compare", features=["degree_entropy"], draws=100, max_draws=100
    )
    assert all(
        sum(each.share for each in row.models) == pytest.approx(1) for row in cohort.networks
    )
    assert set(cohort.explanations) == {"ER", "SBM", "BA"}


def test_an_interrupted_run_redoes_only_what_is_unfinished_or_changed(folder, monkeypatch):
    expected, checkpoint, reads = score_cohort(folder, **QUICK), folder.parent / "checkpoint", []

    def read_until_interrupted(file, nodes):
        reads.append(file.name)
        if reads == [f"scan{number}.csv" for number in (1, 2, 3, 4)]:
            raise KeyboardInterrupt
        return read_network(file, nodes)

    monkeypatch.setattr(occam_core.cohort, "read_network", read_until_interrupted)
    with ThreadPoolExecutor(1) as one, pytest.raises(KeyboardInterrupt):
        score_cohort(folder, executor=one, checkpoint=checkpoint, **QUICK)
    with checkpoint.open("ab") as file:
        file.write(b'\n["a line cut sh')
    assert score_cohort(folder, checkpoint=checkpoint, **QUICK) == expected
    assert sorted(reads) == [f"scan{number}.csv" for number in (1, 2, 3, 4, 4, 5, 6)]

    reads.clear()
    (folder / "scan2.csv").write_bytes((folder / "scan2.csv").read_bytes() + b"\n0,79")
    score_cohort(folder, checkpoint=checkpoint, **QUICK)
    assert reads == ["scan2.csv"]
    score_cohort(folder, checkpoint=checkpoint, prior=(1, 2), **QUICK)
    assert len(reads) == 7


def test_a_checkpoint_never_overwrites_another_file(folder):
    before = (folder / "scan1.csv").read_bytes()
    with pytest.raises(InputError, match="not a checkpoint"):
        score_cohort(folder, checkpoint=folder / "scan1.csv", **QUICK)
    assert (folder / "scan1.csv").read_bytes() == before


def test_the_command_writes_json_a_csv_and_a_report(folder, capsys, monkeypatch):
    monkeypatch.chdir(folder.parent)
    monkeypatch.setenv("XDG_STATE_HOME", str(folder.parent / "state"))
    line = "cohort scans --groups tissue --paper --json --csv rows.csv --report report.html"
    assert main(line.split()) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed == score_cohort(folder, ["tissue"], families=PAPER).to_dict()
    assert len((folder.parent / "rows.csv").read_text(encoding="utf-8-sig").splitlines()) == 7
    assert printed["verdict"] in (folder.parent / "report.html").read_text(encoding="utf-8")
    assert not list(folder.parent.glob("state/*/*"))


TRIO = [(f"s{number}.csv", b"a,b\nb,c\n") for number in (1, 2, 3)]


def test_node_tables_beside_the_named_files_are_used(tmp_path):
    for name, extra in (("one", ""), ("two", "d,y\n"), ("other", "")):
        (tmp_path / f"{name}_edges.csv").write_text("a,b\nb,c\n")
        (tmp_path / f"{name}_nodes.csv").write_text("id,team\na,x\nb,x\nc,y\n" + extra)
    paths = [tmp_path / "one_edges.csv", tmp_path / "two_edges.csv"]
    cohort = score_cohort(paths, groups=["team"], families=["er", "sbm"])
    assert [(row.error, row.n_nodes) for row in cohort.networks] == [(None, 3), (None, 4)]


def test_missing_subjects_and_groups_spelled_two_ways_are_noted():
    table = ("people.csv", b"id,group\ns1,Patient\ns2,patient\n")
    notes = " ".join(score_cohort(TRIO, subjects=table, families=["er"]).notes)
    assert "'Patient', 'patient'" in notes
    assert "1 network: 's3.csv'" in notes


def test_a_fault_in_the_table_of_subjects_is_named():
    with pytest.raises(InputError, match="two different rows for 's1'"):
        score_cohort(TRIO, subjects=("people.csv", b"id,age\ns1,3\ns1,4\ns2,5\ns3,6\n"))
    table = ("people.csv", "id,site\ns1,Genève\ns2,Bern\ns3,Bern\n".encode("cp1252"))
    with pytest.raises(InputError, match="encoding="):
        score_cohort(TRIO, subjects=table)
    cohort = score_cohort(TRIO, subjects=table, families=["er"], reading={"encoding": "cp1252"})
    assert cohort.networks[0].subject == {"site": "Genève"}


def test_groups_that_are_not_names_are_refused():
    with pytest.raises(InputError, match="list of names"):
        score_cohort(TRIO, groups=3)


def test_the_checkpoint_is_whole_on_return_however_late_the_callbacks(tmp_path, monkeypatch):
    monkeypatch.setattr(Future, "add_done_callback", lambda future, callback: None)
    first = score_cohort(TRIO, families=["er"], checkpoint=tmp_path / "kept")
    monkeypatch.delattr(occam_core.cohort, "read_network")
    assert score_cohort(TRIO, families=["er"], checkpoint=tmp_path / "kept") == first
