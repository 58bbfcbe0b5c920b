/** Begins a comment that suppresses findings. */
export const IGNORE_DIRECTIVE = "labelwright-ignore";
