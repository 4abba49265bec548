import type { Claim } from "../../api/types";

export interface Piece {
  text: string;
  claim?: Claim;
  isLast: boolean; // of its claim's pieces
}

/** A text cut where its claims start and end. Where one claim lies inside another, the inner one shows. */
export function piecesOf(text: string, claims: Claim[]): Piece[] {
  const letters = [...text]; // the offsets count code points, not UTF-16 units
  const cuts = [...new Set([0, letters.length, ...claims.flatMap(({ start, end }) => [start, end])])];
  cuts.sort((a, b) => a - b);
  const narrowest = claims.toSorted((a, b) => a.end - a.start - (b.end - b.start));
  const pieces = cuts.slice(1).map((end, position) => {
    const start = cuts[position] as number;
    return {
      text: letters.slice(start, end).join(""),
      claim: narrowest.find((claim) => claim.start <= start && end <= claim.end),
    };
  });
  const lasts = new Map(pieces.map((piece) => [piece.claim, piece]));
  return pieces.map((piece) => ({ ...piece, isLast: lasts.get(piece.claim) === piece }));
}
