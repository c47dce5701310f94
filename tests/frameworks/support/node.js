// Import this first: the frameworks need Node 22.

import { hasNode22 } from "../../support/outside.js";

if (!hasNode22()) process.exit(0);
