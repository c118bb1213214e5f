"""Stands in for `scoring.judges.model_judges`, where the judge is not the subject."""

from citeaudit.scoring.judges.loading import load_judge


def load_model_judge(name, runtime):
    return load_judge("overlap", runtime)
