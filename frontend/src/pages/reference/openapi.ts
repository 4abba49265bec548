/** The part of OpenAPI that the server uses. */

export interface Schema {
  $ref?: string;
  type?: string;
  format?: string;
  description?: string;
  anyOf?: Schema[];
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  examples?: unknown[];
}

type Content = { content?: Record<string, { schema: Schema }> };

export interface Operation {
  description: string;
  parameters?: { name: string; in: string; required?: boolean; schema: Schema }[];
  requestBody?: Content;
  responses: Record<string, Content>;
}

export interface Description {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

const nameOf = (schema?: Schema) => schema?.$ref?.split("/").at(-1);

export function typeOf(schema: Schema): string {
  if (schema.anyOf) return [...new Set(schema.anyOf.map(typeOf))].join(" | ");
  if (schema.enum) return schema.enum.map((each) => JSON.stringify(each)).join(" | ");
  if (schema.items) return `${typeOf(schema.items)}[]`;
  return nameOf(schema) ?? (schema.format === "date" ? "date" : (schema.type ?? "any"));
}

/** The named shapes that a schema holds at any depth, outermost first. */
export function shapesIn(schema: Schema | undefined, shapes: Record<string, Schema>): [string, Schema][] {
  const found = new Map<string, Schema>();
  const waiting = schema ? [schema] : [];
  for (const each of waiting) {
    const name = nameOf(each);
    const shape = name && !found.has(name) && shapes[name];
    if (shape) found.set(name, shape);
    const inner = shape || each;
    waiting.push(
      ...(inner.anyOf ?? []),
      ...Object.values(inner.properties ?? {}),
      ...(inner.items ? [inner.items] : []),
    );
  }
  return [...found];
}

export function curlFor(method: string, path: string, operation: Operation, shapes: Record<string, Schema>): string {
  const { parameters = [], requestBody } = operation;
  const query = parameters
    .filter((each) => each.required && each.in === "query")
    .map(({ name }) => `${name}=${name.toUpperCase()}`);
  const address = path.replace("{suffix}", "xlsx").replace("{name}", "NAME") + (query.length ? `?${query}` : "");
  const command = `curl ${method === "delete" ? "-X DELETE " : ""}'${location.origin}${address}'`;
  const json = requestBody?.content?.["application/json"]?.schema;
  if (!json) return requestBody ? `${command} -F file=@report.pdf` : command;
  const fields = Object.entries(shapes[nameOf(json) ?? ""]?.properties ?? {});
  const example = Object.fromEntries(fields.map(([name, field]) => [name, field.examples?.[0]]));
  return `${command} --json '${JSON.stringify(example)}'${path.includes("{suffix}") ? " -O" : ""}`;
}
