import { useUploadLimit } from "../../api/queries";
import { ChooseFiles, useDrop } from "../../parts/Files";
import { Page, WithDocuments } from "../../parts/Page";
import { Documents } from "./Documents";
import { addFiles, fetchFilings } from "./jobs";
import "./Library.css";
import { Progress } from "./Progress";

const FORMS = ["10-K", "10-Q", "8-K", "20-F", "40-F", "6-K"];

export function Library() {
  const limit = useUploadLimit();
  const add = (files: File[]) => addFiles(files, limit);
  return (
    <Page title="Library" lead="The filings that answers and checks rest on.">
      <div className="intake">
        <section className="card drop" {...useDrop(add)}>
          <h2>Drop filings here</h2>
          <p className="quiet">PDF, HTML, Word, text or spreadsheets, of up to {limit / 1e6} MB each.</p>
          <ChooseFiles take={add} multiple>
            Choose files
          </ChooseFiles>
        </section>
        <Fetch />
      </div>
      <Progress />
      <WithDocuments>{(documents) => <Documents documents={documents} />}</WithDocuments>
    </Page>
  );
}

const Fetch = () => (
  <form
    className="card stack"
    onSubmit={(event) => {
      event.preventDefault();
      const field = (name: string) => String(new FormData(event.currentTarget).get(name)).trim();
      fetchFilings({ company: field("company"), form: field("form"), last: Number(field("last")) });
    }}
  >
    <div>
      <h2>Fetch from EDGAR</h2>
      <p className="quiet">A company's latest filings, straight from the SEC.</p>
    </div>
    <div className="row fields">
      <label className="field grow">
        Ticker or name
        <input name="company" required autoComplete="off" spellCheck={false} />
      </label>
      <label className="field">
        Form
        <select name="form">
          {FORMS.map((form) => (
            <option key={form}>{form}</option>
          ))}
        </select>
      </label>
      <label className="field">
        Last
        <input name="last" type="number" required min={1} max={40} defaultValue={1} />
      </label>
      <button type="submit" className="button primary">
        Fetch
      </button>
    </div>
  </form>
);
