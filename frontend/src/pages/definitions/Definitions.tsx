import { Pencil } from "lucide-react";
import { useRef, useState } from "react";
import { api, body } from "../../api/client";
import { useDefinitions } from "../../api/queries";
import type { Definition } from "../../api/types";
import { capital, holds } from "../../lib/format";
import { useAction } from "../../lib/useAction";
import { Filter, Grid } from "../../parts/List";
import { Problem } from "../../parts/Notice";
import { Page } from "../../parts/Page";
import { Remove } from "../../parts/Remove";
import { usePaged } from "../../parts/usePaged";
import "./Definitions.css";

export function Definitions() {
  const { data = [], error, mutate } = useDefinitions();
  const [name, setName] = useState("");
  const [formula, setFormula] = useState("");
  const formulaField = useRef<HTMLInputElement>(null);
  const house = data.filter(({ kind }) => kind === "house");

  const save = useAction(async () => {
    await body(api.POST("/definitions", { body: { name, formula } }));
    setName("");
    setFormula("");
    await mutate();
  });

  async function remove(name: string) {
    await body(api.DELETE("/definitions/{name}", { params: { path: { name } } }));
    await mutate();
  }

  function write(text: string) {
    setFormula(text);
    formulaField.current?.focus();
  }

  return (
    <Page title="Definitions" lead="Your own metrics. Answers, tables and checks use them, and say so.">
      <form
        className="card stack"
        onSubmit={(event) => {
          event.preventDefault();
          save.run();
        }}
      >
        <div className="row fields">
          <label className="field grow">
            Name
            <input required placeholder="net cash" value={name} onChange={(event) => setName(event.target.value)} />
          </label>
          <label className="field formula">
            Formula
            <input
              required
              ref={formulaField}
              placeholder="cash - total_debt"
              spellCheck={false}
              autoCapitalize="off"
              value={formula}
              onChange={(event) => setFormula(event.target.value)}
            />
          </label>
          <button type="submit" className="button primary">
            Save the definition
          </button>
        </div>
        <Problem error={save.error ?? error} />
      </form>
      <section className="card flush" aria-live="polite">
        <h2 className="bar">House definitions</h2>
        {house.length ? (
          <Grid columns={{ Name: "", Formula: "", Actions: "unseen" }}>
            {house.map((each) => (
              <tr key={each.symbol}>
                <th scope="row">
                  {each.name} {each.replaces && <small>Replaces the built-in {each.replaces}</small>}
                </th>
                <td>
                  <code>{each.formula}</code>
                </td>
                <td className="number">
                  <button
                    type="button"
                    className="icon"
                    aria-label={`Edit ${each.name}`}
                    onClick={() => {
                      setName(each.name);
                      write(each.formula ?? "");
                    }}
                  >
                    <Pencil />
                  </button>
                  <Remove
                    name={each.name}
                    consequence={
                      each.replaces ? "The built-in definition applies again." : "It can no longer be asked for."
                    }
                    remove={() => remove(each.name)}
                  />
                </td>
              </tr>
            ))}
          </Grid>
        ) : (
          <p className="bar quiet">None yet. One that takes a built-in metric's name replaces that metric.</p>
        )}
      </section>
      <BuiltIn
        names={data.filter(({ kind }) => kind !== "house")}
        onChoose={(symbol) => write(`${formula.trimEnd()} ${symbol}`.trimStart())}
      />
    </Page>
  );
}

function BuiltIn({ names, onChoose }: { names: Definition[]; onChoose: (symbol: string) => void }) {
  const [words, setWords] = useState("");
  const found = names.filter(({ name, symbol }) => holds(`${name} ${symbol}`, words));
  const { rows, footer } = usePaged(found, "name", words);
  return (
    <section className="built-in card flush">
      <div className="bar row apart">
        <div>
          <h2>Built-in lines and metrics</h2>
          <small>Choose one to add it to the formula.</small>
        </div>
        <Filter of="names" words={words} onChange={setWords} />
      </div>
      <Grid columns={{ Name: "", "In formulas": "", "How it is found": "roomy" }}>
        {rows.map(({ name, symbol, formula }) => (
          <tr key={symbol}>
            <th scope="row">{capital(name)}</th>
            <td>
              <button type="button" className="chip" onClick={() => onChoose(symbol)}>
                <code>{symbol}</code>
              </button>
            </td>
            <td className="roomy quiet">{formula ? <code>{formula}</code> : "Read from the filing"}</td>
          </tr>
        ))}
      </Grid>
      {footer}
    </section>
  );
}
