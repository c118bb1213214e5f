"""A type's name means one thing in the whole package."""

import re
from collections import defaultdict

from common import ROOT


def test_no_two_modules_define_a_type_of_one_name():
    homes = defaultdict(list)
    for path in (ROOT / "workflow/citeaudit").rglob("*.py"):
        for name in re.findall(r"(?m)^(?:class |(?=\w+(?:: TypeAlias)? = ))([A-Z]\w*[a-z]\w*)", path.read_text()):
            homes[name].append(path.name)
    assert len(homes) > 100 and {name: files for name, files in homes.items() if len(files) > 1} == {}
