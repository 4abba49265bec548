import { MessageSquare } from "lucide-react";
import { useState } from "react";
import { mutate } from "swr";
import { api, body } from "../../api/client";
import type { Entry } from "../../api/types";
import { count, day, describe, holds } from "../../lib/format";
import { linkTo } from "../../lib/route";
import { Filter, Grid } from "../../parts/List";
import { Remove } from "../../parts/Remove";
import { keepScope } from "../../parts/Scope";
import { usePaged } from "../../parts/usePaged";

async function remove(name: string) {
  await body(api.DELETE("/documents/{name}", { params: { path: { name } } }));
  await mutate("documents");
}

export function Documents({ documents }: { documents: Entry[] }) {
  const [words, setWords] = useState("");
  const found = documents.filter((entry) => holds(`${entry.name} ${describe(entry)} ${entry.profile.ticker}`, words));
  const { rows, footer } = usePaged(found, "document", words);
  return (
    <section className="documents card flush">
      <div className="bar row apart">
        <h2>Documents</h2>
        <Filter of="documents" words={words} onChange={setWords} />
      </div>
      <Grid
        columns={{
          Document: "",
          Form: "",
          "Period end": "roomy",
          Pages: "number roomy",
          Facts: "number roomy",
          Actions: "unseen",
        }}
      >
        {rows.map(({ name, profile, pages, facts, notices }) => (
          <tr key={name}>
            <th scope="row">
              <a href={linkTo("ledger", name)}>{name}</a>
              <small>
                {profile.company} {profile.ticker && `(${profile.ticker})`}
              </small>
              {notices.map((notice) => (
                <small className="unsure notice" key={notice}>
                  {notice}
                </small>
              ))}
            </th>
            <td>{profile.form && <span className="tag">{profile.form}</span>}</td>
            <td className="roomy">{profile.period_end && day(profile.period_end)}</td>
            <td className="number roomy">{pages}</td>
            <td className="number roomy">{count(facts)}</td>
            <td className="number">
              <a
                className="icon"
                href={linkTo("ask")}
                aria-label={`Ask about ${name}`}
                title="Ask about it"
                onClick={() => keepScope([name])}
              >
                <MessageSquare />
              </a>
              <Remove
                name={name}
                consequence="Earlier answers stay, but their figures will no longer open in it."
                remove={() => remove(name)}
              />
            </td>
          </tr>
        ))}
      </Grid>
      {footer}
    </section>
  );
}
