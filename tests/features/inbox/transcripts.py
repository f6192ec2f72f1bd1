"""Made-up transcripts, in the shapes that the agents write."""

import json
import os
import re
import time
import uuid
from pathlib import Path


def stamp(days_ago=0):
    return time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime(time.time() - days_ago * 86400))


class Transcript:
    def add(self, record):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            file.write((record if isinstance(record, bytes) else json.dumps(record).encode()) + b"\n")
        return self


class Claude(Transcript):
    def __init__(self, project, home=None, days_ago=0):
        self.project, self.session, self.days_ago = Path(project), str(uuid.uuid4()), days_ago
        folder = re.sub(r"[^a-zA-Z0-9]", "-", str(project))[:200]
        self.path = Path(home or os.environ["HOME"], ".claude/projects", folder, f"{self.session}.jsonl")

    def record(self, role, content, **fields):
        about = {"uuid": str(uuid.uuid4()), "sessionId": self.session, "cwd": str(self.project), "isSidechain": False}
        message = {"role": role, "content": content}
        return {"type": role, **about, "timestamp": stamp(self.days_ago), "message": message} | fields

    def user(self, text, **fields):
        return self.add(self.record("user", text, **fields))

    def says(self, text, **fields):
        blocks = [{"type": "thinking", "thinking": "Let me think."}, {"type": "text", "text": text}]
        return self.add(self.record("assistant", blocks, **fields))

    def tool(self, name, given, result="Done.", failed=False):
        call = f"toolu_{uuid.uuid4().hex}"
        self.add(self.record("assistant", [{"type": "tool_use", "id": call, "name": name, "input": given}]))
        return self.user([{"type": "tool_result", "tool_use_id": call, "content": result, "is_error": failed}])

    def edit(self, name, old, new, failed=False, everywhere=False):
        """Also makes the change, as the agent would."""
        path = self.project / name
        if not failed:
            source = path.read_bytes().decode()
            ending = "\r\n" if "\r\n" in source else "\n"
            source = source.replace(ending, "\n")
            assert source.count(old) == 1 or everywhere
            path.write_bytes(source.replace(old, new).replace("\n", ending).encode())
        given = {"file_path": str(path), "old_string": old, "new_string": new, "replace_all": everywhere}
        return self.tool("Edit", given, failed=failed)

    def write(self, name, content):
        (self.project / name).write_text(content)
        return self.tool("Write", {"file_path": str(self.project / name), "content": content})


class Codex(Transcript):
    def __init__(self, project, **meta):
        self.session, day = str(uuid.uuid4()), stamp()[:10]
        name = f"rollout-{day}T00-00-00-{self.session}.jsonl"
        self.path = Path(os.environ["HOME"], ".codex/sessions", *day.split("-"), name)
        self.line("session_meta", {"id": self.session, "cwd": str(project), "source": "cli"} | meta)

    def line(self, kind, payload):
        return self.add({"timestamp": stamp(), "type": kind, "payload": payload})

    def message(self, role, text):
        part = {"type": "input_text" if role == "user" else "output_text", "text": text}
        self.line("response_item", {"type": "message", "role": role, "content": [part]})
        return self.line("event_msg", {"type": "user_message" if role == "user" else "agent_message", "message": text})

    def call(self, kind, name, output="Success. Updated the following files:\n", **given):
        call = f"call_{uuid.uuid4().hex}"
        self.line("response_item", {"type": kind, "name": name, "call_id": call, **given})
        return self.line("response_item", {"type": f"{kind}_output", "call_id": call, "output": output})

    def patch(self, body, **how):
        return self.call("custom_tool_call", "apply_patch", input=f"*** Begin Patch\n{body}\n*** End Patch", **how)


def captured(repo, *options):
    """The file that a capture writes."""
    return json.loads((repo.path / repo.json("capture", *options)["path"]).read_text())


def contents(run):
    return [message["content"] for session in run["data"]["sessions"] for message in session["messages"]]


def places_of(secret, repo):
    """The files, and the object stores, of a repository that hold a text."""
    found = [path for path in repo.path.rglob("*") if path.is_file() and secret.encode() in path.read_bytes()]
    for store in (".git", ".git/tdocs/local.git"):
        if secret in repo.git(f"--git-dir={store}", "cat-file", "--batch-all-objects", "--batch"):
            found.append(store)
    return found
