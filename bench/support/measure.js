/**
 * Times several contenders in alternating rounds, so that a busy moment costs each alike.
 * @param {((iteration: number) => unknown)[]} contenders
 * @returns {number[]} Each one's median microseconds a call.
 */
export function race(contenders) {
  const ROUNDS = 15;
  const ROUND_MS = 60;
  let iteration = 0;
  const timeRound = (/** @type {(iteration: number) => unknown} */ contender) => {
    const [start, first] = [performance.now(), iteration];
    while (performance.now() - start < ROUND_MS) {
      for (let repeat = 0; repeat < 50; repeat++) contender(iteration++);
    }
    return ((performance.now() - start) * 1000) / (iteration - first);
  };
  const rounds = Array.from({ length: ROUNDS + 3 }, () => contenders.map(timeRound)).slice(3);
  return contenders.map((_, position) => median(rounds.map((round) => round[position] ?? Number.NaN)));
}

/**
 * @param {number[]} samples
 * @returns {number}
 */
export function median(samples) {
  return samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? Number.NaN;
}
