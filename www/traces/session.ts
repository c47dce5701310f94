import { type Remote, startWorker } from "../ui/worker.js";
import type { Progress, Service } from "../worker/service.js";

/** A worker that holds one trace. */
export type Session = Remote<Service>;

export const openSession = startWorker<Service, Progress>;
