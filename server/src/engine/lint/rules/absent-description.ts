import { wordsOf } from "../../base/spelling";
import { quote, series } from "../../base/wording";
import PLAIN_ARGUMENTS from "../../knowledge/plain-arguments.json";
import type { Node } from "../../syntax/document/document";
import type { Rule } from "../rule";

/**
 * A schema with one of these needs no description: a reference or an object may be described in its parts, and a constant
 * leaves nothing to choose.
 */
const SAYS_ENOUGH = ["$ref", "properties", "const"];

const explainsItself = (argument: string): boolean => PLAIN_ARGUMENTS.includes(wordsOf(argument).at(-1) ?? "");

function isDescribed(schema: Node): boolean {
  const description = schema.get("description");
  if (description.exists && description.string?.trim() !== "") return true;
  if (SAYS_ENOUGH.some((keyword) => schema.has(keyword))) return true;
  return ["items", "anyOf", "oneOf", "allOf"].some((keyword) => schema.get(keyword).oneOrMany().some(isDescribed));
}

export const absentDescription: Rule = {
  id: "absent-description",
  severity: "info",
  summary: "A tool or its arguments have no description.",
  doc: `The model chooses a tool and fills its arguments from their descriptions, and has to guess where there are none. There is one
finding for each tool that takes arguments. An argument is left alone if its name is as plain as \`path\` or \`issue_id\`, or if the tool's
description names it. In source code, arguments are judged only in Zod and in JSON Schema.`,
  example: {
    bad: `
name: find_notes
description: Finds notes.
inputSchema: { type: object, properties: { q: { type: string } } }`,
    good: `
name: find_notes
description: Finds notes.
inputSchema: { type: object, properties: { q: { type: string, description: The words to look for. } } }`,
  },
  checks: {
    *tool({ node, name, description, inputSchema }) {
      const schemas = inputSchema.get("properties").members();
      if (name === undefined || schemas.length === 0) return;
      if (description.trim() === "") {
        yield {
          at: node.get("name"),
          message: `${name} has no description, so the model has only its name to go by. Say what it does, and when to use it.`,
        };
        return;
      }
      const bare = schemas.filter((schema) => schema.object && !isDescribed(schema) && !explainsItself(schema.name));
      if (bare.length === 0) return;
      const words = ` ${wordsOf(description).join(" ")} `;
      const unnamed = bare.filter((schema) => !words.includes(` ${wordsOf(schema.name).join(" ")} `));
      const [first] = unnamed;
      if (!first) return;
      const names = unnamed.map((schema) => quote(schema.name));
      yield {
        at: first,
        part: "key",
        message: `${name} does not describe ${series(names, "or", 4)}, so the model has to guess what to pass. Add a "description".`,
      };
    },
  },
};
