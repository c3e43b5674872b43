"""Asks Gatehouse before each tool call. `gatehouse connect hermes` writes this folder, and --remove deletes it."""

import json
import os
import subprocess
from typing import Any

COMMAND = "{command}"
TIMEOUT = "{timeout}"


def register(ctx: Any) -> None:
    ctx.register_hook("pre_tool_call", check)


def check(tool_name: str = "", args: dict | None = None, task_id: str = "", session_id: str = "", **_: Any) -> dict[str, str] | None:
    try:
        return _ask(tool_name, args or {}, task_id, session_id)
    except subprocess.TimeoutExpired:
        return _block("Gatehouse blocked this call, since its hook did not answer in time.")
    except BaseException as error:  # Hermes goes ahead after any exception that it sees.
        return _block(f"Gatehouse blocked this call, since it could not be checked: {error}")


def _ask(tool_name: str, args: dict, task_id: str, session_id: str) -> dict[str, str] | None:
    # Hermes skips a plugin that fails to load, so whatever could fail is imported here, where it blocks.
    from hermes_constants import get_hermes_home

    from .describe import describe

    hook = subprocess.run(
        ["/bin/sh", "-c", "exec " + COMMAND],
        input=describe(tool_name, args, task_id, session_id),
        env={**os.environ, "HERMES_HOME": str(get_hermes_home())},  # One process can serve several profiles.
        capture_output=True,
        timeout=TIMEOUT,
    )
    if hook.returncode != 0:
        reason = hook.stderr.decode("utf-8", "replace").strip()[:2000]
        return _block(reason or f"Gatehouse blocked this call, since its hook ended with status {hook.returncode}.")
    reply = json.loads(hook.stdout)
    return None if reply == {} else _block(reply["message"])


def _block(message: str) -> dict[str, str]:
    # Hermes ignores a block that has no text.
    return {"action": "block", "message": str(message) or "Gatehouse blocked this call."}
