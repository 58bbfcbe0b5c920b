import { PATH_LABELS, TRUST_ANNOTATIONS } from "../../knowledge/namespaces";
import type { Axis } from "../../monitor/claims";
import type { Member, Primitive } from "../lowering/terms";
import { constantNamedBy, visibilityOf } from "../paths/facts";
import { type Guarded, optionsOn } from "../paths/guarded";
import { tellsReaders } from "../paths/names";
import type { PathEvaluator } from "../paths/path-evaluator";
import { plainKey } from "../program/builtins";
import { and, anyOf, type Condition, NEVER, not, without } from "../program/conditions";
import {
  ABSENT,
  type Call,
  isNothing,
  type ObjectValue,
  type Origin,
  scalar,
  stringIn,
  UNKNOWN,
  type Unknown,
  type Value,
} from "../program/values";
import type { Sites } from "./sites";
import { type Claims, type LabelSite, NO_CLAIMS, strictestOf } from "./summary";

/** Reads what a `_meta` claims, in each of the forms that servers use. */

interface Spelling {
  key: string;
  lax: Primitive;
  strict: Primitive;
}

type Form = Record<Axis, Spelling>;

export const TRUST_FORM: Form = {
  private: { key: "sensitive", lax: false, strict: true },
  untrusted: { key: "untrusted", lax: false, strict: true },
};
const FIDES_FORM: Form = {
  private: { key: "confidentiality", lax: "public", strict: "private" },
  untrusted: { key: "integrity", lax: "trusted", strict: "untrusted" },
};
const FORMS = new Map([
  [TRUST_ANNOTATIONS, TRUST_FORM],
  ["ifc", FIDES_FORM],
  [PATH_LABELS, FIDES_FORM],
]);

const MEMBER_KEYS = [TRUST_FORM, FIDES_FORM].flatMap((form) => [form.private.key, form.untrusted.key]);
export const isKeyOfLabel = (key: string): boolean => FORMS.has(key) || MEMBER_KEYS.includes(plainKey(key));

export interface Label extends Record<Axis, Claims> {
  /** When there is a label, or may be one that could not be read. */
  labelled: Condition;
}

export const NO_LABEL: Label = { labelled: NEVER, private: NO_CLAIMS, untrusted: NO_CLAIMS };

export function unreadLabel(when: Condition): Label {
  const claims = { ...NO_CLAIMS, unread: when };
  return { labelled: when, private: claims, untrusted: claims };
}

export function joinedLabel(labels: readonly Label[]): Label {
  return {
    labelled: anyOf(labels.map(({ labelled }) => labelled)),
    private: strictestOf(labels.map((label) => label.private)),
    untrusted: strictestOf(labels.map((label) => label.untrusted)),
  };
}

export class LabelReader {
  /** The calls whose results stood where a result, a label or a part of one was looked for. */
  readonly unreadCalls: Call[] = [];

  constructor(
    private readonly evaluator: PathEvaluator,
    private readonly sites: Sites,
  ) {}

