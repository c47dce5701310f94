import { remoteEmbedder } from "../embed/openai.js";

const model = "text-embedding-3-small";

/**
 * The index options that the snapshot and the Worker must agree on.
 * @param {{ EMBEDDINGS_URL?: string, EMBEDDINGS_KEY?: string }} env An OpenAI-compatible base URL, and its key.
 */
export function embedding({ EMBEDDINGS_URL = "https://api.openai.com/v1", EMBEDDINGS_KEY }) {
  return { model, embed: remoteEmbedder({ baseUrl: EMBEDDINGS_URL, model, apiKey: EMBEDDINGS_KEY }) };
}
