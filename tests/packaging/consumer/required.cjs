const toolsift = require("toolsift");
const { instrument } = require("toolsift/mcp");
const { validatingExporter } = require("toolsift/otel");

import("./jobs.js").then(async ({ default: run }) => {
  console.log(JSON.stringify([await run(toolsift), typeof instrument, typeof validatingExporter]));
});
