import { createContext, use } from "react";
import type { Citation } from "../api/types";

/** A fact or sentence, by its id, with whatever else is known of it. */
export type Lead = Pick<Citation, "id"> & Partial<Citation>;

/** The sources of one result, to step through in the viewer. `caption` says what was made of them. */
export interface Trail {
  leads: Lead[];
  at: number;
  caption?: string[];
}

export const TrailContext = createContext<{ shown?: string; open: (trail: Trail) => void }>({ open: () => {} });

export const useTrail = () => use(TrailContext);
