"""Targets that have no peer: many notes, and ten times the files or notes."""

import statistics

from tests.benchmarks.harness import OURS, Result
from tests.benchmarks.project import Project, drop_cache
from tests.benchmarks.rows import add_function, time_callers


def median(bench, measure):
    return statistics.median(measure() for _ in range(bench.runs))


def one_file_work(project):
    """Each gives the seconds that it took."""

    def scan():
        project.edit()
        return project.run("scan").seconds

    project.run("scan")
    return {
        "annotate": lambda: project.run("annotate", project.target, "-m", "One more").seconds,
        "show of one file": lambda: project.run("show", project.file).seconds,
        "scan of one file": scan,
    }


def notes(bench):
    project = Project(bench, "django", 10_000)
    work = one_file_work(project)
    callers = median(bench, lambda: time_callers(bench, OURS))
    for name in ("annotate", "show of one file"):
        ratio = median(bench, work[name]) / callers
        yield Result(f"With 10,000 notes: {name}, over the callers query", ratio, "x", at_most=2)

    def check():
        project.commit()
        return project.run("check", ok=(0, 1)).seconds

    yield Result("With 10,000 notes: check after one commit", median(bench, check), at_most=1)


def tenfold_files(bench):
    paths = [bench.clone(corpus) for corpus in ("django", "django10")]
    yield from _cold_growth(bench, "Ten times the files: cold index", paths, "scan")

    def scan(path):
        add_function(path / "django/utils/text.py")
        return bench.run(OURS, path, "scan").seconds

    small, large = (median(bench, lambda path=path: scan(path)) for path in paths)
    yield Result("Ten times the files: scan of one file", large / small, "x", at_most=2)


def tenfold_notes(bench):
    projects = [Project(bench, "django", count) for count in (10_000, 100_000)]
    yield from _growth(bench, "notes", projects)


def tenfold_commits(bench):
    """Notes, followed through later commits that each edit an annotated function."""
    projects = [Project(bench, "flask", 100) for _ in range(2)]
    for project, count in zip(projects, (100, 1000), strict=True):
        for _ in range(count):
            # The file keeps its size, or its growth would be measured too.
            project.git("checkout", "--quiet", "2ac89889", "--", project.file)
            project.commit()
    yield from _growth(bench, "commits", projects)


def _growth(bench, what, projects):
    paths = [project.path for project in projects]
    yield from _cold_growth(bench, f"Ten times the {what}: cold check", paths, "check", ok=(0, 1))
    small, large = map(one_file_work, projects)
    for name in small:
        ratio = median(bench, large[name]) / median(bench, small[name])
        yield Result(f"Ten times the {what}: {name}", ratio, "x", at_most=2)


def _cold_growth(bench, work, paths, command, ok=(0,)):
    def cold(path, memory):
        drop_cache(path)
        return bench.run(OURS, path, command, ok=ok, memory=memory)

    small, large = (cold(path, memory=False) for path in paths)
    yield Result(f"{work}, time", large.seconds / small.seconds, "x", at_most=12)
    small, large = (cold(path, memory=True) for path in paths)
    yield Result(f"{work}, memory", large.peak_mb / small.peak_mb, "x", at_most=12)


ROWS = {row.__name__.replace("_", "-"): row for row in (notes, tenfold_files, tenfold_notes, tenfold_commits)}
