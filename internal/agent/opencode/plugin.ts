// Gatehouse's plugin for opencode. `gatehouse connect opencode` writes this file, and `--remove` deletes it.
import { spawn } from "node:child_process"

const command = "@COMMAND@"
const timeoutMs = 600_000
const reportTimeoutMs = 10_000
const toastMs = 3_000

type Rule = string | Record<string, string>
type Rules = Record<string, Rule>
type Config = { permission?: Rules; agent?: Record<string, { permission?: Rules }>; mcp?: object; server?: object }
type Client = {
  mcp: { status(): Promise<{ data?: object }> }
  tool: { ids(): Promise<{ data?: string[] }> }
  tui: { showToast(toast: { body: object }): Promise<unknown> }
}
type Context = { directory: string; worktree: string; client: Client }
type Call = { tool: string; sessionID: string; callID: string }
type Part = { sessionID: string; callID?: string; state?: { status: string } }
type Event = { type: string; properties: { sessionID?: string; part?: Part } }
type Result = { isError?: boolean; metadata?: { exit?: number | null } }
type Plugin = {
  config(config: Config): Promise<void>
  event(input: { event: Event }): Promise<void>
  dispose(): Promise<void>
  "tool.execute.before"(call: Call, output: { args: unknown }): Promise<void>
  "tool.execute.after"(call: Call & { args: unknown }, result?: Result): Promise<void>
}

/** Resolves only if the hook exits with 0 and says "allow". */
function check(input: object, cancelled: AbortSignal, show: (notice: string) => void): Promise<void> {
  return new Promise((allow, block) => {
    const hook = spawn("/bin/sh", ["-c", `exec ${command} --notice-fd 2`])
    const fail = (why: string) => block(new Error(`Gatehouse blocked this, since its hook failed: ${why}`))
    const stop = (why: string) => {
      fail(why)
      hook.kill() // It then withdraws its request.
    }
    const timer = setTimeout(() => stop("it ran out of time"), timeoutMs).unref()
    cancelled.addEventListener("abort", () => stop("the turn was interrupted"))
    let stdout = ""
    let stderr = ""
    hook.stdout.setEncoding("utf8").on("data", (text: string) => (stdout += text))
    hook.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderr = (stderr + text).replace(/^\{"type":"progress",.*\}\n/m, (line) => {
        show(line)
        return ""
      })
    })
    hook.on("error", (error: Error) => fail(error.message))
    hook.on("close", (status: number | null, signal: string | null) => {
      clearTimeout(timer)
      if (status !== 0) return fail(stderr.trim() || `it ended with ${signal ?? status}`)
      try {
        const { decision, reason } = JSON.parse(stdout)
        if (decision === "allow") return allow()
        if (decision === "deny") return block(new Error(reason))
      } catch {
        // What is not JSON is no verdict either.
      }
      fail("it gave no verdict")
    })
    hook.stdin.on("error", () => {}) // A hook that ends early is judged by its status.
    hook.stdin.end(JSON.stringify(input))
  })
}

/** Tells Gatehouse how a call ended, and never fails. */
function report(input: object, failed: boolean): Promise<unknown> {
  return new Promise((done) => {
    const hook = spawn("/bin/sh", ["-c", `exec ${command} --report >/dev/null 2>&1`], { timeout: reportTimeoutMs, killSignal: "SIGKILL" })
    hook.on("error", done).on("exit", done)
    hook.stdin.on("error", done).end(JSON.stringify({ ...input, failed }))
  }).catch(() => {})
}

/** Keeps a later plugin from changing a call that has been judged. */
function freeze(value: unknown): void {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(freeze)
}

// The settings deny every tool under this name, for as long as the plugin has not loaded.
const lock = "***"

// Gatehouse has no check in place of these prompts.
const keptPrompts = ["doom_loop", "task", "skill"]

// "NAME *" matches only NAME, and so adds a rule without displacing the user's own. The last rule that matches counts.
const builtInPrompts: Rules = { "external_directory *": "allow", "read *": "allow" }

