const CHUNKED_END = "0\r\n\r\n";

/** A header's value, from a message head. Names in lower case are found without a copy of the head. */
export function header(head, name) {
  const marker = `\r\n${name}:`;
  let start = head.indexOf(marker);
  if (start < 0) start = head.toLowerCase().indexOf(marker);
  if (start < 0) return undefined;
  start += marker.length;
  return head.slice(start, head.indexOf("\r", start)).trim();
}

/**
 * Cuts a stream of HTTP/1.1 requests or responses into messages, at a fraction of node:http's cost.
 * Returns the function to feed with chunks, whose memory the caller may reuse. A chunked body keeps its framing.
 */
export function messageReader(onMessage) {
  let held = [];
  let heldBytes = 0;
  let neededBytes = 0;
  return (chunk) => {
    let bytes = chunk;
    if (heldBytes > 0) {
      heldBytes += chunk.length;
      if (heldBytes < neededBytes) return void held.push(Buffer.from(chunk));
      bytes = Buffer.concat([...held, chunk]);
      held = [];
      heldBytes = 0;
    }
    for (let start = 0; start < bytes.length; ) {
      const blankLine = bytes.indexOf("\r\n\r\n", start, "latin1");
      const head = blankLine < 0 ? undefined : bytes.latin1Slice(start, blankLine + 2);
      const end = head === undefined ? -1 : bodyEnd(head, bytes, blankLine + 4);
      if (end < 0 || end > bytes.length) {
        held = [Buffer.from(bytes.subarray(start))];
        heldBytes = bytes.length - start;
        neededBytes = end - start;
        return;
      }
      onMessage(head, bytes.subarray(blankLine + 4, end));
      start = end;
    }
  };
}

/** Where the body ends, or -1 if that can't be told yet. */
function bodyEnd(head, bytes, bodyStart) {
  const length = header(head, "content-length");
  if (length !== undefined) return bodyStart + Number(length);
  if (header(head, "transfer-encoding") === undefined) return bodyStart;
  const last = bytes.indexOf(`\r\n${CHUNKED_END}`, bodyStart - 2, "latin1");
  return last < 0 ? -1 : last + 2 + CHUNKED_END.length;
}
