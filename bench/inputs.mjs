import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "yaml";

export const SIZES = (process.env.SIZES ?? "100,1000").split(",").map(Number);
export const WRITERS = {
  json: (value) => JSON.stringify(value, null, 2),
  yaml: (value) => stringify(value, { lineWidth: 0 }),
};

const VERBS = ["list", "get", "search", "create", "update", "delete"];
const NOUNS = ["invoice", "ticket", "contact", "shipment", "document", "campaign", "meeting"];

/** About 1.8 KB of indented JSON. Like most real tools, it leaves a hint out, and so has one info. */
export function toolNumber(index) {
  const verb = VERBS[index % VERBS.length];
  const noun = NOUNS[index % NOUNS.length];
  const reads = VERBS.indexOf(verb) < 3;
  const text = (what) => ({
    type: "string",
    description: `The ${what} of the ${noun}, as it appears in workspace ${index}.`,
  });
  return {
    name: `${verb}_${noun}_${index}`,
    description: `${verb} one or more ${noun} records in workspace ${index}. Use this when the user names a ${noun} or asks about several, and pass the cursor from an earlier answer to go on from there.`,
    inputSchema: {
      type: "object",
      properties: {
        account: text("account"),
        identifier: text("identifier"),
        state: { ...text("state"), enum: ["open", "pending", "settled"] },
        tags: { type: "array", description: "Tags that must all be present.", items: { type: "string" } },
        pageSize: { type: "integer", description: "How many to return at once.", minimum: 1, maximum: 100 },
        cursor: text("cursor"),
      },
      required: ["account", "identifier"],
    },
    annotations: {
      title: `${verb} ${noun}`,
      readOnlyHint: reads,
      ...(!reads && { destructiveHint: true, idempotentHint: false }),
    },
  };
}

/** The tools in a manifest, a saved `tools/list` response or a snapshot of one tool, or in a folder of those. */
function toolsAt(path) {
  if (statSync(path).isDirectory())
    return readdirSync(path)
      .filter((name) => /\.(json|ya?ml|snap)$/.test(name))
      .sort()
      .flatMap((name) => toolsAt(join(path, name)));
  const text = readFileSync(path, "utf8");
  const data = /\.ya?ml$/.test(path) ? parse(text) : JSON.parse(text);
  return [data?.result?.tools ?? data?.tools ?? data].flat().filter((tool) => tool?.name && tool.inputSchema);
}

export const GENERATED = { name: "generated tools", toolNumber };

/** The real tools at some paths. A manifest that needs more than there are repeats them, under new names. */
export function realTools(paths) {
  const tools = paths.flatMap(toolsAt);
  if (tools.length === 0) throw new Error(`There is no tool with an "inputSchema" in ${paths.join(", ")}.`);
  return {
    name: `${tools.length} real tools`,
    toolNumber(index) {
      const tool = structuredClone(tools[index % tools.length]);
      return { ...tool, name: `${tool.name}_${index}` };
    },
  };
}

/** The value of one tool's `readOnlyHint`. It is an error, which every validator has to report. */
export const PLANTED_ERROR = "planted";
/** The start of the middle tool's description. */
export const TYPING_SPOT = "Typing goes here.";

/** With `anchors`, every twentieth generated tool takes one schema from the first, by an alias. The peer needs minutes if they all do. */
export function manifestText(format, size, { source = GENERATED, anchors = false } = {}) {
  const tools = Array.from({ length: size }, (_, index) => source.toolNumber(index));
  const faulty = tools[Math.floor(size / 3)];
  faulty.annotations = { ...faulty.annotations, readOnlyHint: PLANTED_ERROR };
  const middle = tools[Math.floor(size / 2)];
  middle.description = `${TYPING_SPOT} ${middle.description ?? ""}`;
  for (let index = 0; anchors && index < size; index += 20)
    tools[index].inputSchema.properties.tags = tools[0].inputSchema.properties.tags;
  return WRITERS[format]({ tools });
}

/** Each step reads another private source. */
export function readingSession(size) {
  const steps = Array.from({ length: size }, (_, id) => ({ call: "mcp://s/read", arguments: { id } }));
  return { ...sessionOf(0), steps };
}

export function sessionOf(size, sources = 50) {
  const policy = {
    tools: [
      {
        match: "*/read",
        returns: { confidentiality: "private", resource: "doc:{id}" },
        sends: "none",
        privileged: false,
      },
      { match: "*/send", returns: { confidentiality: "public" }, sends: { recipients: ["/to"] }, privileged: false },
    ],
  };
  const steps = Array.from({ length: size }, (_, index) =>
    index % 2 === 0
      ? { call: "mcp://s/read", arguments: { id: (index / 2) % sources } }
      : { call: "mcp://s/send", arguments: { to: "ana" } },
  );
  return { labelwright: "session/v1", policy, readers: { "doc:*": ["ana"] }, steps };
}

export function logOf(lines) {
  const label = { "io.modelcontextprotocol/trust-annotations": { sensitive: true, untrusted: true } };
  const messages = Array.from({ length: lines }, (_, index) =>
    index % 2 === 0
      ? { jsonrpc: "2.0", id: index, method: "tools/call", params: { name: "get_ticket", arguments: { id: index } } }
      : {
          jsonrpc: "2.0",
          id: index - 1,
          result: {
            content: [{ type: "text", text: `Ticket ${index} is open, and waits for an answer.` }],
            _meta: label,
          },
        },
  );
  return messages.map((message) => `${JSON.stringify(message)}\n`).join("");
}

/** Files that are not ours, in folders of 100. */
export function unrelatedFiles(count) {
  const kinds = [
    [
      "json",
      (index) =>
        JSON.stringify(
          {
            name: `package-${index}`,
            content: "text",
            dependencies: Object.fromEntries(NOUNS.map((noun) => [noun, "^1.0.0"])),
          },
          null,
          2,
        ),
    ],
    ["yaml", (index) => `name: job-${index}\ntools: [make]\nsteps:\n${"  - run: make test\n".repeat(40)}`],
    ["ts", (index) => `export const value${index} = [1, 2, 3].map((item) => item * 2);\n`.repeat(40)],
    ["py", (index) => `def step_${index}(rows):\n    return [row for row in rows if row]\n`.repeat(30)],
  ];
  return Array.from({ length: count }, (_, index) => {
    const [extension, write] = kinds[index % kinds.length];
    return [`part${Math.floor(index / 100)}/file${index}.${extension}`, write(index)];
  });
}
