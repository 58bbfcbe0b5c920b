import { createContext } from "preact";
import type { Link } from "../../server/src/engine/analysis/preview/model";
import type { WhatIf } from "../../server/src/engine/analysis/what-if/model";

/** What the page around the preview can do for it. */
export interface Host {
  links: Link[];
  /** Absent where there is no editor to open a line in. */
  open?: (link: number) => void;
  /**
   * Selects a step. That also moves the editor's cursor, unless Play came to the step, since the user may be typing.
   */
  select: (step: number, how?: { byPlay?: boolean }) => void;
  /** Absent where nothing can be simulated again. */
  whatIfs?: {
    active: readonly WhatIf[];
    irreversible: readonly WhatIf[];
    set: (whatIfs: WhatIf[]) => void;
    save: () => void;
  };
}

export const HostContext = createContext<Host>({ links: [], select: () => undefined });
