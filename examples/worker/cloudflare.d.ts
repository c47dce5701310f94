// What `wrangler types` would declare, as far as the example uses it.

declare module "cloudflare:workers" {
  export const env: Record<
    "TOOLSIFT_KEY" | "MCP_TOKEN" | "EMBEDDINGS_URL" | "EMBEDDINGS_KEY" | "OTLP_TRACES_URL",
    string
  >;
  export function waitUntil(promise: Promise<unknown>): void;
}

declare module "*.bin" {
  const bytes: ArrayBuffer;
  export default bytes;
}