/** Returns the rules without the lock, and with "allow" for "ask". It copies them, since opencode may save the originals. */
function unlocked(rules: Rules = {}): Rules {
  const lift = (action: string) => (action === "ask" ? "allow" : action)
  const lifted: Rules = {}
  for (const [name, rule] of Object.entries(rules)) {
    if (name === lock) continue
    if (keptPrompts.includes(name)) lifted[name] = rule
    else if (typeof rule === "string") lifted[name] = lift(rule)
    else lifted[name] = Object.fromEntries(Object.entries(rule).map(([pattern, action]) => [pattern, lift(action)]))
    if (name === "*") for (const kept of keptPrompts) lifted[`${kept} *`] = rule
  }
  return lifted
}

export const Gatehouse = async ({ directory, worktree, client }: Context): Promise<Plugin> => {
  const waiting = new Map<AbortController, string>()
  // A tool that throws has no "after", so the allowed calls are kept until their end shows.
  const running = new Map<string, { session: string; input: object }>()
  const keyOf = ({ sessionID, callID }: Part) => `${sessionID} ${callID}`
  let loaded: Config = {}
  let reporting: Promise<unknown> = Promise.resolve()

  // A custom tool can have a name like an MCP tool's. Settings under "server" can open a port, through which a client can replace a server.
  const entriesFor = async (tool: string) => {
    const isOwn = (await client.tool.ids()).data?.includes(tool) ?? true
    return isOwn || loaded.server ? {} : loaded.mcp
  }
  const describe = async ({ tool, sessionID, callID }: Call, args: unknown) => {
    // An MCP tool is SERVER_TOOL, and an editor can add servers that no settings name.
    const servers = tool.includes("_") ? (await client.mcp.status()).data : {}
    if (!servers) throw new Error("Gatehouse blocked this, since opencode did not list its MCP servers.")
    const mcp = { mcp_servers: Object.keys(servers), mcp_entries: tool.includes("_") ? await entriesFor(tool).catch(() => ({})) : {} }
    return { tool_name: tool, tool_input: args, tool_use_id: callID, session_id: sessionID, cwd: directory, worktree, ...mcp }
  }
  // A toast cannot be taken back, so a short one is shown again for as long as the call waits.
  const toast = async (notice: string, call: AbortController) => {
    while (waiting.has(call)) {
      await client.tui.showToast({ body: { message: JSON.parse(notice).message, variant: "warning", duration: toastMs } })
      await new Promise((resolve) => setTimeout(resolve, toastMs - 500).unref())
    }
  }

  return {
    // Done here and not in the settings, so that the prompts are back whenever the plugin is not loaded.
    config: async (config) => {
      loaded = config
      config.permission = { ...builtInPrompts, ...unlocked(config.permission) }
      const agents = Object.entries(config.agent ?? {})
      config.agent = Object.fromEntries(agents.map(([name, agent]) => [name, { ...agent, permission: unlocked(agent.permission) }]))
    },
    // When a turn is interrupted, its request is withdrawn, and a late approval runs nothing.
    event: async ({ event }) => {
      const { part } = event.properties
      const failed = part?.state?.status === "error" && running.get(keyOf(part))
      if (failed) {
        running.delete(keyOf(part))
        reporting = Promise.all([reporting, report(failed.input, true)])
      }
      if (event.type !== "session.idle") return
      for (const [key, { session }] of running) if (session === event.properties.sessionID) running.delete(key)
      for (const [call, session] of waiting) if (session === event.properties.sessionID) call.abort()
    },
    dispose: async () => {
      for (const call of waiting.keys()) call.abort()
      await reporting
    },
    "tool.execute.before": async (begun, { args }) => {
      const call = new AbortController()
      waiting.set(call, begun.sessionID)
      try {
        freeze(args)
        const input = await describe(begun, args)
        call.signal.throwIfAborted()
        await check(input, call.signal, (notice) => void toast(notice, call).catch(() => {}))
        running.set(keyOf(begun), { session: begun.sessionID, input })
      } finally {
        waiting.delete(call)
      }
    },
    "tool.execute.after": async (ended, result) => {
      running.delete(keyOf(ended))
      const exit = result?.metadata?.exit
      const failed = result?.isError === true || (exit !== undefined && exit !== 0)
      await describe(ended, ended.args).then((input) => report(input, failed)).catch(() => {})
    },
  }
}
