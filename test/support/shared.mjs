import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** Third-party samples, which may be checked out beside the project. Tests that read them are skipped without them. */
export const SHARED = fileURLToPath(new URL("../../../shared/", import.meta.url));
export const hasShared = existsSync(`${SHARED}corpus`);
