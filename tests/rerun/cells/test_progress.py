"""A job's lines of progress."""

from citeaudit.rerun.cells import progress


def test_a_short_job_says_nothing_and_the_time_left_is_not_guessed_from_a_batchs_first_reply(monkeypatch, capsys):
    now = 0
    monkeypatch.setattr(progress, "monotonic", lambda: now)
    job = progress.Progress("job")
    job.start(100, 50)
    for now, done in ((60, 50.5), (150, 51), (200, 75), (210, 100)):  # noqa: B007
        job.reach(done)
    assert [line.removeprefix("job: ") for line in capsys.readouterr().err.splitlines()] == [
        "51% of 100 records",
        "75% of 100 records, about 0:03:20 left",
        "100% of 100 records",
    ]
