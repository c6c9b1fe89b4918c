import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { program } from "./programs.ts";

/** Writes `<name>.crt` and `<name>.key`: a certificate for the given names that is its own authority. */
export function selfSigned(folder: string, name: string, altNames = "IP:127.0.0.1") {
  const [certPath, keyPath] = [join(folder, `${name}.crt`), join(folder, `${name}.key`)];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2".split(" ");
  const subject = ["-subj", `/CN=${name}`, "-addext", `subjectAltName=${altNames}`];
  execFileSync(program("openssl"), [...request, ...subject, "-out", certPath, "-keyout", keyPath], { stdio: "pipe" });
  return { certPath, keyPath, cert: readFileSync(certPath, "utf8"), key: readFileSync(keyPath, "utf8") };
}
