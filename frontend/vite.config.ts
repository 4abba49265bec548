import { defineConfig } from "vite";

export default defineConfig({
  build: {
    outDir: "../src/tieout/web/static",
    emptyOutDir: true,
    assetsInlineLimit: 0, // the server's policy allows no data: URLs
    license: { fileName: "assets/licenses.md" },
    rolldownOptions: {
      // The build is committed. With steady names, and the libraries apart, a change to the app rewrites little.
      output: {
        entryFileNames: "assets/app.js",
        chunkFileNames: "assets/[name].js",
        assetFileNames: "assets/[name][extname]",
        codeSplitting: { groups: [{ name: "libraries", test: /node_modules/ }] },
      },
      // Directives such as "use client" mean nothing to an app that only runs in a browser.
      checks: { moduleLevelDirective: false },
    },
  },
});
