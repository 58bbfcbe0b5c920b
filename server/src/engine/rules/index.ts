import type { Rule } from "../lint/rule";
import { conflictingActionMetadata } from "./conflicting-action-metadata";
import { digestMismatch } from "./digest-mismatch";
import { duplicateKey } from "./duplicate-key";
import { failedExpectation } from "./failed-expectation";
import { invalidArguments } from "./invalid-arguments";
import { invalidCost } from "./invalid-cost";
import { invalidUndo } from "./invalid-undo";
import { invalidValue } from "./invalid-value";
import { labelContradictsRecord } from "./label-contradicts-record";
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
import { obsoleteLabel } from "./obsolete-label";
import { readersOnWire } from "./readers-on-wire";
import { shadowedEntry } from "./shadowed-entry";
import { syntaxError } from "./syntax-error";
import { uncoveredRecipient } from "./uncovered-recipient";
import { unknownArgument } from "./unknown-argument";
import { unknownKey } from "./unknown-key";
import { unknownTool } from "./unknown-tool";
import { unmatchedPattern } from "./unmatched-pattern";
import { unusableFile } from "./unusable-file";
import { visibilityShortcut } from "./visibility-shortcut";
import { weakenedLabel } from "./weakened-label";
import { wrongType } from "./wrong-type";

export const RULES: readonly Rule[] = [
  conflictingActionMetadata,
  digestMismatch,
  duplicateKey,
  failedExpectation,
  invalidArguments,
  invalidCost,
  invalidUndo,
  invalidValue,
  labelContradictsRecord,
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
  obsoleteLabel,
  readersOnWire,
  shadowedEntry,
  syntaxError,
  uncoveredRecipient,
  unknownArgument,
  unknownKey,
  unknownTool,
  unmatchedPattern,
  unusableFile,
  visibilityShortcut,
  weakenedLabel,
  wrongType,
];
