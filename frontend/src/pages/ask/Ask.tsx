import { Clock, Plus } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import useSWR, { mutate } from "swr";
import { api, body } from "../../api/client";
import { useConversations, useDocuments } from "../../api/queries";
import type { Entry, Exchange } from "../../api/types";
import { go, linkTo } from "../../lib/route";
import { useAction } from "../../lib/useAction";
import { Menu } from "../../parts/Menu";
import { Loading, Problem } from "../../parts/Notice";
import { WithDocuments } from "../../parts/Page";
import { Remove } from "../../parts/Remove";
import { present, useScope } from "../../parts/Scope";
import { AnswerCard } from "./AnswerCard";
import "./Ask.css";
import { Composer } from "./Composer";
import { History } from "./History";
import { Opening } from "./Opening";

export function Ask({ item: conversation }: { item?: string }) {
  const documents = useDocuments().data ?? [];
  const [typed, setTyped] = useState("");
  const [pending, setPending] = useState<{ question: string; conversation?: string }>();
  const thread = useSWR(conversation ? ["conversation", conversation] : null, ([, conversation]) =>
    body(api.GET("/app/conversations/{conversation}", { params: { path: { conversation } } })),
  );
  const exchanges = thread.data ?? [];
  const [scope, setScope] = useThreadScope(documents, exchanges.at(-1));

  const ask = useAction(async (question: string) => {
    const address = location.hash;
    setPending({ question, conversation });
    setTyped("");
    try {
      const exchange = await body(
        api.POST("/app/conversations", { body: { question, conversation, documents: scope } }),
      );
      // It is then read again: another tab may have added turns, and an export goes by a turn's number.
      await mutate<Exchange[]>(["conversation", exchange.conversation], [...exchanges, exchange]);
      if (location.hash === address) go("ask", exchange.conversation);
      void mutate("conversations");
    } catch (error) {
      setTyped((since) => since || question);
      throw error;
    } finally {
      setPending(undefined);
    }
  });

  const waiting = pending?.conversation === conversation ? pending : undefined;
  const turns = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: these are what change the last turn
  useEffect(() => {
    turns.current?.lastElementChild?.scrollIntoView({ block: "start" });
  }, [conversation, exchanges.length, waiting]);

  return (
    <div className="ask">
      <title>Ask · tieout</title>
      <Heading conversation={conversation} title={exchanges[0]?.question} />
      <div className="thread">
        {!conversation && !waiting && (
          <WithDocuments>
            {(all) => (
              <Opening documents={all.filter(({ name }) => !scope.length || scope.includes(name))} ask={ask.run} />
            )}
          </WithDocuments>
        )}
        <Problem error={thread.error} />
        <div className="turns" role="log" aria-label="Conversation" ref={turns}>
          {exchanges.map((exchange, position) => (
            <article key={`${conversation} ${position}`}>
              <h2>{exchange.question}</h2>
              {exchange.documents.length > 0 && <small>In {exchange.documents.join(", ")}</small>}
              <AnswerCard exchange={exchange} number={position + 1} />
            </article>
          ))}
          {waiting && (
            <article>
              <h2>{waiting.question}</h2>
              <div className="card">
                <Loading>Reading the filings</Loading>
              </div>
            </article>
          )}
        </div>
      </div>
      {documents.length > 0 && !thread.isLoading && (
        <Composer
          typed={typed}
          onType={setTyped}
          isFollowUp={Boolean(conversation)}
          action={ask}
          scope={{ documents, chosen: scope, onChange: setScope }}
        />
      )}
    </div>
  );
}

/** A follow-up keeps to the filings of the turn before it, even one that was removed, until the user chooses others. */
function useThreadScope(documents: Entry[], last?: Exchange) {
  const [usual, setUsual] = useScope(documents);
  const [chosen, setChosen] = useState<Record<string, string[]>>({});
  if (!last) return [usual, setUsual] as const;
  const choose = (names: string[]) => setChosen({ ...chosen, [last.conversation]: present(names, documents) });
  return [chosen[last.conversation] ?? last.documents, choose] as const;
}

function Heading({ conversation, title }: { conversation?: string; title?: string }) {
  const { data: conversations } = useConversations();

  async function forget(conversation: string) {
    await body(api.DELETE("/app/conversations/{conversation}", { params: { path: { conversation } } }));
    go("ask");
    void mutate(["conversation", conversation], undefined, false);
    void mutate("conversations");
  }

  const earlier = (
    <>
      <Clock /> <span className="unseen">Earlier conversations</span>
    </>
  );
  return (
    <header>
      <h1 className="clipped">{title ?? "Ask"}</h1>
      {Boolean(conversations?.length) && (
        <Menu label={earlier} className="leftward">
          <History current={conversation} />
        </Menu>
      )}
      {conversation && (
        <>
          <a className="button small" href={linkTo("ask")}>
            <Plus /> New <span className="unseen">conversation</span>
          </a>
          <Remove
            name="this conversation"
            consequence="Its questions and answers are deleted. The filings stay."
            remove={() => forget(conversation)}
          />
        </>
      )}
    </header>
  );
}
