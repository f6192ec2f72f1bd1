from pathlib import Path

import pytest

from tests.follow.scenario import Scenario

CASES = sorted(Path(__file__).with_name("cases").glob("*.txt"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_case(repo, case):
    Scenario(repo).run(case.read_text())
