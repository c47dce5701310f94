import { test } from "node:test";
import { checkRealCatalogs, skip } from "./real-catalogs.js";

test("keywords cut real tool lists sensibly", { skip }, () => checkRealCatalogs());
