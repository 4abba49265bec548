import { CircleCheck, CircleHelp, CircleX } from "lucide-react";

/** How each status of a claim is shown, the gravest first. */
export const STATUSES = {
  wrong: { word: "Wrong", tone: "bad", Icon: CircleX },
  unsupported: { word: "Unsupported", tone: "unsure", Icon: CircleHelp },
  supported: { word: "Supported", tone: "good", Icon: CircleCheck },
};
