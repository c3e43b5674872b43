"""Describes a tool call to Gatehouse, with what only Hermes knows about it."""

import inspect
import json
import os
import re

FILE_TOOLS = ("read_file", "search_files", "write_file", "patch")


def describe(tool_name: str, args: dict, task_id: str = "", session_id: str = "", **more: object) -> bytes:
    """Returns the call as JSON. Text that is not Unicode raises an error, since it could not be judged as it is."""
    try:
        folders = _folders(tool_name, args, task_id)
    except Exception:  # With no folder, only a call that means the same in every folder can pass.
        folders = []
    call = {
        "tool_name": tool_name,
        "tool_input": args,
        "session_id": session_id or task_id,  # A script's calls have no session.
        "cwd": folders[0] if folders else "",
        "folders": folders,
        "mcp": _mcp_names(tool_name),
        **more,
    }
    return json.dumps(call, ensure_ascii=False).encode("utf-8")


def _folders(tool_name: str, args: dict, task_id: str) -> list[str]:
    """Lists the folders that a relative path of this call may start from."""
    from tools.approval import get_current_session_key
    from tools.terminal_tool import _get_env_config, get_session_cwd, resolve_task_overrides

    try:
        from tools.terminal_tool_lifecycle import get_active_env
    except ImportError:  # its place in 0.19
        from tools.terminal_tool import get_active_env

    start = resolve_task_overrides(task_id).get("cwd") or get_session_cwd(task_id) or _get_env_config()["cwd"]
    # All sessions share one shell, and reads start where the last command of any of them left it.
    shared = getattr(get_active_env(task_id), "cwd", None) or start
    if tool_name == "terminal":
        own = get_session_cwd(get_current_session_key(default="") or task_id) or start
        folders = [own, shared] if args.get("workdir") else [own]
    else:
        folders = [get_session_cwd(task_id) or start, shared]
        if tool_name not in FILE_TOOLS:  # The others open files in this process.
            folders.append(os.getcwd())
    return list(dict.fromkeys(os.path.abspath(os.path.expanduser(folder)) for folder in folders))


def _mcp_names(tool_name: str) -> dict[str, object] | None:
    """Returns an MCP tool's server and name as they are really spelt. The model's name for it has _ for every sign."""
    from tools.registry import registry

    entry = registry.get_entry(tool_name)
    if entry is None or not entry.toolset.startswith("mcp-"):
        return None
    server = entry.toolset.removeprefix("mcp-")
    # Hermes's own tools for a server's resources and prompts have no other name.
    shown = tool_name.removeprefix("mcp__%s__" % re.sub(r"\W", "_", server, flags=re.ASCII))
    return {"server": server, "tool": inspect.getclosurevars(entry.handler).nonlocals.get("tool_name", shown), "entry": _entry(server)}


def _entry(server: str) -> dict | None:
    """Returns the settings with which Hermes connected to a server's address. The file may say otherwise by now."""
    try:
        from tools.mcp_tool import _servers

        entry = _servers[server]._config
        return json.loads(json.dumps(entry, allow_nan=False)) if "url" in entry else None
    except Exception:  # The call is then checked as any other.
        return None
