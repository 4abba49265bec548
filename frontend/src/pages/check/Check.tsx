import { api, body, upload } from "../../api/client";
import { useUploadLimit } from "../../api/queries";
import type { Draft, Entry, Verdict } from "../../api/types";
import { useAction } from "../../lib/useAction";
import { useKept } from "../../lib/useKept";
import { ChooseFiles, useDrop } from "../../parts/Files";
import { Loading, Problem, Spinner } from "../../parts/Notice";
import { Page, WithDocuments } from "../../parts/Page";
import { Scope, useScope } from "../../parts/Scope";
import "./Check.css";
import { Result } from "./Result";

export const Check = () => (
  <Page title="Check" lead="Tie out a memo, a note or a chatbot's answer against the filings, claim by claim.">
    <WithDocuments>{(documents) => <Checker documents={documents} />}</WithDocuments>
  </Page>
);

function Checker({ documents }: { documents: Entry[] }) {
  const [text, setText] = useKept("draft", "");
  const [question, setQuestion] = useKept("draft's question", "");
  const [scope, setScope] = useScope(documents);
  const [checked, setChecked] = useKept<{ text: string; verdict: Verdict } | null>("verdict", null);
  const limit = useUploadLimit();

  const check = useAction(async () => {
    const line = { answer: text, question: question.trim() || null, documents: scope };
    setChecked({ text, verdict: await body(api.POST("/check", { body: line })) });
  });
  const read = useAction(async ([file]: File[]) => {
    if (file) setText((await upload<Draft>("/app/drafts", file, limit)).text);
  });
  const drop = useDrop(read.run);

  if (checked) return <Result {...checked} onEdit={() => setChecked(null)} />;
  return (
    <form
      className="card stack"
      {...drop}
      onSubmit={(event) => {
        event.preventDefault();
        check.run();
      }}
    >
      <label className="field">
        Draft
        <textarea
          className="draft"
          required
          placeholder="Paste the text here, or drop a Word, PDF, Markdown or text file."
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </label>
      <label className="field">
        The question that it answers, if any
        <input value={question} onChange={(event) => setQuestion(event.target.value)} />
      </label>
      <Problem error={read.error} />
      <Problem error={check.error} />
      {read.busy && <Loading>Reading the file</Loading>}
      <div className="row apart">
        <div className="row">
          <Scope documents={documents} chosen={scope} onChange={setScope} className="upward" />
          <ChooseFiles take={read.run}>Upload a draft</ChooseFiles>
        </div>
        <button type="submit" className="button primary">
          {check.busy && <Spinner />} Check the draft
        </button>
      </div>
    </form>
  );
}
