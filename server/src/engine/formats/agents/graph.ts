import type { AgentManifest, Edge } from "./manifest";

/** Finds the manifest that one manifest means by an agent's name. */
export type Resolve = (name: string, from: AgentManifest) => AgentManifest | undefined;

const identityOf = ({ node }: AgentManifest): string => `${node.document.path}\0${node.id}`;

/** The shortest chain of agents' names by which an edge leads back to the agent that has it. */
export function cycleThrough(start: AgentManifest, edge: Edge, resolve: Resolve): string[] | undefined {
  if (edge.delegate === start.name) return [start.name, start.name];
  const first = resolve(edge.delegate, start);
  const pending = first ? [{ agent: first, way: [start.name, first.name] }] : [];
  const seen = new Set(pending.map(({ agent }) => identityOf(agent)));
  for (const { agent, way } of pending) {
    for (const { delegate } of agent.edges) {
      const next = resolve(delegate, agent) ?? (delegate === start.name ? start : undefined);
      if (!next || seen.has(identityOf(next))) continue;
      if (identityOf(next) === identityOf(start)) return [...way, delegate];
      seen.add(identityOf(next));
      pending.push({ agent: next, way: [...way, delegate] });
    }
  }
  return undefined;
}

/** The shortest chain of agents' names that ends at `target`, and starts at an agent to which nobody delegates. */
export function shortestWayTo(target: AgentManifest, all: readonly AgentManifest[], resolve: Resolve): string[] {
  const pending = [{ agent: target, way: [target.name] }];
  const seen = new Set([identityOf(target)]);
  for (const { agent, way } of pending) {
    const callers = all.filter((caller) => {
      const meant = caller.edges.some(({ delegate }) => delegate === agent.name) && resolve(agent.name, caller);
      return meant && identityOf(meant) === identityOf(agent);
    });
    if (callers.length === 0) return way;
    for (const caller of callers.filter((candidate) => !seen.has(identityOf(candidate)))) {
      seen.add(identityOf(caller));
      pending.push({ agent: caller, way: [caller.name, ...way] });
    }
  }
  return [target.name];
}
