import type { RequestId } from "../wire/messages.js";

type Turn = () => Promise<void> | void;

/** Keeps a caller's requests in order while one of them waits. */
export interface Queue {
  isEmpty(): boolean;
  /** Runs `turn` after all earlier ones, and after `until`. */
  hold(turn: Turn, until?: Promise<unknown>): Promise<void>;
  /** Like `hold`, but drops the request if it is cancelled meanwhile: the cancellation has reached the server first. */
  holdUnlessCancelled(id: RequestId, turn: Turn): Promise<void>;
  cancel(id: unknown): void;
  cancelAll(): void;
}

export function createQueue(): Queue {
  const wanted = new Set<{ id: RequestId }>();
  let last: Promise<unknown> | undefined;

  function hold(turn: Turn, until?: Promise<unknown>): Promise<void> {
    // Boxed, so that the queue waits for the turn and not for the response to what it sends.
    const passed = Promise.all([last, until]).then(() => ({ sending: turn() }));
    const leave = (): void => {
      if (last === held) last = undefined;
    };
    const held = passed.then(leave, leave);
    last = held;
    return passed.then(({ sending }) => sending);
  }

  return {
    isEmpty: () => last === undefined,
    hold,
    holdUnlessCancelled(id, turn) {
      const request = { id };
      wanted.add(request);
      return hold(() => (wanted.delete(request) ? turn() : undefined));
    },
    cancel(id) {
      for (const request of wanted) if (request.id === id) wanted.delete(request);
    },
    cancelAll: () => wanted.clear(),
  };
}
