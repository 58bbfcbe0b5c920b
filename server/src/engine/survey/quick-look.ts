/** False only for text that cannot be ours, so that most of a workspace is never parsed. */
export function mayBeOurs(text: string): boolean {
  return /labelw|wright|input_?schema|Hint\b|Metadata\b|modelcontext|\bifc\b|_meta\b|\btools\b|\barguments\b|\bcontent\b|resource_kind|container_visibility/i.test(
    text,
  );
}
