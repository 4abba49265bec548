import { useConversations } from "../../api/queries";
import { linkTo } from "../../lib/route";

export function History({ current }: { current?: string }) {
  const { data } = useConversations();
  if (!data?.length) return null;
  return (
    <section className="history">
      <h2>Conversations</h2>
      {data.map(({ id, title }) => (
        <a
          key={id}
          className="clipped"
          href={linkTo("ask", id)}
          title={title}
          aria-current={id === current || undefined}
        >
          {title}
        </a>
      ))}
    </section>
  );
}
