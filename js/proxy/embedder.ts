import type { Embed } from "toolsift";
import { httpFetch } from "./http.js";
import type { Embedding } from "./types.js";

/** Calls an endpoint that speaks OpenAI's embeddings API. */
export function embedderOf({ url, model, key }: Embedding, warn: (message: string) => void): Embed {
  const endpoint = new URL(url);
  endpoint.pathname = endpoint.pathname.replace(/(\/embeddings)?\/*$/, "/embeddings");
  return async (input, { signal }) => {
    const response = await httpFetch(endpoint, {
      method: "POST",
      headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
      // No `encoding_format`: floats are the default, and some endpoints refuse the parameter.
      body: JSON.stringify({ model, input }),
      signal,
    });
    const { ok, status, headers } = response;
    if (!ok) {
      // The body may quote the key or the query.
      await response.body?.cancel();
      const advice = status < 429 ? ": check --embed-url, --embed-model and TOOLSIFT_EMBED_KEY" : "";
      warn(`the embedding endpoint answered with HTTP ${status}${advice}`);
      throw Object.assign(new Error(`HTTP ${status}`), { status, headers });
    }
    const { data }: { data: { index?: number; embedding: number[] }[] } = await response.json();
    return data.sort((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => embedding);
  };
}
