import base64
import hashlib
import shutil
import subprocess

import pytest

from gitdocs.git import blobs, hashing, uncommitted
from gitdocs.index import blobs as index_blobs

LOGIN = "def login(user):\n    token = issue(user.name, user.password)\n    return store(token, user.session)\n"
LOGOUT = "def logout(user):\n    return revoke(user.session, user.device)\n"
AUTH = f"{LOGIN}\n\n{LOGOUT}"


def sha(text, digits=12):
    return hashlib.sha256(text.encode()).hexdigest()[:digits]


def cite(repo, target):
    return repo.text("cite", target).split()[0]


def cat(repo, reference):
    done = repo.run("cat", reference)
    assert done.status == 0, done.err
    return done.out, done.err.partition(": ")[2].strip()


def raw(repo, reference):
    return subprocess.run(["git-tdocs", "cat", reference], cwd=repo.path, capture_output=True, check=True).stdout


def place(repo, reference):
    return repo.json("show", reference)["place"]["target"]


def test_a_citation_has_the_blob_the_target_and_the_shared_summary(repo):
    repo.commit({"auth.py": AUTH})
    blob = repo.git("rev-parse", "HEAD:auth.py")[:12]
    repo.text("annotate", "auth.py", "--summary", "Signing in\nand out")
    repo.text("annotate", "auth.py", "--summary", "secret", "--private")
    repo.text("annotate", "logout", "--summary", "secret", "--private")
    assert repo.run("cite", "auth.py", "logout", "auth.py:2") == (
        0,
        f"hash:{blob} auth.py (Signing in and out)\nhash:{blob}:6-7 auth.py::logout\nhash:{blob}:2 auth.py:2\n",
        "",
    )
    assert "secret" not in repo.text("cite", "auth.py", "logout", "--json")
    assert cat(repo, repo.text("cite", "logout"))[0] == LOGOUT


def test_cat_gives_the_very_bytes_in_another_clone_after_the_files_are_gone(repo, tmp_path):
    files = {"a.bin": bytes(range(256)), "b.txt": b"\xef\xbb\xbfone\r\ntwo\r\n", "c.txt": b"caf\xe9\nno end", "d": b""}
    repo.commit(files)
    references = {name: cite(repo, name) for name in files}
    repo.commit(dict.fromkeys(files))
    other = repo.clone(tmp_path / "other")
    assert {name: raw(other, reference) for name, reference in references.items()} == files
    assert cat(other, references["b.txt"] + ":2") == ("two\r\n", "gone; it was in b.txt")
    assert cat(other, references["c.txt"] + ":2")[0] == "no end"
    assert base64.b64decode(other.json("cat", references["a.bin"])["base64"]) == files["a.bin"]


def test_cat_says_what_became_of_an_entity(repo):
    repo.commit({"auth.py": AUTH})
    reference = cite(repo, "login")
    assert cat(repo, reference) == (LOGIN, "unchanged, now at auth.py::login (lines 1-3)")
    repo.commit({"auth.py": None, "account.py": "import os\n\n" + AUTH})
    assert cat(repo, reference) == (LOGIN, "unchanged, now at account.py::login (lines 3-5)")
    repo.write({"account.py": AUTH.replace("login", "sign_in")})
    assert cat(repo, reference) == (LOGIN, "changed since, now at account.py::sign_in (lines 1-3)")
    repo.commit({"account.py": LOGOUT})
    assert cat(repo, reference) == (LOGIN, "gone; it was in auth.py")


@pytest.mark.parametrize("digits", [6, 12, 40])
@pytest.mark.parametrize("kind", ["sha256", "blob"])
def test_a_hash_target_follows_moves_and_edits(repo, kind, digits):
    repo.commit({"auth.py": AUTH})
    reference = "hash:" + (sha(AUTH, digits) if kind == "sha256" else repo.git("rev-parse", "HEAD:auth.py")[:digits])
    assert place(repo, reference.upper()) == "auth.py"
    repo.commit({"auth.py": None, "lib/auth.py": AUTH})
    repo.commit({"lib/auth.py": "import os\n" + AUTH})
    assert (place(repo, reference), place(repo, reference + ":1-3")) == ("lib/auth.py", "lib/auth.py:2-4")
    repo.commit({"lib/auth.py": None})
    assert "was in lib/auth.py" in repo.error("show", reference)


def test_copies_are_all_named(repo):
    repo.commit({"a.py": AUTH, "b.py": AUTH})
    assert "name one of a.py, b.py" in repo.error("annotate", f"hash:{sha(AUTH)}", "-m", "x")
    assert cat(repo, f"hash:{sha(AUTH)}") == (AUTH, "unchanged, now at a.py, b.py")


def test_a_prefix_of_two_contents_is_refused(repo):
    seen = {}
    twins = next((seen[sha(t, 6)], t) for n in range(99999) if seen.setdefault(sha(t := f"{n}\n", 6), t) != t)
    repo.commit({"a": twins[0], "b": twins[1]})
    assert "give more digits" in repo.error("cat", f"hash:{sha(twins[0], 6)}")
    repo.commit({"a": None, "b": None})
    assert "give more digits" in repo.error("cat", f"hash:{sha(twins[0], 6)}")
    assert cat(repo, f"hash:{sha(twins[1])}")[0] == twins[1]


