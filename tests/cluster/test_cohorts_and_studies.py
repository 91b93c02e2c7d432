import json

from occam_core import example_cohort, reproduce, score_cohort
from occam_core.cli import main


def test_a_study_on_the_scheduler_gives_the_numbers_of_threads(cluster, capsys):
    line = ["reproduce", "ie-recovery", "--quick", "--json", "--scheduler", cluster.address]
    assert main(line) == 0
    assert json.loads(capsys.readouterr().out) == reproduce("ie-recovery", quick=True).to_dict()


def test_a_cohort_loses_nothing_with_a_worker_that_cannot_see_its_files(
    cluster, tmp_path, monkeypatch
):
    # The workers run in another folder, so to them this relative path leads nowhere.
    monkeypatch.chdir(tmp_path)
    for name, content in example_cohort():
        (tmp_path / name).write_bytes(content)
    options = {"groups": ["hemisphere", "tissue"], "families": ["er", "sbm", "rank1_sbm"]}

    def end_a_worker(progress):
        if progress.done == 1:
            cluster.workers[0].kill()

    executor = cluster.client.get_executor()
    on_cluster = score_cohort(".", executor=executor, progress=end_a_worker, **options)
    assert cluster.workers[0].wait() != 0
    assert len(on_cluster.scored) == 24
    assert on_cluster == score_cohort(".", **options)
