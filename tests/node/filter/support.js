import { createToolIndex } from "toolsift";

export const tool = (name, description, properties) => ({
  name,
  description,
  inputSchema: { type: "object", properties },
});

export const OFFICE = [
  tool("get_weather", "Get the forecast for a city", { city: { type: "string" } }),
  tool("send_email", "Send an email to a recipient", { subject: { type: "string" } }),
  tool("create_event", "Schedule a meeting in the calendar"),
  tool("read_file", "Read a file from disk", { path: { type: "string" } }),
  tool("write_file", "Write a file to disk", { path: { type: "string" } }),
  tool("delete_file", "Delete a file from disk", { path: { type: "string" } }),
  tool("play_song", "Play music on the speakers"),
  tool("ask_user", "Put a question to the user"),
];

const TOPICS = [
  /weather|forecast|rain|umbrella/gi,
  /email|mail|recipient|inbox/gi,
  /event|meeting|calendar|appointment/gi,
  /file|disk|document/gi,
  /song|music|jazz/gi,
  /ask|question/gi,
];

/** A model with a dimension for each topic, and a small one for everything else. */
export const topicVector = (text) => [...TOPICS.map((topic) => text.match(topic)?.length ?? 0), 0.25];

/** An embedder that keeps its calls. Set `answer` to make it misbehave. */
export function recordingEmbedder(vectorOf = topicVector) {
  const embed = (texts, info) => {
    embed.calls.push({ texts: [...texts], kind: info.kind });
    return embed.answer(texts, info);
  };
  embed.calls = [];
  embed.heal = () => {
    embed.answer = (texts) => texts.map(vectorOf);
  };
  embed.fail = () => {
    embed.answer = () => Promise.reject(new Error("503"));
  };
  embed.hang = () => {
    embed.answer = () => new Promise(() => {});
  };
  /** Holds back the answers from now on, until the returned function is called. */
  embed.hold = () => {
    let release;
    const gate = new Promise((resolve) => {
      release = resolve;
    });
    embed.answer = (texts) => gate.then(() => texts.map(vectorOf));
    return release;
  };
  embed.texts = (kind) => embed.calls.filter((call) => call.kind === kind).flatMap((call) => call.texts);
  embed.heal();
  return embed;
}

/** An index, and the messages that it reports. */
export async function indexOf(tools, options = {}) {
  const errors = [];
  const index = await createToolIndex(tools, { onError: ({ message }) => errors.push(message), ...options });
  return { index, errors };
}

export const ranked = async (index, query, options) => (await index.rank(query, options)).map(({ name }) => name);

/** A ranking without the tool objects, to compare two indexes. */
export const scored = async (index, query, options) =>
  (await index.rank(query, options)).map(({ tool: _, ...match }) => match);

export const nextTurn = () => new Promise((resolve) => setImmediate(resolve));
