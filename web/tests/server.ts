import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

export const repository = resolve(import.meta.dirname, "../..");
export const binary = process.env.GATEHOUSE_BINARY ?? join(repository, "bin/gatehouse");

/** A process that has started once it prints a line that matches. */
export class Program {
  output = "";
  #child?: ChildProcess;

  start(command: string, args: string[], env: NodeJS.ProcessEnv, ready: RegExp) {
    const child = (this.#child = spawn(command, args, { env }));
    this.output = "";
    return new Promise<string>((done, fail) => {
      for (const stream of [child.stdout, child.stderr]) {
        stream.on("data", (chunk) => {
          const match = ready.exec((this.output += chunk));
          if (match) done(match[1]);
        });
      }
      child.on("error", fail);
      child.on("exit", () => fail(new Error(`${command} ended as it started:\n${this.output}`)));
    });
  }

  async stop() {
    if (this.#child?.kill("SIGTERM")) await once(this.#child, "exit");
  }
}

/** The real binary, on a private Postgres in a data folder of its own. */
export class Server extends Program {
  url = "";
  env: NodeJS.ProcessEnv;
  readonly #folder = mkdtempSync(join(tmpdir(), "gatehouse-"));
  readonly #command: string[];

  constructor(command: string, env: NodeJS.ProcessEnv, ...flags: string[]) {
    super();
    chmodSync(this.#folder, 0o755); // Under root, Postgres runs as another user.
    const inherited = Object.entries(process.env).filter(([name]) => !/^GATEHOUSE_(?!POSTGRES_BIN)/.test(name));
    this.env = {
      ...Object.fromEntries(inherited),
      GATEHOUSE_DATA_DIR: join(this.#folder, "data"),
      GATEHOUSE_ASK_TIMEOUT: "10m", // So that no ask expires under a slow test.
      GATEHOUSE_REASONIX_COMMAND: join(repository, "e2e/agents/node_modules/.bin/reasonix"),
      ...env,
    };
    this.#command = [command, ...flags];
  }

  /** After a stop it starts again at the same address. */
  async serve() {
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const args = [...this.#command, "--listen", listen, "--data-dir", String(this.env.GATEHOUSE_DATA_DIR)];
    this.url = await this.start(binary, args, this.env, /serving at (\S+)\n[^]*Admin token/);
  }

  async restart(env: NodeJS.ProcessEnv) {
    await this.stop();
    Object.assign(this.env, env);
    await this.serve();
  }

  async dispose() {
    await this.stop();
    rmSync(this.#folder, { recursive: true, force: true });
  }

  /** The users `admin` and `auditor` have those roles. */
  async token(user: string, ...flags: string[]) {
    const role = ["admin", "auditor"].includes(user) ? [`--${user}`] : [];
    const { stdout } = await promisify(execFile)(binary, ["token", "--user", user, ...role, ...flags], {
      env: this.env,
    });
    return stdout.trim();
  }

  /** Runs an operation as a user, and throws if it fails. */
  async as(user: string, query: string, variables = {}) {
    return this.graphql(await this.token(user), query, variables);
  }

  async graphql(token: string, query: string, variables = {}) {
    const response = await fetch(`${this.url}/graphql`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json", connection: "close" },
      body: JSON.stringify({ query, variables }),
    });
    const { data, errors } = await response.json();
    if (errors) throw new Error(JSON.stringify(errors));
    return data;
  }

  /** Registers a curator for the user. Its `check` takes a command, and any further PermissionInput fields. */
  async curator(user: string, name = "Claude Code") {
    const { callerCreate } = await this.as(
      user,
      `mutation ($name: String!) { callerCreate(input: { name: $name, isCurator: true }) { token caller { id } } }`,
      { name },
    );
    const check = async (resource: string, fields = {}) => {
      const { permissionCheck } = await this.graphql(
        callerCreate.token,
        `mutation ($input: PermissionInput!) { permissionCheck(input: $input) { result decidedBy request { id } } }`,
        { input: { permissionType: "COMMAND_LINE", resource, timeoutSeconds: 600, ...fields } },
      );
      return permissionCheck;
    };
    return { id: callerCreate.caller.id, token: callerCreate.token, check };
  }
}
