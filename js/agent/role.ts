// Reads the `agent` option, which describes the agent that has the task.

import { profileOf as partsOfProfile } from "../filter/query.js";
import { mustBe } from "../host/options.js";
import type { Reporter } from "../host/report.js";
import type { AgentRun, SiftOptions } from "./types.js";

const A_PROFILE = "text, or an object with text in role, goal, backstory or instructions";

export function checkAgent(agent: unknown): void {
  if (agent !== undefined && typeof agent !== "function" && !profileOf(agent)) throw mustBe("agent", A_PROFILE, agent);
}

/** The profile of the run's agent. It is empty if there is no agent or the callback fails. */
export async function profileIn(run: AgentRun, agent: SiftOptions["agent"], reporter: Reporter): Promise<string> {
  if (typeof agent !== "function") return profileOf(agent);
  try {
    const given: unknown = await agent(run);
    const profile = profileOf(given);
    if (given && !profile) reporter.warnOnce(`the agent callback must return ${A_PROFILE}`);
    return profile;
  } catch (cause) {
    reporter.report("the agent callback failed, so tools are chosen by the task alone", cause);
    return "";
  }
}

function profileOf(agent: unknown): string {
  return partsOfProfile(agent).join("\n");
}
