import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

// The sidebar as one self-contained script, for pages on other origins.
export default defineConfig({
  plugins: [react()],
  define: { "process.env.NODE_ENV": JSON.stringify("production") },
  publicDir: false,
  build: {
    outDir: "dist/console/embed",
    reportCompressedSize: false,
    lib: {
      entry: "src/sidebar/element.tsx",
      name: "GatehouseSidebar",
      formats: ["iife"],
      fileName: () => "gatehouse-sidebar.js",
    },
  },
});
