import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { SWRConfig } from "swr";
import "./base.css";
import "./controls.css";
import { App } from "./App";
import { Refusal } from "./api/client";

const loading = {
  errorRetryInterval: 1000,
  shouldRetryOnError: (error: Error) => error instanceof Refusal && error.mayPass,
};

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <SWRConfig value={loading}>
      <App />
    </SWRConfig>
  </StrictMode>,
);
