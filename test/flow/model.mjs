// The flow rules once more, as directly as they can be written and sharing no code with the engine.
// It covers what generators.mjs generates: exact names or a trailing star, flat templates, and well-formed labels.

const TRUST = "io.modelcontextprotocol/trust-annotations";
const ACTION = "io.modelcontextprotocol/action-metadata";

const matches = (glob, text) => (glob.endsWith("*") ? text.startsWith(glob.slice(0, -1)) : glob === text);

function fill(template, args) {
  const value = args.box;
  if (!template?.includes("{box}")) return template;
  return typeof value === "string" && value !== ".." ? template.replace("{box}", value) : undefined;
}

function claimsOf(meta, top) {
  const claims = [];
  if (meta?.[TRUST])
    claims.push({
      top,
      private: meta[TRUST].sensitive,
      untrusted: meta[TRUST].untrusted,
      ref: meta[TRUST].evidenceRef?.ref,
    });
  if (meta?.ifc)
    claims.push({
      top,
      private: meta.ifc.confidentiality === "private",
      untrusted: meta.ifc.integrity === "untrusted",
    });
  return claims;
}

export function model({ policy, readers: initial, steps }) {
  let readers = { ...initial };
  let untrusted = false;
  const sources = new Set();
  const out = [];

  steps.forEach((step, index) => {
    if (!step.call) return void (readers = { ...readers, ...step.readers });
    const { call: ref, arguments: args, result } = step;
    const [serverName, name] = ref.slice("mcp://".length).split("/");
    const believed = policy.servers[serverName]?.trust_labels ?? false;
    const hints = policy.servers[serverName]?.tools.find((tool) => tool.name === name)?.annotations ?? {};
    const action = hints[ACTION] ?? {};
    const holds = (when) => !when || (when.box === "*" ? "box" in args : when.box === args.box);
    const field = (key) =>
      policy.tools.find((entry) => key in entry && matches(entry.match, ref) && holds(entry.when))?.[key];
    const keyFor = (resource) =>
      resource in readers
        ? resource
        : Object.keys(readers)
            .filter((key) => matches(key, resource))
            .sort((a, b) => b.length - a.length)[0];
    const lookUp = (resource) =>
      resource.startsWith("step:") ? "unreachable" : (readers[keyFor(resource)] ?? "unreachable");

    let audience = field("sends");
    let members = [];
    if (audience?.resource) {
      const found = fill(audience.resource, args) ? lookUp(fill(audience.resource, args)) : "unreachable";
      [audience, members] = Array.isArray(found) ? ["known", found] : [found === "public" ? "public" : "unknown", []];
    } else if (audience?.recipients) {
      const found = [args.to, args.cc].flatMap((value) => value ?? []);
      members = found.filter((value) => typeof value === "string");
      audience = members.length > 0 && members.length === found.length ? "known" : "unknown";
    } else if (!audience) {
      const destination = action.inputMetadata?.destination;
      const closed = hints.readOnlyHint === true && hints.openWorldHint === false;
      audience = !believed
        ? "unknown"
        : destination
          ? ({ external: "public", local: "none" }[destination] ?? "unknown")
          : closed
            ? "none"
            : "unknown";
    }
    const privileged =
      field("privileged") ??
      (!believed || (action.outcome ? action.outcome !== "benign" : hints.readOnlyHint !== true));

    const failed = {};
    const lists = [...sources].map(lookUp);
    if (untrusted && (privileged || policy.taint_policy.block_tainted_into.some((glob) => matches(glob, ref))))
      failed.TAINTED_INTO_PRIVILEGED = "deny";
    if (sources.size > 0 && !(policy.flow.declassify === "trusted_context" && !untrusted)) {
      if (
        audience === "public" ||
        members.some((member) => lists.some((list) => Array.isArray(list) && !list.includes(member)))
      )
        failed.CONFIDENTIALITY_LEAK = policy.flow.on_leak;
      if (audience === "unknown" || (audience === "known" && !lists.every(Array.isArray)))
        failed.READERS_UNRESOLVED = policy.flow.on_unresolved;
    }
    if (action.requiresReview) failed.REVIEW_REQUIRED = "ask";
    const decision = ["deny", "ask"].find((word) => Object.values(failed).includes(word)) ?? "allow";

    if (decision === "allow" || (decision === "ask" && step.approve !== false)) {
      const written = [
        ...claimsOf(result?._meta, true),
        ...(result?.content ?? []).flatMap((block) => claimsOf(block._meta, false)),
      ];
      const { sensitivity, source } = action.returnMetadata ?? {};
      const declared = {
        top: true,
        private: sensitivity && sensitivity !== "public",
        untrusted: { "open-world": true, "first-party": false }[source],
      };
      const counts = (axis) => (claim) => claim[axis] === true || (claim[axis] === false && claim.top && believed);
      const counting = (axis) => (written.some(counts(axis)) ? written : [declared]).filter(counts(axis));
      const claimed = (axis) => (counting(axis).length === 0 ? undefined : counting(axis).some((claim) => claim[axis]));

      const returns = field("returns");
      const resource = fill(returns?.resource, args);
      const listed = (list) =>
        list.some((glob) =>
          glob.startsWith("mcp://") ? matches(glob, ref) : resource !== undefined && matches(glob, resource),
        );
      const { trusted_sources, untrusted_sources } = policy.taint_policy;
      if (
        claimed("untrusted") ||
        listed(untrusted_sources) ||
        !(claimed("untrusted") === false || listed(trusted_sources))
      )
        untrusted = true;

      const anonymous = `step:${index + 1}`;
      const secret = counting("private").filter((claim) => claim.private);
      const origin = resource
        ? [resource]
        : secret.length > 0
          ? secret.map((claim) => (believed && claim.ref) || anonymous)
          : [anonymous];
      const added = [];
      const level = returns?.confidentiality;
      if (
        level === "private" ||
        (level === "container" && !(resource && lookUp(resource) === "public")) ||
        (!returns && claimed("private") !== false)
      )
        added.push(...origin);
      const texts = (result?.content ?? []).map(({ text }) => text);
      const draft = texts.length === 0 || texts.some((text) => text.includes('"draft":true') || !text.startsWith("["));
      for (const exception of returns?.private_when ?? []) {
        if (holds(exception.when) && (!exception.has || draft)) added.push(fill(exception.resource, args) ?? anonymous);
      }
      added.push(
        ...secret.filter((claim) => believed && claim.ref && keyFor(claim.ref) !== undefined).map((claim) => claim.ref),
      );
      if (secret.length > 0 && added.length === 0) added.push(...origin);
      for (const name of added) sources.add(name);
    }
    out.push({
      decision,
      reasons: Object.keys(failed),
      integrity: untrusted ? "untrusted" : "trusted",
      sources: [...sources].sort(),
    });
  });
  return out;
}
