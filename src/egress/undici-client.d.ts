// undici's entry point loads fetch, WebSocket and caches, and replaces the host application's global dispatcher.
declare module "undici/lib/dispatcher/client.js" {
  import { Client } from "undici";
  export default Client;
}
