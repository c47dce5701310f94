import { checkOptions, mustBe } from "../host/options.js";
import type { GuardStore, StoredEntry } from "./store.js";

// One script, so that a call takes one round trip and replicas cannot come between its commands. Each item of the list
// is a time in microseconds, a space and an entry. A key of another type is replaced by one item that is no entry.
const SCRIPT = `local key, since, entry = KEYS[1], ARGV[1], ARGV[2]
if type(redis.pcall('LLEN', key)) == 'table' then
  redis.call('DEL', key)
  redis.call('RPUSH', key, '0 ?')
  redis.call('EXPIRE', key, 60)
end
if entry ~= '' then
  local time = redis.call('TIME')
  redis.call('RPUSH', key, string.format('%s%06d %s', time[1], time[2], entry))
  redis.call('LTRIM', key, -ARGV[3], -1)
  redis.call('PEXPIRE', key, ARGV[4])
end
if since ~= '' then
  local latest = redis.call('LRANGE', key, -8, -1)
  for at = 1, #latest do
    if latest[at]:find(' ' .. since, 1, true) then return { unpack(latest, at) } end
  end
end
return redis.call('LRANGE', key, 0, -1)`;

/**
 * A store in Redis 5 or later, or Valkey. `send` sends one command, given as its words, and resolves to the reply.
 * Keys start with `prefix`, by default `toolsift:guard:`.
 *
 * @example
 * redisStore((words) => client.sendCommand(words)); // node-redis
 * redisStore((words) => client.call(...words)); // ioredis
 */
export function redisStore(
  send: (words: [command: string, ...args: string[]]) => PromiseLike<unknown>,
  options: { prefix?: string | undefined } = {},
): GuardStore {
  if (typeof send !== "function") throw mustBe("send", "a function that sends one command", send);
  checkOptions(options, ["prefix"]);
  const { prefix = "toolsift:guard:" } = options;
  if (typeof prefix !== "string") throw mustBe("prefix", "text", prefix);

  async function run(name: string, ...args: string[]): Promise<StoredEntry[]> {
    const reply = await send(["EVAL", SCRIPT, "1", prefix + name, ...args]);
    if (!Array.isArray(reply)) throw mustBe("the reply that send gives", "an array", reply);
    return reply.map((item) => {
      const [microseconds, entry = ""] = String(item).split(" ");
      return { entry, time: Number(microseconds) / 1000 };
    });
  }

  return {
    read: (name, { since }) => run(name, since, ""),
    append: (name, entry, { since, keep, ttlMs }) => run(name, since, entry, `${keep}`, `${ttlMs}`),
  };
}
