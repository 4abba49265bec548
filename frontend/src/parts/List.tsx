/** What the lists of documents, names, facts and ties have in common. */

import type { ReactNode } from "react";

interface FilterProps {
  of: string;
  hint?: string;
  words: string;
  onChange: (words: string) => void;
}

export const Filter = ({ of, hint = "Filter", words, onChange }: FilterProps) => (
  <input
    type="search"
    aria-label={`Filter the ${of}`}
    placeholder={hint}
    value={words}
    onChange={(event) => onChange(event.target.value)}
  />
);

/** `columns` has each heading with its classes. One that is `unseen` is for screen readers alone. */
export const Grid = ({ columns, children }: { columns: Record<string, string>; children: ReactNode }) => (
  <div className="grid">
    <table>
      <thead>
        <tr>
          {Object.entries(columns).map(([heading, look]) =>
            look === "unseen" ? (
              <th key={heading}>
                <span className={look}>{heading}</span>
              </th>
            ) : (
              <th key={heading} className={look}>
                {heading}
              </th>
            ),
          )}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  </div>
);
