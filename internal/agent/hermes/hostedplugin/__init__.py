"""Puts each tool call of a hosted run to the server that started it.

A shell hook cannot do this: Hermes goes ahead when one fails, is slow or cannot be started.
"""

import http.client
import importlib.util
import json
import os
import urllib.parse

URL = urllib.parse.urlsplit(os.environ["GATEHOUSE_HOOK_URL"])
TOKEN = os.environ["GATEHOUSE_TOKEN"]


def post(call):
    # A lone surrogate fails here. Escaped, it would be checked as one text and run as another.
    body = json.dumps(call, ensure_ascii=False).encode()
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


def check(tool_name="", args=None, session_id="", **_):
    try:
        reply = post({"tool_name": tool_name, "tool_input": args, "session_id": session_id, "cwd": os.getcwd()})
        if reply == {}:
            return None
        message = "" + reply["message"]
    except BaseException as error:  # Hermes would log it, and run the tool.
        message = f"Gatehouse could not check this call ({type(error).__name__})."
    return {"action": "block", "message": message or "Gatehouse denied this."}


def register(ctx):
    ctx.register_hook("pre_tool_call", check)
    missing = [extra for extra in ("acp", "mcp") if importlib.util.find_spec(extra) is None]
    post({"tool_name": "gatehouse.ready", "tool_input": {"missing": missing}})
