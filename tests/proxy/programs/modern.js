// A stdio server that refuses the 2025 era.

import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createModernServer } from "../support/modern-server.js";

serveStdio(() => createModernServer(), { legacy: "reject" });
