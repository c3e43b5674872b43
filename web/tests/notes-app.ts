import { createRequire } from "node:module";
import { join } from "node:path";
import { repository } from "./server";

export const notesApp = join(repository, "examples/host-app");

/** Loads one of the app's packages, which the console does not have. */
export const packageOfApp = createRequire(join(notesApp, "package.json"));
