// Embeds the tools before deployment, so that the Worker starts without embedding any.
//
//   EMBEDDINGS_URL=… EMBEDDINGS_KEY=… node snapshot.js tools.bin

import { writeFileSync } from "node:fs";
import { createToolIndex } from "toolsift";
import { TOOLS } from "../shared/helpdesk.js";
import { embedding } from "./embed.js";

const [file = "tools.bin"] = process.argv.slice(2);

/** @param {Error} error */
function onError(error) {
  console.error(error);
  process.exit(1);
}

const index = await createToolIndex(TOOLS, { ...embedding(process.env), onError });
writeFileSync(file, index.snapshot());
