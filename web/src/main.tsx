import "@fontsource-variable/inter/wght.css";
import "./styles/index.css";
import "./shell/shell.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { session } from "./session/session";
import { App } from "./shell/App";
import { ignoreRepeatedClicks } from "./ui/repeatedClicks";

ignoreRepeatedClicks(document);
void session.start();
createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
