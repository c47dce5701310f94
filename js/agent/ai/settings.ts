// Finds a run's own `activeTools` and `toolChoice`.
//
// `ai` does not show them to `prepareStep`, and an `activeTools` from there replaces the run's. Only the request to the
// model shows them. So a run's first step returns no list, but a model that reads the request and cuts it down.

import { property } from "../../host/tools.js";

export interface RunSettings {
  activeTools?: readonly string[] | undefined;
  toolChoice?: unknown;
}

export interface SentTool {
  name: string;
  description?: string;
}

interface ModelRequest {
  tools?: SentTool[];
  toolChoice?: unknown;
}

export function isModel(model: unknown): model is object {
  return typeof property(model, "doGenerate") === "function" || typeof property(model, "doStream") === "function";
}

/** Wraps a model so that `edit` can replace a request's tools. A retry reuses the first edit. */
export function withTools(
  model: object,
  edit: (tools: SentTool[], toolChoice: unknown) => Promise<SentTool[]>,
): object {
  let editing: Promise<SentTool[]> | undefined;

  async function cut(request: ModelRequest): Promise<ModelRequest> {
    editing ??= edit(request.tools ?? [], request.toolChoice);
    const tools = await editing;
    return request.tools ? { ...request, tools } : request;
  }

  // The target is a blank object, because a proxy may not replace the members of a frozen target.
  return new Proxy(
    {},
    {
      has: (_, key) => key in model,
      get(_, key) {
        const member = Reflect.get(model, key);
        if (typeof member !== "function") return member;
        if (key !== "doGenerate" && key !== "doStream") return member.bind(model);
        return async (request: ModelRequest) => member.call(model, await cut(request));
      },
    },
  );
}

/**
 * Gives `prepared` either an `activeTools` or a `model`, whichever is read first. `ai` reads the model first. A user's
 * own `prepareStep` that spreads or changes the result gets the list, and so stays free to choose another model.
 */
export function withListOrModel<Prepared extends object>(prepared: Prepared, list: () => string[], model: object) {
  const either = {} as Prepared & { activeTools: string[]; model?: object };
  const settle = (member: { activeTools: string[] } | { model: object }) => {
    for (const key of ["activeTools", "model"]) Reflect.deleteProperty(either, key);
    return Object.assign(either, member);
  };
  const members = {
    get activeTools() {
      return settle({ activeTools: list() }).activeTools;
    },
    set activeTools(own) {
      settle({ activeTools: list() }).activeTools = own;
    },
    get model() {
      return settle({ model }).model;
    },
    set model(own) {
      settle({ activeTools: list() }).model = own;
    },
  };
  Object.defineProperties(either, Object.getOwnPropertyDescriptors(members));
  return Object.assign(either, prepared);
}
