import { mutate } from "swr";
import { api, body } from "../../api/client";
import { linkTo, useRoute } from "../../lib/route";
import { useAction } from "../../lib/useAction";
import { Problem, Spinner } from "../../parts/Notice";
import "./Library.css";

/** What every page shows while the library is empty. */
export function Welcome() {
  const { page } = useRoute();
  const demo = useAction(async () => {
    const failed = (await body(api.POST("/app/demo"))).find((outcome) => outcome.error);
    if (failed?.error) throw new Error(failed.error);
    await mutate("documents");
  });
  return (
    <section className="welcome card">
      <img src="/favicon.svg" alt="" />
      <h2>Your library is empty</h2>
      <p className="quiet">
        Add a company's filings, or look around first with the annual and quarterly reports of Tarnwick Pumps, a
        fictional company.
      </p>
      <div className="row">
        <button type="button" className="button primary" onClick={() => demo.run()}>
          {demo.busy && <Spinner />} Load the demo
        </button>
        {page !== "library" && (
          <a className="button" href={linkTo("library")}>
            Add filings
          </a>
        )}
      </div>
      <Problem error={demo.error} />
    </section>
  );
}
