// Orders from the demo shop through `chaperone mcp`, with the TypeScript SDK.
// Usage: node order.js SHOP_URL PROGRAM [ARG...]. It prints the tools and the last page as JSON.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [shop, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "typescript-client", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env, stderr: "inherit" }));

/**
 * @param {string} name a browser tool, without its prefix
 * @param {Record<string, string>} input
 * @returns {Promise<{type: string, text?: string, mimeType?: string}[]>}
 */
async function call(name, input) {
  const result = await client.callTool({ name: "browser_" + name, arguments: input });
  if (result.isError) throw new Error(result.content[0].text);
  return result.content;
}

/**
 * Reads the page, as an agent would, and returns the ref of an element.
 * @param {string} role
 * @param {string} name
 * @returns {Promise<string>}
 */
async function refOf(role, name) {
  const [{ text }] = await call("read_page", { filter: "interactive" });
  const line = text.split("\n").find((l) => l.trim().startsWith(`${role} "${name}"`));
  if (!line) throw new Error(`no ${role} "${name}" in\n${text}`);
  return line.match(/\[(ref_\d+)\]/)[1];
}

const { tools } = await client.listTools();
await call("navigate", { url: shop });
await call("left_click", { ref: await refOf("button", "Add House blend to cart"), intent: "One bag." });
await call("left_click", { ref: await refOf("link", "Cart") });
await call("type", { ref: await refOf("textbox", "Name"), text: "Grace Hopper" });
await call("type", { ref: await refOf("textbox", "Address"), text: "7 Harbour Row" });
await call("left_click", { ref: await refOf("button", "Place order") });
const [{ text: page }] = await call("get_page_text", {});
const picture = (await call("screenshot", {})).find((block) => block.type === "image");
await client.close();
console.log(JSON.stringify({ tools, page, picture: picture.mimeType }));
