"""Sends one prompt to the backend of Hermes's TUI, as its front end does. Usage: hermes_tui.py FOLDER PROMPT"""

import json
import subprocess
import sys

folder, prompt = sys.argv[1:]
backend = subprocess.Popen([sys.executable, "-m", "tui_gateway.entry"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def send(method: str, **params: str) -> None:
    print(json.dumps({"jsonrpc": "2.0", "id": method, "method": method, "params": params}), file=backend.stdin, flush=True)


send("session.create", cwd=folder)
for line in backend.stdout:
    message = json.loads(line)
    if message.get("id") == "session.create":
        send("prompt.submit", session_id=message["result"]["session_id"], text=prompt)
    elif "error" in message or message.get("params", {}).get("type") in ("message.complete", "error"):
        print(line)
        break
backend.kill()
