import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { queries } from "./api/queries.ts";
import { Gate } from "./shell/gate.tsx";
import "@fontsource-variable/inter/wght.css";
import "./styles/index.css";

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queries}>
    <Gate />
  </QueryClientProvider>,
);
