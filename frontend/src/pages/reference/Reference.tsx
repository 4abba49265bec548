/** The server's OpenAPI description as a page. The usual viewers are large, or load their scripts from other hosts. */

import { ChevronDown } from "lucide-react";
import useSWRImmutable from "swr/immutable";
import { Refusal } from "../../api/client";
import { Loading, Problem, Worded } from "../../parts/Notice";
import { Page } from "../../parts/Page";
import { curlFor, type Description, type Operation, type Schema, shapesIn, typeOf } from "./openapi";
import "./Reference.css";

async function load(url: string): Promise<Description> {
  const response = await fetch(url);
  if (!response.ok) throw new Refusal(response.status);
  return response.json();
}

export function Reference() {
  const { data, error } = useSWRImmutable("/openapi.json", load);
  const lead = (
    <>
      Numbers are decimal strings in base units, and an error is <code>{'{"detail": "its cause"}'}</code>. If the server
      has a token, send <code>Authorization: Bearer TOKEN</code>. For client generators, there is{" "}
      <a href="/openapi.json">openapi.json</a>.
    </>
  );
  return (
    <Page title="HTTP API" lead={lead}>
      {data ? (
        <div className="reference card flush">
          {Object.entries(data.paths).flatMap(([path, operations]) =>
            Object.entries(operations).map(([method, operation]) => (
              <Route key={method + path} {...{ method, path, operation }} shapes={data.components.schemas} />
            )),
          )}
        </div>
      ) : error ? (
        <Problem error={error} />
      ) : (
        <Loading>Loading</Loading>
      )}
    </Page>
  );
}

interface Props {
  method: string;
  path: string;
  operation: Operation;
  shapes: Record<string, Schema>;
}

function Route({ method, path, operation, shapes }: Props) {
  const { parameters = [], requestBody, responses } = operation;
  const sent = Object.values(requestBody?.content ?? {})[0]?.schema;
  const returned = responses["200"]?.content?.["application/json"]?.schema;
  const inAddress: Schema = {
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  };
  return (
    <details>
      <summary>
        <span className={`tag ${{ get: "good", delete: "bad" }[method] ?? "unsure"}`}>{method.toUpperCase()}</span>
        <code>{path}</code>
        <span className="quiet">
          <Worded text={operation.description} />
        </span>
        <ChevronDown />
      </summary>
      <div className="stack">
        <pre>{curlFor(method, path, operation, shapes)}</pre>
        {parameters.length > 0 && <Fields title="Parameters" shape={inAddress} />}
        {shapesIn(sent, shapes).map(([name, shape], position) => (
          <Fields key={name} title={position ? name : "Body"} shape={shape} />
        ))}
        <p>
          Returns {returned ? <code>{typeOf(returned)}</code> : "204" in responses ? "nothing, with 204" : "a file"}.
        </p>
        {shapesIn(returned, shapes).map(([name, shape]) => (
          <Fields key={name} title={name} shape={shape} />
        ))}
      </div>
    </details>
  );
}

const Fields = ({ title, shape }: { title: string; shape: Schema }) => (
  <section>
    <h2>{title}</h2>
    <small>
      <Worded text={shape.description ?? ""} />
    </small>
    <dl>
      {Object.entries(shape.properties ?? {}).map(([name, field]) => (
        <div key={name}>
          <dt>
            <code>{name}</code> {!shape.required?.includes(name) && <small>optional</small>}
          </dt>
          <dd>
            <code>{typeOf(field)}</code> <small>{field.description}</small>
          </dd>
        </div>
      ))}
    </dl>
  </section>
);
