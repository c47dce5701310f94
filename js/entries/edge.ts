import { useModule } from "../core/instance.js";
import module from "./toolsift.wasm?module";

useModule(module);

export * from "../index.js";