def test_content_of_another_branch_and_of_a_rewritten_commit(repo):
    repo.commit({"a.txt": "a\n"})
    repo.git("switch", "-qc", "topic")
    repo.commit({"auth.py": AUTH})
    reference = cite(repo, "auth.py")
    repo.git("switch", "-q", "main")
    assert cat(repo, f"hash:{sha(AUTH)}") == (AUTH, "not on this branch; it was in auth.py")
    repo.git("branch", "-D", "topic")
    repo.drop_cache()
    assert cat(repo, reference) == (AUTH, "gone")


def test_a_scanned_version_names_its_file_but_no_copy_of_it_is_kept(repo):
    repo.commit({"a.txt": "a\n"})
    repo.write({"auth.py": AUTH})
    repo.text("scan")
    repo.write({"auth.py": AUTH + "x = 1\n"})
    assert "an uncommitted version of auth.py, and no copy" in repo.error("cat", f"hash:{sha(AUTH)}")
    assert place(repo, f"hash:{sha(AUTH)}") == "auth.py"


def test_cited_uncommitted_content_is_kept_privately(repo, tmp_path):
    repo.commit({"auth.py": LOGIN})
    repo.write({"auth.py": AUTH})
    done = repo.run("cite", "logout")
    reference = done.out.split()[0]
    assert "others can read it only once you commit it" in done.err
    repo.git("checkout", "auth.py")
    repo.git("gc", "-q", "--prune=now")
    repo.drop_cache()
    for folder in (repo.path / ".git/tdocs/local.git/drafts").glob("??"):
        shutil.rmtree(folder)
    assert cat(repo, reference)[0] == LOGOUT
    assert cat(repo, f"hash:{sha(AUTH)}")[0] == AUTH
    assert not repo.git("cat-file", "-t", reference.split(":")[1], check=False)
    assert "no file has or had" in repo.clone(tmp_path / "other").error("cat", reference)


def test_a_file_that_was_only_moved_is_committed_content(repo):
    repo.commit({"auth.py": AUTH})
    repo.git("mv", "auth.py", "account.py")
    assert repo.run("cite", "account.py").err == ""


def test_files_past_the_read_limit(repo, monkeypatch):
    for module in (uncommitted, hashing, index_blobs):
        monkeypatch.setattr(module, "READ_LIMIT", 10_000)
    committed, saved, uncited = ("".join(f"{word} {n}\n" for n in range(5000)) for word in ("old", "new", "other"))
    repo.commit({"big.txt": committed})
    repo.write({"big.txt": saved})
    reference = cite(repo, "big.txt")
    repo.write({"big.txt": uncited})
    assert cat(repo, reference)[0] == saved
    assert cat(repo, f"hash:{sha(committed)}")[0] == committed
    assert cat(repo, f"hash:{sha(committed)}:4000-4001")[0] == "old 3999\nold 4000\n"
    assert cat(repo, "hash:" + repo.git("hash-object", "big.txt"))[0] == uncited
    assert "too large" in repo.error("cite", "big.txt:3-4")
    repo.annotate("big.txt", "x", "--at", "HEAD")
    assert f'"sha256":"{sha(committed)}' in repo.git("notes", "--ref", "tdocs", "show", "HEAD:big.txt")


def test_a_partial_clone_fetches_the_cited_blob(repo, tmp_path):
    repo.commit({"auth.py": AUTH})
    reference = cite(repo, "logout")
    repo.commit({"auth.py": LOGIN})
    repo.git("config", "uploadpack.allowFilter", "true")
    assert cat(repo.clone(tmp_path / "other", "--filter=blob:none"), reference)[0] == LOGOUT


def test_a_deepened_or_bare_clone_finds_old_versions(repo, tmp_path):
    repo.commit({"auth.py": AUTH})
    repo.commit({"auth.py": LOGIN})
    other = repo.clone(tmp_path / "other", "--depth=1")
    assert "git fetch" in other.error("cat", f"hash:{sha(AUTH)}")
    other.git("fetch", "-q", "--unshallow")
    assert cat(other, f"hash:{sha(AUTH)}")[0] == AUTH
    assert cat(repo.clone(tmp_path / "bare", "--bare"), f"hash:{sha(AUTH)}")[0] == AUTH


def test_no_version_is_hashed_twice(repo, monkeypatch):
    repo.commit({"auth.py": AUTH})
    repo.commit({"auth.py": LOGIN})
    repo.error("cat", "hash:123456789012")
    hashed, digests = [], blobs.digests
    monkeypatch.setattr(blobs, "digests", lambda repo, wanted: hashed.extend(wanted) or digests(repo, wanted))
    repo.commit({"auth.py": LOGOUT})
    assert cat(repo, f"hash:{sha(AUTH)}")[0] == AUTH
    assert hashed == [repo.git("rev-parse", "HEAD:auth.py")]


@pytest.mark.parametrize(
    ("reference", "cause"),
    [
        ("auth.py", "no hash reference"),
        ("hash:12", "at least 6 hex digits"),
        (f"hash:{sha(AUTH)}:7-8", "has 7 lines"),
        (f"hash:{sha(AUTH)}:3-2", "no lines 3-2"),
    ],
)
def test_bad_references(repo, reference, cause):
    repo.commit({"auth.py": AUTH})
    assert cause in repo.error("cat", reference)
