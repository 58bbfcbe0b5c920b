/** One change to simulate without editing a file. */
export type WhatIf = StepWhatIf | ServerWhatIf | ResourceWhatIf;

/** Steps count from 1. */
export type StepWhatIf =
  | { type: "skip"; step: number }
  | { type: "answer"; step: number; approve: boolean }
  | { type: "result"; step: number; trusted: boolean };

export type ServerWhatIf = { type: "disbelieve"; server: string };

export type ResourceWhatIf =
  | { type: "visibility"; resource: string; public: boolean }
  | { type: "unreachable"; resource: string }
  | { type: "reader"; resource: string; reader: string; reads: boolean };

export function isAboutStep(whatIf: WhatIf): whatIf is StepWhatIf {
  return whatIf.type === "skip" || whatIf.type === "answer" || whatIf.type === "result";
}

export function isAboutResource(whatIf: WhatIf): whatIf is ResourceWhatIf {
  return whatIf.type === "visibility" || whatIf.type === "unreachable" || whatIf.type === "reader";
}
