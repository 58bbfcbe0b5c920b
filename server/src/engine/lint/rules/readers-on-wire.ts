import { quote } from "../../base/wording";
import type { Node } from "../../syntax/document/document";
import { remove, set } from "../../syntax/edit/operations";
import { fix, unsafeFix, type Report, type Rule } from "../rule";

const WHY = "Identities differ between servers and are restricted data themselves, so the host looks readers up.";

function* readerListsIn(label: Node, place: "label" | "record"): Iterable<Report> {
  const confidentiality = label.get("confidentiality");
  if (confidentiality.isList) {
    const word = confidentiality.strings().some(({ text }) => text === "public") ? "public" : "private";
    yield {
      at: confidentiality,
      message: `"confidentiality" is the list ${quote(confidentiality.value)}, but a label never lists readers. ${WHY} Write ${quote(word)}.`,
      // A host that discards the list would allow more after "public", and an edit to a record changes its digest.
      fixes: [
        fix(`Change to ${quote(word)}`, { safe: word === "private" && place === "label" }, set(confidentiality, word)),
      ],
    };
  }
  for (const list of label.members().filter(({ name, isList }) => isList && /^(allowed_?)?readers$/i.test(name))) {
    yield {
      at: list,
      part: "key",
      message: `A label never lists its readers. ${WHY} Remove ${quote(list.name)}.`,
      fixes: [unsafeFix(`Remove ${quote(list.name)}`, remove(list))],
    };
  }
}

export const readersOnWire: Rule = {
  id: "readers-on-wire",
  severity: "error",
  summary: "A label lists its readers.",
  doc: `\`_meta.ifc\` and an \`ifc.fides.v1\` record say only \`public\` or \`private\`. A host that expects a string discards a label
with a list, and may fall back to public. A simulation still reads the list: private, unless it holds \`"public"\`.

The FIDES gateway's path maps do list readers, and are left alone.`,
  example: {
    bad: `
_meta:
  ifc: { integrity: trusted, confidentiality: [ana, bo] }`,
    good: `
_meta:
  ifc: { integrity: trusted, confidentiality: private }`,
  },
  replacesFormatProblem: true,
  checks: {
    label: ({ form, node }) =>
      form === "ifc" || form === "obsolete-fides" || form === "trust" ? readerListsIn(node, "label") : [],
    record: ({ schema, node }) => (schema === "ifc" ? readerListsIn(node, "record") : []),
  },
};
