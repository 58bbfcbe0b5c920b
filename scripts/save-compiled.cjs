// Preloaded into one ordinary run, so that the functions which such a run needs are compiled when they are saved.
process.on("exit", () => {
  require("node:fs").writeFileSync("dist/cli.cache", require("../dist/labelwright.js").script.createCachedData());
});
