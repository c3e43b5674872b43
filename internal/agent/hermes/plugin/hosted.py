"""Puts each tool call of a hosted run to the server that started it.

A shell hook cannot do this: Hermes goes ahead when one fails, is slow or cannot be started.
"""

import http.client
import importlib.util
import json
import os
import urllib.parse

import hermes_cli

from .describe import describe

URL = urllib.parse.urlsplit(os.environ["GATEHOUSE_HOOK_URL"])
TOKEN = os.environ["GATEHOUSE_TOKEN"]


def register(ctx):
    ctx.register_hook("pre_tool_call", check)
    ctx.register_hook("pre_llm_call", wait_for_subagents)
    ctx.register_hook("pre_llm_call", drop_linters)
    ctx.register_hook("post_tool_call", forget_refusals)
    report = {
        "version": getattr(hermes_cli, "__version__", ""),
        "missing": [extra for extra in ("acp", "mcp") if importlib.util.find_spec(extra) is None],
    }
    if not report["missing"]:
        wait_for_people()
    _post(json.dumps({"tool_name": "gatehouse.ready", "tool_input": report}))


def check(tool_name="", args=None, task_id="", session_id="", **_):
    try:
        reply = _post(describe(tool_name, args, task_id, session_id))
        if reply == {}:
            return None
        message = str(reply["message"])
    except BaseException as error:  # Hermes would log it, and run the tool.
        message = f"Gatehouse could not check this call ({type(error).__name__})."
    return {"action": "block", "message": message or "Gatehouse denied this."}


def wait_for_subagents(**_):
    """They would run in the background, and die with the run before they report."""
    from gateway.session_context import declare_stateless_channel

    declare_stateless_channel()


def wait_for_people():
    """A built-in tool may wait for a person, and the server ends that wait. Hermes would give up after five minutes."""
    from tools import mcp_tool

    mcp_tool._DEFAULT_TOOL_TIMEOUT = 24 * 60 * 60


def drop_linters(**_):
    """After an edit Hermes would run a program with no tool call, such as npx, which downloads another."""
    from tools.file_operations import LINTERS

    LINTERS.clear()


def forget_refusals(**_):
    """After three failed calls of the built-in tools, Hermes would take the server to be down for a minute."""
    from tools.mcp_tool import _reset_server_error

    _reset_server_error("gatehouse")


def _post(body):
    # This client uses no proxy and follows no redirect. The server ends the wait.
    connection = http.client.HTTPConnection(URL.netloc, timeout=None)
    try:
        connection.request("POST", URL.path, body, {"Authorization": "Bearer " + TOKEN})
        response = connection.getresponse()
        if response.status != http.HTTPStatus.OK:
            raise http.client.HTTPException(response.status)
        return json.load(response)
    finally:
        connection.close()
