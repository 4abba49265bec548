import type { components } from "./schema";

type Schemas = components["schemas"];

export type Added = Schemas["Added"];
export type Answer = Schemas["AnswerReply"];
export type Citation = Schemas["Citation"];
export type Claim = Schemas["Claim"];
export type Definition = Schemas["Definition"];
export type Draft = Schemas["Draft"];
export type Entry = Schemas["Entry"];
export type Exchange = Schemas["Exchange"];
export type Fact = Schemas["Fact"];
export type FetchRequest = Schemas["FetchRequest"];
export type Point = Schemas["Point"];
export type Reliability = Schemas["Reliability"];
export type Source = Schemas["Source"];
export type TableBlock = Schemas["TableBlock"];
export type TableRequest = Schemas["TableRequest"];
export type Tie = Schemas["Tie"];
export type Verdict = Schemas["VerdictReply"];
