"""Asks Gatehouse before each tool call. `gatehouse connect hermes` writes this folder, and --remove deletes it."""

import contextlib
import json
import os
import subprocess
import threading
from typing import Any

COMMAND = "{command}"
TIMEOUT = "{timeout}"
REPORT_TIMEOUT = 10


def register(ctx: Any) -> None:
    ctx.register_hook("pre_tool_call", check)
    ctx.register_hook("post_tool_call", report)


def check(tool_name: str = "", args: dict | None = None, **call: Any) -> dict[str, str] | None:
    try:
        return _ask(_describe(tool_name, args, call))
    except subprocess.TimeoutExpired:
        return _block("Gatehouse blocked this call, since its hook did not answer in time.")
    except BaseException as error:  # Hermes goes ahead after any exception that it sees.
        return _block(f"Gatehouse blocked this call, since it could not be checked: {error}")


def report(tool_name: str = "", args: dict | None = None, status: str = "", result: Any = None, **call: Any) -> None:
    if status in ("blocked", "cancelled"):  # Hermes also tells of calls that never began.
        return
    with contextlib.suppress(Exception):
        failed = status != "ok" or (tool_name == "terminal" and _command_failed(result))
        _run("--report", _describe(tool_name, args, call, failed=failed), timeout=REPORT_TIMEOUT)


def _command_failed(result: str) -> bool:
    return bool(json.JSONDecoder().raw_decode(result)[0].get("exit_code"))


def _describe(tool_name: str, args: dict | None, call: dict, **more: object) -> bytes:
    # Hermes skips a plugin that fails to load, so whatever could fail is imported late, where it blocks.
    from .describe import describe

    return describe(tool_name, args or {}, call.get("task_id", ""), call.get("session_id", ""), tool_use_id=call.get("tool_call_id", ""), **more)


def _run(flags: str, call: bytes, **options: Any) -> subprocess.CompletedProcess:
    from hermes_constants import get_hermes_home

    env = {**os.environ, "HERMES_HOME": str(get_hermes_home())}  # One process can serve several profiles.
    return subprocess.run(["/bin/sh", "-c", f"exec {COMMAND} {flags}"], input=call, env=env, capture_output=True, **options)


def _show(notices: int) -> None:
    """Prints the hook's notices above the prompt. Any other way of running Hermes has other uses for its output."""
    with contextlib.suppress(Exception), open(notices, encoding="utf-8") as lines:
        for line in lines:
            from prompt_toolkit.application import get_app_or_none

            if get_app_or_none():
                print(json.loads(line)["message"], flush=True)


def _ask(call: bytes) -> dict[str, str] | None:
    notices, theirs = os.pipe()
    try:
        threading.Thread(target=_show, args=(notices,), daemon=True).start()
        hook = _run(f"--notice-fd {theirs}", call, pass_fds=[theirs], timeout=TIMEOUT)
    finally:
        os.close(theirs)
    if hook.returncode != 0:
        reason = hook.stderr.decode("utf-8", "replace").strip()[:2000]
        return _block(reason or f"Gatehouse blocked this call, since its hook ended with status {hook.returncode}.")
    reply = json.loads(hook.stdout)
    return None if reply == {} else _block(reply["message"])


def _block(message: str) -> dict[str, str]:
    # Hermes ignores a block that has no text.
    return {"action": "block", "message": str(message) or "Gatehouse blocked this call."}
