import { asList, isObject, type Json, type JsonObject } from "../../base/json";
import { quote } from "../../base/wording";
import { ACTION_METADATA } from "../../knowledge/namespaces";
import type { Tool } from "../../mcp/definitions/tool";
import type { Node } from "../../syntax/document/document";
import { isVacant, type Operation, remove, set } from "../../syntax/edit/operations";
import { type Fix, fix, type Rule } from "../rule";

const OUTCOMES: Json[] = ["benign", "consequential", "irreversible"];
/** SEP-2061's values, as SEP-1913 later spelt them. */
const SEP_VALUES = [
  ...OUTCOMES,
  "ephemeral",
  "system",
  "user",
  "internal",
  "public",
  "untrustedPublic",
  "trustedPublic",
  "none",
  "pii",
  "financial",
  "credentials",
  "regulated",
] as string[];
/** The current draft's closest word for each older one. The meanings differ a little. */
const DRAFT_WORDS = new Map(
  Object.entries({
    "destination public": "external",
    "source untrustedPublic": "open-world",
    "sensitivity none": "public",
    "sensitivity pii": "personal",
  }),
);

/** Whether values keep their older words, or take the current draft's. */
type Vocabulary = "older" | "draft";

const lowerFirst = (key: string): string => key.charAt(0).toLowerCase() + key.slice(1);

function respell(value: Json, member: string, vocabulary: Vocabulary): Json {
  if (Array.isArray(value)) return value.map((item) => respell(item, member, vocabulary));
  if (isObject(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [lowerFirst(key), respell(inner, lowerFirst(key), vocabulary)]),
    );
  if (typeof value !== "string" || member === "scopes") return value;
  const word = SEP_VALUES.find((known) => known.toLowerCase() === value.toLowerCase()) ?? value;
  return (vocabulary === "draft" && DRAFT_WORDS.get(`${member} ${word}`)) || word;
}

/** Sets `outcome` from the older `outcomes`, unless that would overwrite a different value. */
function toOutcome(outcomes: Json, target: Node): { operations: Operation[]; lossy: boolean } | undefined {
  const all = asList(outcomes);
  const worst = all.every((outcome) => OUTCOMES.includes(outcome))
    ? OUTCOMES.findLast((outcome) => all.includes(outcome))
    : outcomes;
  if (worst === undefined || !(isVacant(target) || target.value === worst)) return undefined;
  return { operations: target.exists ? [] : [set(target, worst)], lossy: all.length > 1 };
}

function migration(tool: Tool, bare: Node, vocabulary: Vocabulary): Fix | undefined {
  const { outcomes, ...rest } = respell(bare.value ?? {}, "", vocabulary) as JsonObject;
  const target = tool.actionMetadata.get(bare.name);
  const outcome =
    outcomes === undefined ? { operations: [], lossy: false } : toOutcome(outcomes, tool.actionMetadata.get("outcome"));
  if (!outcome || !isVacant(target)) return undefined;
  const operations = [
    ...(Object.keys(rest).length > 0 || outcomes === undefined ? [set(target, rest)] : []),
    ...outcome.operations,
    remove(bare),
  ];
  const inDraftWords = vocabulary === "draft";
  const title = `Move it into the action metadata${inDraftWords ? ", in the draft's words" : ""}${outcome.lossy ? ", with the worst outcome" : ""}`;
  return fix(title, { safe: !inDraftWords && !outcome.lossy }, ...operations);
}

export const obsoleteActionField: Rule = {
  id: "obsolete-action-field",
  severity: "warning",
  summary: "A tool has action fields in the shape of SEP-1913 or SEP-2061.",
  doc: `Those proposals put \`inputMetadata\` and \`returnMetadata\` directly in \`annotations\`. Hosts now look only under
\`${ACTION_METADATA}\`.

| Change | Safe |
|---|---|
| move under the key; \`Destination\` to \`destination\`, \`PII\` to \`pii\`; one \`outcomes\` to \`outcome\`, a level up | yes, unless it loosens |
| a list of \`outcomes\` to the worst of them | no: the others are lost |
| \`public\` to \`external\`, \`untrustedPublic\` to \`open-world\`, \`none\` to \`public\`, \`pii\` to \`personal\` | no: the meanings are only close |

Moving a claim makes hosts act on it. So \`--fix\` does not move a claim that would make them allow more, such as
\`benign\` or a trusted \`source\`.`,
  example: {
    bad: `
name: send_mail
inputSchema: { type: object }
annotations:
  inputMetadata: { Destination: Public, Outcomes: Irreversible }`,
    good: `
name: send_mail
inputSchema: { type: object }
annotations:
  io.modelcontextprotocol/action-metadata:
    inputMetadata: { destination: public }
    outcome: irreversible`,
  },
  replacesFormatProblem: true,
  checks: {
    *tool(tool) {
      for (const bare of ["inputMetadata", "returnMetadata"]
        .map((key) => tool.annotations.get(key))
        .filter(({ object }) => object)) {
        const reworded =
          JSON.stringify(respell(bare.value ?? {}, "", "draft")) !==
          JSON.stringify(respell(bare.value ?? {}, "", "older"));
        const message = `${quote(bare.name)} directly in "annotations" is the shape of SEP-1913 and SEP-2061, which hosts no longer read. Move it under ${quote(ACTION_METADATA)}.`;
        yield {
          at: bare,
          part: "key",
          message,
          fixes: [migration(tool, bare, "older"), reworded && migration(tool, bare, "draft")],
        };
      }
      for (const outcomes of tool.actionMetadata
        .get("inputMetadata")
        .members()
        .filter(({ name }) => lowerFirst(name) === "outcomes")) {
        const outcome = toOutcome(respell(outcomes.value ?? null, "", "older"), tool.actionMetadata.get("outcome"));
        const operations = [...(outcome?.operations ?? []), remove(outcomes)];
        const message = `${quote(outcomes.name)} is the older spelling, which hosts no longer read. Write one "outcome", beside "inputMetadata".`;
        yield {
          at: outcomes,
          part: "key",
          message,
          fixes: [
            outcome &&
              fix(`Move ${outcome.lossy ? "the worst" : "it"} to "outcome"`, { safe: !outcome.lossy }, ...operations),
          ],
        };
      }
    },
  },
};
