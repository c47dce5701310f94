import { createClient } from "redis";
import { createSharedLoopGuard, generateKey, redisStore } from "toolsift";
import { findRedis, REDIS_CURE } from "../../scripts/setup/outside.js";
import { startRedisServer } from "../../scripts/setup/redis.js";
import { stop } from "../../scripts/setup/run.js";

const { url, server } = await startRedisServer(findRedis() ?? stop(`Redis is missing. ${REDIS_CURE}`));
process.on("exit", () => server.kill());

export const client = await createClient({ url }).connect();

/**
 * Three guards that share a new key.
 * @param {import("toolsift").LoopGuardOptions} options
 * @returns {(turn: number) => import("toolsift").SharedLoopGuard} The one whose turn it is.
 */
export function replicas(options) {
  const shared = {
    ...options,
    key: generateKey(),
    store: redisStore((words) => client.sendCommand(words)),
    timeoutMs: 60_000,
  };
  const guards = [0, 1, 2].map(() => createSharedLoopGuard(shared));
  return (turn) => /** @type {import("toolsift").SharedLoopGuard} */ (guards[turn % guards.length]);
}
