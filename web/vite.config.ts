import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const server = process.env.GATEHOUSE_URL ?? "http://127.0.0.1:8080";

export default defineConfig({
  plugins: [react()],
  build: { outDir: "dist/console", reportCompressedSize: false, chunkSizeWarningLimit: 1000 },
  server: { proxy: { "/graphql": { target: server, ws: true }, "/console": server, "/embed": server } },
});
