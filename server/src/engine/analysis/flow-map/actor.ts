import type { Because } from "../../monitor/because";
import type { Profile, Role } from "../draft/profile";
import type { Probe } from "./probe";
import type { UncheckedFile } from "./unchecked-files";

/** A call in which a tool plays a role. */
export interface Actor extends Probe {
  role: Role;
  profile: Profile;
  /**
   * Set if the policy does not give the tool this role, though its definition shows it: the line that is responsible.
   */
  mistaken?: Because;
  /** True if the call sends a private file itself, and so is both the read and the sink of a path. */
  isCarrier?: boolean;
  /** Set if the call sends a file whose readers no `carries` has checked. */
  uncheckedFile?: UncheckedFile;
  /** Why such a call is only assumed to exist, as a clause. */
  doubt?: string;
}

/** What the actors of one group have in common, as a phrase. */
export function describe({
  role,
  effect: { audience },
  step,
  mistaken,
  fixedResource,
  profile,
  isCarrier,
}: Actor): string {
  if (role === "read" && isCarrier) return "carried by the call itself";
  if (mistaken)
    return { input: "taken for trusted", read: "taken for public", sink: "to people who are not checked" }[role];
  if (role === "input") return profile.evident.includes(role) ? "from outside" : "not vouched for";
  if (role === "read")
    return fixedResource.returns ? `private to ${fixedResource.returns}` : "private, depending on the arguments";
  if (audience.resource && audience.kind === "unknown") return "to a resource whose readers are not known";
  if (fixedResource.sends) return `to the readers of ${fixedResource.sends}`;
  if (audience.resource) return "to the readers of what the arguments name";
  return audience.kind === "known" && step.arguments
    ? "to recipients"
    : audience.kind === "public"
      ? "to anyone"
      : "to an unknown audience";
}
