const ROUNDS = 15;
const WARM_UP_ROUNDS = 3;
const ROUND_MS = 60;

/**
 * Times several contenders in alternating rounds, so that a busy moment costs each alike.
 * @param {((iteration: number) => unknown)[]} contenders
 * @returns {number[]} Each one's median microseconds a call.
 */
export function race(contenders) {
  let iteration = 0;
  const timeRound = (/** @type {(iteration: number) => unknown} */ contender) => {
    const [start, first] = [performance.now(), iteration];
    while (performance.now() - start < ROUND_MS) {
      for (let repeat = 0; repeat < 50; repeat++) contender(iteration++);
    }
    return ((performance.now() - start) * 1000) / (iteration - first);
  };
  const rounds = Array.from({ length: WARM_UP_ROUNDS + ROUNDS }, () => contenders.map(timeRound));
  return medians(rounds.slice(WARM_UP_ROUNDS));
}

/**
 * `race`, awaiting each call. Each contender counts its own iterations, so all meet the same inputs.
 * @param {((iteration: number) => unknown)[]} contenders
 * @returns {Promise<number[]>}
 */
export async function raceAwaiting(contenders) {
  const runners = contenders.map((contender) => ({ contender, iteration: 0 }));
  const rounds = [];
  while (rounds.length < WARM_UP_ROUNDS + ROUNDS) {
    const round = [];
    for (const runner of runners) {
      const [start, first] = [performance.now(), runner.iteration];
      while (performance.now() - start < ROUND_MS) await runner.contender(runner.iteration++);
      round.push(((performance.now() - start) * 1000) / (runner.iteration - first));
    }
    rounds.push(round);
  }
  return medians(rounds.slice(WARM_UP_ROUNDS));
}

/**
 * @param {number[][]} rounds
 * @returns {number[]} The median of each column.
 */
export function medians(rounds) {
  return (rounds[0] ?? []).map((_, position) => median(rounds.map((round) => round[position] ?? Number.NaN)));
}

/**
 * @param {number[]} samples
 * @returns {number}
 */
export function median(samples) {
  return samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? Number.NaN;
}
