import type { Rule } from "../lint/rule";
import { absentHints } from "./absent-hints";
import { clientLimit } from "./client-limit";
import { conflictingActionMetadata } from "./conflicting-action-metadata";
import { contradictoryHints } from "./contradictory-hints";
import { danglingRef } from "./dangling-ref";
import { danglingTrigger } from "./dangling-trigger";
import { delegationCycle } from "./delegation-cycle";
import { digestMismatch } from "./digest-mismatch";
import { driftedPin } from "./drifted-pin";
import { duplicateKey } from "./duplicate-key";
import { duplicateName } from "./duplicate-name";
import { emptyAllowList } from "./empty-allow-list";
import { excessiveDepth } from "./excessive-depth";
import { failedExpectation } from "./failed-expectation";
import { falseNonDestructive } from "./false-non-destructive";
import { falseReadOnly } from "./false-read-only";
import { hiddenText } from "./hidden-text";
import { ignoredMergeKey } from "./ignored-merge-key";
import { invalidArguments } from "./invalid-arguments";
import { invalidCost } from "./invalid-cost";
import { invalidHeader } from "./invalid-header";
import { invalidMetaKey } from "./invalid-meta-key";
import { invalidName } from "./invalid-name";
import { invalidPathMap } from "./invalid-path-map";
import { invalidPattern } from "./invalid-pattern";
import { invalidSchema } from "./invalid-schema";
import { invalidUndo } from "./invalid-undo";
import { invalidValue } from "./invalid-value";
import { labelContradictsRecord } from "./label-contradicts-record";
import { literalStar } from "./literal-star";
import { lossyCanonicalization } from "./lossy-canonicalization";
import { malformedDigest } from "./malformed-digest";
import { misplacedField } from "./misplaced-field";
import { misplacedLabel } from "./misplaced-label";
import { missingField } from "./missing-field";
import { missingFile } from "./missing-file";
import { misspeltCanonicalization } from "./misspelt-canonicalization";
import { misspeltKey } from "./misspelt-key";
import { misspeltNamespace } from "./misspelt-namespace";
import { misspeltValue } from "./misspelt-value";
import { nonconformingResult } from "./nonconforming-result";
import { obsoleteActionField } from "./obsolete-action-field";
import { obsoleteConstraints } from "./obsolete-constraints";
import { obsoleteHint } from "./obsolete-hint";
import { obsoleteLabel } from "./obsolete-label";
import { overwrittenSchema } from "./overwritten-schema";
import { readersOnWire } from "./readers-on-wire";
import { replacedDefault } from "./replaced-default";
import { runawayGlob } from "./runaway-glob";
import { selfTaintingTool } from "./self-tainting-tool";
import { shadowedEntry } from "./shadowed-entry";
import { snapshotMismatch } from "./snapshot-mismatch";
import { strandedDelegate } from "./stranded-delegate";
import { syntaxError } from "./syntax-error";
import { uncompilableSchema } from "./uncompilable-schema";
import { uncoveredRecipient } from "./uncovered-recipient";
import { undecidableSchema } from "./undecidable-schema";
import { undeclaredDataClass } from "./undeclared-data-class";
import { undefinedRequired } from "./undefined-required";
import { unknownAgent } from "./unknown-agent";
import { unknownArgument } from "./unknown-argument";
import { unknownClass } from "./unknown-class";
import { unknownKey } from "./unknown-key";
import { unknownRule } from "./unknown-rule";
import { unknownTool } from "./unknown-tool";
import { unmatchedPattern } from "./unmatched-pattern";
import { unprivilegedBinding } from "./unprivileged-binding";
import { unsupportedObligation } from "./unsupported-obligation";
import { unsupportedYaml } from "./unsupported-yaml";
import { unusableFile } from "./unusable-file";
import { unusedSuppression } from "./unused-suppression";
import { visibilityShortcut } from "./visibility-shortcut";
import { weakenedLabel } from "./weakened-label";
import { wrongRevision } from "./wrong-revision";
import { wrongType } from "./wrong-type";

export const RULES: readonly Rule[] = [
  absentHints,
  clientLimit,
  conflictingActionMetadata,
  contradictoryHints,
  danglingRef,
  danglingTrigger,
  delegationCycle,
  digestMismatch,
  driftedPin,
  duplicateKey,
  duplicateName,
  emptyAllowList,
  excessiveDepth,
  failedExpectation,
  falseNonDestructive,
  falseReadOnly,
  hiddenText,
  ignoredMergeKey,
  invalidArguments,
  invalidCost,
  invalidHeader,
  invalidMetaKey,
  invalidName,
  invalidPathMap,
  invalidPattern,
  invalidSchema,
  invalidUndo,
  invalidValue,
  labelContradictsRecord,
  literalStar,
  lossyCanonicalization,
  malformedDigest,
  misplacedField,
  misplacedLabel,
  missingField,
  missingFile,
  misspeltCanonicalization,
  misspeltKey,
  misspeltNamespace,
  misspeltValue,
  nonconformingResult,
  obsoleteActionField,
  obsoleteConstraints,
  obsoleteHint,
  obsoleteLabel,
  overwrittenSchema,
  readersOnWire,
  replacedDefault,
  runawayGlob,
  selfTaintingTool,
  shadowedEntry,
  snapshotMismatch,
  strandedDelegate,
  syntaxError,
  uncompilableSchema,
  uncoveredRecipient,
  undecidableSchema,
  undeclaredDataClass,
  undefinedRequired,
  unknownAgent,
  unknownArgument,
  unknownClass,
  unknownKey,
  unknownRule,
  unknownTool,
  unmatchedPattern,
  unprivilegedBinding,
  unsupportedObligation,
  unsupportedYaml,
  unusableFile,
  unusedSuppression,
  visibilityShortcut,
  weakenedLabel,
  wrongRevision,
  wrongType,
];