  /** Returns a member under whichever name its language gives it. */
  member(object: ObjectValue, name: string): { value: Value; origin?: Origin } {
    const fields =
      object.type?.kind === "class"
        ? this.evaluator.classes.lineageOf(object.type).flatMap(({ term }) => term.members)
        : [];
    const isSerializedAs = ({ name: own, tag }: Member): boolean =>
      plainKey(/json:"([^",]+)/.exec(tag ?? "")?.[1] ?? own) === plainKey(name);
    const field = fields.find(isSerializedAs);
    const key = field?.name ?? [...object.members.keys()].find((own) => plainKey(own) === plainKey(name)) ?? name;
    const value = object.members.get(key);
    if (value) return { value, origin: object.origins?.get(key) };
    if (field?.value) return { value: this.evaluator.index(object, scalar(key)) };
    // Go sends a flag that was left out as false.
    if (field?.typeText === "bool" && field.tag && !field.tag.includes("omit")) return { value: scalar(false) };
    return { value: object.rest ? UNKNOWN : ABSENT };
  }

  /** Returns the objects that a value can be. For an unknown one, that is what the program has assigned to its members. */
  objectsIn(when: Condition, value: Value): Guarded[] {
    return optionsOn(when, value).map((option) => {
      this.noteUnread(option.value);
      return {
        ...option,
        value: (option.value.kind === "unknown" && this.evaluator.overlayOf(option.value)) || option.value,
      };
    });
  }

  private noteUnread(value: Value | undefined): void {
    const whole = value?.kind === "object" ? value.rest : value;
    if (whole?.kind !== "unknown") return;
    if (whole.call) this.unreadCalls.push(whole.call);
    // In a chain such as `builder.add(data).build()`, any link may be the one that was passed over.
    const source = whole.owner ?? whole.call?.callee.owner ?? whole.sources?.[0];
    if (source?.kind === "unknown") this.noteUnread(source);
  }

  /** Reads the `_meta` of a result or of a content block. */
  labelOn(when: Condition, holder: ObjectValue): Label {
    let meta = this.member(holder, "_meta").value;
    if (meta === UNKNOWN && holder.rest?.kind === "unknown")
      meta =
        ["_meta", "meta", "Meta"]
          .map((key) => this.evaluator.index(holder.rest ?? UNKNOWN, scalar(key)))
          .find((held) => held.kind === "unknown" && this.evaluator.overlayOf(held)) ?? meta;
    return this.inMeta(when, meta);
  }

  inMeta(path: Condition, meta: Value): Label {
    const labels = this.objectsIn(path, meta).flatMap(({ when, value }): Label[] => {
      if (value.kind !== "object") return value.kind === "unknown" ? [unreadLabel(when)] : [];
      // mcp-go keeps the members of `_meta` in a field.
      const fields = value.members.get("AdditionalFields");
      if (fields) return [this.inMeta(when, fields)];
      const found = [...FORMS].flatMap(([key, form]) => {
        const label = value.members.get(key);
        return label ? [this.inLabel(when, label, form, this.sites.of(value.origins?.get(key)))] : [];
      });
      return found.length === 0 && value.rest ? [unreadLabel(when)] : found;
    });
    return joinedLabel(labels);
  }

  /** `attached` is where the label is put into the `_meta`. */
  private inLabel(path: Condition, label: Value, form: Form, attached: LabelSite | undefined): Label {
    const labels = this.objectsIn(path, label).flatMap(({ when, value }): Label[] => {
      if (value.kind !== "object") return isNothing(value) ? [] : [unreadLabel(when)];
      // A map of paths labels the whole result under `$`.
      const whole = value.members.get("$");
      if (whole) return [this.inLabel(when, whole, form, attached)];
      const claimsOn = (axis: Axis): Claims => this.onAxis(when, value, form[axis], attached);
      return [{ labelled: when, private: claimsOn("private"), untrusted: claimsOn("untrusted") }];
    });
    return joinedLabel(labels);
  }

  private onAxis(path: Condition, label: ObjectValue, spelling: Spelling, attached: LabelSite | undefined): Claims {
    const { value, origin } = this.member(label, spelling.key);
    if (value === ABSENT && label.members.has("evidenceRef")) return { ...NO_CLAIMS, unread: path };
    const own = this.sites.of(origin);
    // In `{ sensitive }`, the value cannot be replaced without its key.
    const isShorthand = own?.at.start === origin?.key?.start;
    const site = own && !isShorthand ? { ...own, strictValue: spelling.strict } : (own ?? attached);
    this.evaluator.on(path, () => this.evaluator.tests.noteConstantsIn(value));
    const claims = optionsOn(path, value).map(({ when, value: option }): Claims => {
      if (isNothing(option)) return NO_CLAIMS;
      // An unknown flag that is one of several possible values is treated as a test, and not as a label that cannot be read.
      const isTest = option.kind === "unknown" && value.kind === "choice" && spelling.lax === false;
      const isLax = isTest ? not(this.evaluator.tests.facts.isTrue(option)) : this.isLax(option, spelling);
      if (isLax === undefined) this.noteUnread(option);
      if (isLax === undefined) return { ...NO_CLAIMS, unread: when };
      const lax = and(when, isLax);
      return {
        lax,
        strict: without(when, isLax),
        unread: NEVER,
        sites: site && lax !== NEVER ? [{ when: lax, site }] : [],
      };
    });
    return strictestOf(claims);
  }

  /** Returns nothing if the value comes from code that could not be followed. A malformed value counts as strict. */
  private isLax(value: Value, { lax }: Spelling): Condition | undefined {
    if (value.kind === "scalar")
      return (typeof value.value === "string" ? value.value.toLowerCase() : value.value) === lax;
    // The older form lists the readers.
    if (value.kind === "list") return value.exact ? value.items.some((reader) => stringIn(reader) === lax) : undefined;
    return value.kind === "unknown" ? this.isUnknownLax(value, lax) : undefined;
  }

  private isUnknownLax(value: Unknown, lax: Primitive): Condition | undefined {
    const { facts } = this.evaluator.tests;
    if (typeof lax === "string") {
      const named = constantNamedBy(value);
      if (named !== undefined) return named === lax;
      return visibilityOf(value) === "visibility" ? facts.equals(value, lax) : undefined;
    }
    const isMemberOfData = value.owner !== undefined || value.call?.args.length === 0;
    const isUnderstood =
      visibilityOf(value) ?? value.verbatim ?? (isMemberOfData && tellsReaders(value.key ?? value.call?.method ?? ""));
    return isUnderstood || (value.owner && !isKeyOfLabel(value.key ?? "")) ? not(facts.isTrue(value)) : undefined;
  }
}
