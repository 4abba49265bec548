import { useState } from "react";
import { api, body, Refusal } from "./api/client";
import { useAction } from "./lib/useAction";
import { Problem } from "./parts/Notice";

export function SignIn({ onEntered }: { onEntered: () => Promise<unknown> }) {
  const [token, setToken] = useState("");
  const enter = useAction(async () => {
    const headers = { Authorization: `Bearer ${token.trim().replace(/[^!-~]/g, "?")}` }; // a header is ASCII
    await body(api.POST("/app/access", { headers })).catch((error) => {
      throw error instanceof Refusal && error.status === 401 ? new Error("That is not this server's token.") : error;
    });
    await onEntered();
  });

  return (
    <main className="gate">
      <form
        className="card stack"
        onSubmit={(event) => {
          event.preventDefault();
          enter.run();
        }}
      >
        <h1 className="brand">
          <img src="/favicon.svg" alt="" /> tieout
        </h1>
        <p className="quiet">This server needs its token, which whoever started it set as TIEOUT_TOKEN.</p>
        <label className="field">
          Token
          <input
            type="password"
            autoComplete="current-password"
            required
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
        </label>
        <Problem error={enter.error} />
        <button type="submit" className="button primary">
          Sign in
        </button>
      </form>
    </main>
  );
}
