// Drives `chaperone mcp` with the TypeScript SDK. It takes a Command on each line
// of its input, and prints a line "KIND JSON" for each thing that the server does.
// Usage: node drive.js PROGRAM [ARG...]
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

/**
 * @typedef {import("@modelcontextprotocol/sdk/types.js").ElicitResult} ElicitResult
 * @typedef {object} Command
 * @property {string} [tool] a tool to call, with args
 * @property {Record<string, unknown>} [args]
 * @property {ElicitResult} [answer] the answer to the last question
 * @property {boolean} [giveUp] cancels the last call, as a timeout does
 */

/**
 * @param {"question" | "progress" | "done" | "failed" | "gave-up"} kind
 * @param {string} text
 */
function print(kind, text) {
  console.log(kind, JSON.stringify(text));
}

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "typescript-client", version: "1" }, { capabilities: { elicitation: {} } });

/** @type {(result: ElicitResult) => void} */
let reply = () => {};
client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
  print("question", params.message);
  return new Promise((resolve) => (reply = resolve));
});
await client.connect(new StdioClientTransport({ command, args, env: process.env, stderr: "inherit" }));

let calling = new AbortController();
for await (const line of createInterface({ input: process.stdin })) {
  /** @type {Command} */
  const { tool, args, answer, giveUp } = JSON.parse(line);
  if (answer) reply(answer);
  if (giveUp) calling.abort();
  if (!tool) continue;
  calling = new AbortController();
  client
    .callTool({ name: tool, arguments: args }, undefined, { signal: calling.signal, onprogress: (p) => print("progress", p.message) })
    .then((result) => print(result.isError ? "failed" : "done", result.content[0].text), (error) => print("gave-up", error.message));
}
await client.close();
