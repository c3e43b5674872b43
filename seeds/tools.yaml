# The actions that checks imply, then those of the built-in skills. An agent may name others.
catalog:
  - {name: "disk:read", description: "Read a file or list a folder."}
  - {name: "disk:write", description: "Create, change or delete a file."}
  - {name: "shell:execute", description: "Run a command."}
  - {name: "network:get", description: "Connect to a host, or fetch from it."}
  - {name: "network:post", description: "Send data to a host, where the check says so."}
  - {name: "database:query", description: "Read data."}
  - {name: "database:write", description: "Change data."}
  - {name: "notes:list", description: "List notes."}
  - {name: "notes:read", description: "Read a note."}
  - {name: "notes:search", description: "Search notes."}
  - {name: "notes:create", description: "Create a note."}
  - {name: "notes:edit", description: "Change a part of a note."}
  - {name: "notes:write", description: "Write a note."}
  - {name: "page:read", description: "Read the page or selection attached to a run."}
  - {name: "web:fetch", description: "Fetch a web page through the server."}
  - {name: "permission:evaluate", description: "Find out whether an action would be allowed."}

templates:
  - name: readonly
    description: Reads files, data and the web. Changes nothing and runs no command.
    allowed: ["disk:read", "network:get", "database:query", "notes:list", "notes:read", "notes:search", "page:read", "web:fetch", "permission:evaluate"]
  - name: restricted
    description: Reads files and notes. No network, no data, no changes and no commands.
    allowed: ["disk:read", "notes:list", "notes:read", "notes:search", "page:read", "permission:evaluate"]
  - name: full
    description: Allows every tool. Rules, callbacks and approvals still apply.
    allowUnlisted: true
