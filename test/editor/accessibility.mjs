import axe from "axe-core";

/** What axe-core objects to in the document that holds `root`, a locator. */
export async function violationsIn(root) {
  const frame = await (await root.elementHandle()).ownerFrame();
  await frame.evaluate(axe.source);
  const { violations } = await frame.evaluate("axe.run(document)");
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ target, failureSummary }) => `${id} ${target} ${failureSummary}`),
  );
}
