#!/usr/bin/env bash
# Installs the packed tarball, the git repository and the extension, each in an empty folder, and uses what was installed.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export LABELWRIGHT_STATE="$scratch/state"

(cd "$root" && npm pack --silent --pack-destination "$scratch" >/dev/null)
# A repository of the files as they are now, since a checkout may be shallow, or have changes.
git init --quiet "$scratch/repository"
(cd "$root" && git ls-files --cached --others --exclude-standard -z | tar --create --null --ignore-failed-read --files-from -) | tar --extract --directory "$scratch/repository"
git -C "$scratch/repository" add --all
git -C "$scratch/repository" -c user.name=test -c user.email=test@example.invalid commit --quiet --message "Snapshot"

for source in "$scratch"/labelwright-*.tgz "git+file://$scratch/repository"; do
  user=$(mktemp -d "$scratch/user.XXXX")
  cd "$user"
  echo '{ "private": true }' >package.json
  npm install --silent --no-audit --no-fund "$source"
  cp -r node_modules/labelwright/examples/github example
  echo 'server.registerTool("a", { annotations: { readonlyHint: true } }, run);' >example/server.ts
  node_modules/.bin/labelwright check example >checked
  node_modules/.bin/labelwright simulate example --format html >simulated
  node_modules/.bin/labelwright simulate example >>simulated
  grep -q visibility-shortcut checked
  grep -q misspelt-key checked
  grep -q TAINTED_INTO_PRIVILEGED simulated
  # The library, from `require` and `import`, beside the SDK that its example uses.
  node -e 'process.exit(typeof require("labelwright/monitor").Monitor === "function" ? 0 : 1)'
  ln -s "$root/node_modules/@modelcontextprotocol" node_modules/
  cp -r node_modules/labelwright/examples/library guarded
  node guarded/guarded-client.mjs | grep -q '^deny: send_mail'
  # The labelling library, under the example server that verify then calls.
  node -e 'process.exit(require("labelwright/labels").joinLabels([]).sensitive ? 0 : 1)'
  ln -s "$root/node_modules/zod" node_modules/
  cp -r node_modules/labelwright/examples/forge forge
  node_modules/.bin/labelwright verify forge --config forge/mcp.json 2>/dev/null | grep -q '15 of 15 labels as expected'
  echo 'import { Monitor, loadPolicy } from "labelwright/monitor";
    import { joinLabels } from "labelwright/labels";
    export const isPrivate: boolean = joinLabels([]).sensitive;
    export const asks: boolean = (await new Monitor(await loadPolicy("a")).decide({ call: "a" })).decision === "ask";' >typed.mts
  "$root/node_modules/.bin/tsc" --noEmit --strict --module nodenext --target es2022 typed.mts
  echo "Installed and ran: ${source##*/}"
done

# A newcomer's steps: every command of the README from the project's install on, as it is written.
cd "$(mktemp -d "$scratch/newcomer.XXXX")"
sed -n '/^```sh$/,/^```$/p' "$root/README.md" | sed -n '/^npm install/,$p' | sed -e '/^```/d' -e "s|CHECKOUT|$scratch|" >"$scratch/readme.sh"
npm_config_loglevel=error bash -e "$scratch/readme.sh" >"$scratch/printed"
grep -q private_when example/github.policy.yaml
grep -q TAINTED_INTO_PRIVILEGED preview.html
grep -q '^Deny: It reads .env' "$scratch/printed"
node_modules/.bin/labelwright guard status >/dev/null
echo "Followed the README"

# The extension's own copy of the program, which is also its language server and its guard. test/editor runs it in VS Code.
(cd "$root" && npm run --silent package >/dev/null)
cd "$(mktemp -d "$scratch/extension.XXXX")"
unzip -q "$root/labelwright.vsix"
mkdir project
cd project
program=../extension/dist/labelwright.js
cp -r ../extension/examples/github example
echo 'server.registerTool("a", { annotations: { readonlyHint: true } }, run);' >example/server.ts
node $program check example >checked
node $program simulate example >simulated
node $program guard install --host claude >/dev/null
node $program guard status >/dev/null
grep -q visibility-shortcut checked
grep -q misspelt-key checked
grep -q TAINTED_INTO_PRIVILEGED simulated
echo "Unpacked and ran: labelwright.vsix"
