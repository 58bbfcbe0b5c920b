/** Something reached the model that the guard has not seen. */
export type Gap = "unseen start" | "lost result";

export interface GapAtStep {
  step: number;
  gap: Gap;
}

export const GAP_SENTENCES: Record<Gap, string> = {
  "unseen start": "The guard did not see this conversation start, so what came before counts as untrusted and private.",
  "lost result": "The guard could not record a result, so that counts as untrusted and private.",
};
