"""The studies. To add one, write its folder as `base` describes, and name the folder here."""

from citeaudit.rerun.studies import guided, search

STUDIES = {folder.STUDY.name: folder.STUDY for folder in (guided, search)}
