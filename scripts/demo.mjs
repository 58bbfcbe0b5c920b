// What `npm start` shows: the main job, on the GitHub example.
import { spawnSync } from "node:child_process";

function show(...args) {
  console.log(`\n$ npx --no labelwright ${args.join(" ")}\n`);
  const { status } = spawnSync(process.execPath, ["dist/labelwright.js", ...args], { stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 2);
}

show("check", "examples/github");
show("simulate", "examples/github/public-issue-leak.session.yaml");
console.log(`
To see the same in VS Code:

  npm run package
  code --install-extension labelwright.vsix
  code examples/github examples/github/github.policy.yaml

Apply the quick fix on the underlined line, then open a session and click "Preview flow".
The README says how to use it in your own project, and how to guard an agent.`);
