import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const server = process.env.GATEHOUSE_URL ?? "http://127.0.0.1:8080";

export default defineConfig({
  plugins: [react()],
  resolve: { alias: { "react-style-singleton": "/src/playground/noInjectedStyles.ts" } },
  build: {
    outDir: "dist/console",
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    // GraphiQL's dependencies carry directives for React's compiler, which has already run on them.
    rolldownOptions: { onLog: (level, log, next) => log.code === "MODULE_LEVEL_DIRECTIVE" || next(level, log) },
  },
  server: { proxy: { "/graphql": { target: server, ws: true }, "/console": server, "/embed": server } },
});
